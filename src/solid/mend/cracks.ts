// Closes hairline cracks, by moving the vertices on both sides of one to the same place.
import { hash3 } from '../../core/hash.js';
import type { Task } from '../../core/task.js';
import { normalOf } from '../../geometry/triangle.js';
import { VOXEL_STEPS } from '../../grid/lattice-units.js';
import { STEP } from './topology.js';
import type { Welded } from './weld.js';

/** Vertices on rims are joined if they are this near, in voxels, so each moves by about the width of a contact. */
const CRACK = 1 / 4;
/** They must also be nearer than this share of their edges, or a fine rim would collapse. */
const OF_EDGE = 1 / 4;
/** How much a joined vertex holds to its group's mean, against one face's plane. It decides where the faces are flat. */
const TO_MEAN = 1e-3;

/** Moves the mesh's vertices in place, and tells whether any were joined. They are not yet welded. */
export async function closeCracks(mesh: Welded, task: Task): Promise<boolean> {
  // A mesh that reaches past the guard box has no lattice of whole numbers to move them on.
  if (!(mesh.steps instanceof Int32Array)) return false;
  const groups = await groupRimVertices(mesh, await reachOfRims(mesh, task), task);
  if (!groups) return false;
  const { positions, steps, keys, indices } = mesh;

  // Each group goes to the point that lies best on the planes of its faces, so that the surface stays where it was
  // (Garland and Heckbert 1997). Its numbers are the six of a symmetric matrix and then a vector, from its first vertex.
  const slots = new Int32Array(keys.length).fill(-1);
  let count = 0;
  for (let vertex = 0; vertex < keys.length; vertex++)
    if (groups[vertex] !== vertex && slots[groups[vertex]] < 0) slots[groups[vertex]] = count++;
  const quadrics = new Float64Array(9 * count);
  const n = new Float64Array(3);
  await task.inSteps(indices.length, STEP, (from, to) => {
    for (let corner = from; corner < to; corner++) {
      if (corner % 3 === 0) normalOf(mesh, corner / 3, n);
      const [own, first] = [3 * indices[corner], 3 * groups[indices[corner]]];
      const at = 9 * slots[first / 3];
      if (at < 0) continue;
      let height = 0;
      for (let a = 0; a < 3; a++) height += n[a] * (positions[own + a] - positions[first + a]);
      for (let a = 0; a < 3; a++) {
        quadrics[at + a] += n[a] * n[a] + TO_MEAN;
        quadrics[at + 3 + a] += n[(a + 1) % 3] * n[(a + 2) % 3];
        quadrics[at + 6 + a] += n[a] * height + TO_MEAN * (positions[own + a] - positions[first + a]);
      }
    }
  });
  await task.inSteps(keys.length, STEP, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      const first = groups[vertex];
      if (slots[first] < 0) continue;
      if (first === vertex) solve(quadrics, 9 * slots[first], n);
      for (let a = 0; a < 3; a++) {
        positions[3 * vertex + a] = first === vertex ? positions[3 * first + a] + n[a] : positions[3 * first + a];
        steps[3 * vertex + a] = Math.round(positions[3 * vertex + a] * VOXEL_STEPS);
      }
    }
  });
  await task.inSteps(keys.length, STEP, (from, to) => {
    for (let i = from; i < to; i++) keys[i] = hash3(steps[3 * i], steps[3 * i + 1], steps[3 * i + 2]);
  });
  return true;
}

/** Cramer's rule. Planes that nearly agree may meet far away, so the move is kept to the width of a crack. */
function solve(quadrics: Float64Array, at: number, move: Float64Array): void {
  const q = (i: number) => quadrics[at + i];
  const diagonal = (a: number) => q((a + 1) % 3) * q((a + 2) % 3) - q(3 + a) * q(3 + a);
  const beside = (a: number) => q(3 + ((a + 1) % 3)) * q(3 + ((a + 2) % 3)) - q(a) * q(3 + a);
  const determinant = q(0) * diagonal(0) + q(5) * beside(2) + q(4) * beside(1);
  for (let a = 0; a < 3; a++) {
    const b = (a + 1) % 3;
    const c = (a + 2) % 3;
    const free = (diagonal(a) * q(6 + a) + beside(c) * q(6 + b) + beside(b) * q(6 + c)) / determinant;
    move[a] = Math.max(-CRACK, Math.min(CRACK, free));
  }
}

/** How far each vertex reaches for another, or 0 if it lies on no rim: then each of its neighbours occurs twice around it. */
async function reachOfRims({ positions, indices, keys }: Welded, task: Task): Promise<Float32Array> {
  const neighbours = new Int32Array(keys.length);
  const reaches = new Float32Array(keys.length).fill(CRACK);
  await task.inSteps(indices.length, STEP, (from, to) => {
    for (let corner = from; corner < to; corner++) {
      const a = indices[corner];
      const b = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
      const reach = OF_EDGE * Math.sqrt(squaredDistance(positions, a, b));
      neighbours[a] ^= keys[b];
      neighbours[b] ^= keys[a];
      reaches[a] = Math.min(reaches[a], reach);
      reaches[b] = Math.min(reaches[b], reach);
    }
  });
  return reaches.map((reach, vertex) => (neighbours[vertex] === 0 ? 0 : reach));
}

/** The first vertex of each one's group, or nothing if all stand alone. */
async function groupRimVertices(
  { positions }: Welded,
  reaches: Float32Array,
  task: Task,
): Promise<Uint32Array | undefined> {
  const groups = new Uint32Array(reaches.length).map((_, vertex) => vertex);
  // Each group's first vertex is entered in a hash table of voxels, whose chains hold a vertex + 1.
  const heads = new Uint32Array(2 ** (33 - Math.clz32(reaches.length)));
  const next = new Uint32Array(reaches.length);
  const slotOf = (x: number, y: number, z: number) => hash3(x, y, z) & (heads.length - 1);
  function firstNear(vertex: number): number {
    const reach = reaches[vertex];
    const at = 3 * vertex;
    for (let z = Math.floor(positions[at + 2] - reach); z <= positions[at + 2] + reach; z++) {
      for (let y = Math.floor(positions[at + 1] - reach); y <= positions[at + 1] + reach; y++) {
        for (let x = Math.floor(positions[at] - reach); x <= positions[at] + reach; x++) {
          for (let link = heads[slotOf(x, y, z)]; link !== 0; link = next[link - 1]) {
            const both = Math.min(reach, reaches[link - 1]);
            if (squaredDistance(positions, vertex, link - 1) < both * both) return link - 1;
          }
        }
      }
    }
    return vertex;
  }

  let hasGroups = false;
  await task.inSteps(reaches.length, STEP / 4, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      if (reaches[vertex] === 0) continue;
      groups[vertex] = firstNear(vertex);
      hasGroups ||= groups[vertex] !== vertex;
      if (groups[vertex] !== vertex) continue;
      const slot = slotOf(
        Math.floor(positions[3 * vertex]),
        Math.floor(positions[3 * vertex + 1]),
        Math.floor(positions[3 * vertex + 2]),
      );
      next[vertex] = heads[slot];
      heads[slot] = vertex + 1;
    }
  });
  return hasGroups ? groups : undefined;
}

function squaredDistance(positions: Float64Array, a: number, b: number): number {
  const x = positions[3 * a] - positions[3 * b];
  const y = positions[3 * a + 1] - positions[3 * b + 1];
  const z = positions[3 * a + 2] - positions[3 * b + 2];
  return x * x + y * y + z * z;
}
