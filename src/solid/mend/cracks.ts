// Closes hairline cracks, by moving the vertices on both sides of one to the same place.
import { counting } from '../../core/buffers.js';
import { hash3 } from '../../core/hash.js';
import type { Task } from '../../core/task.js';
import { clamp } from '../../core/vector.js';
import { normalOf } from '../../geometry/triangle.js';
import { VOXEL_STEPS } from '../../grid/lattice-units.js';
import { nextCorner, STEP } from './topology.js';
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
  const groups = new RimGroups(mesh);
  await task.inSteps(mesh.indices.length, STEP, (from, to) => groups.findReaches(from, to));
  await task.inSteps(mesh.keys.length, STEP / 4, (from, to) => groups.gather(from, to));
  if (groups.count === 0) return false;
  // Each group goes to the point that lies best on the planes of its faces, so that the surface stays where it was
  // (Garland and Heckbert 1997). Its numbers are the six of a symmetric matrix and then a vector, from its first vertex.
  const quadrics = new Float64Array(9 * groups.count);
  await task.inSteps(mesh.indices.length, STEP, (from, to) => addPlanes(mesh, groups, quadrics, from, to));
  await task.inSteps(mesh.keys.length, STEP, (from, to) => moveVertices(mesh, groups, quadrics, from, to));
  return true;
}

/** Gathers the vertices on rims that are within each other's reach. */
class RimGroups {
  /** The groups of two or more. */
  count = 0;
  /** The first vertex of each one's group, and for such a first vertex the group's number, or −1 if it stands alone. */
  readonly firsts: Uint32Array;
  readonly numbers: Int32Array;
  readonly #mesh: Welded;
  readonly #reaches: Float32Array;
  /** The keys of each vertex's neighbours, which cancel unless it lies on a rim, since each then occurs twice. */
  readonly #neighbours: Int32Array;
  /** The first vertices in a hash table of voxels, whose chains hold a vertex + 1. */
  readonly #heads: Uint32Array;
  readonly #next: Uint32Array;

  constructor(mesh: Welded) {
    const { length } = mesh.keys;
    this.firsts = counting(length);
    this.numbers = new Int32Array(length).fill(-1);
    this.#mesh = mesh;
    this.#reaches = new Float32Array(length).fill(CRACK);
    this.#neighbours = new Int32Array(length);
    this.#heads = new Uint32Array(2 ** (33 - Math.clz32(length)));
    this.#next = new Uint32Array(length);
  }

  findReaches(from: number, to: number): void {
    const { positions, indices, keys } = this.#mesh;
    for (let corner = from; corner < to; corner++) {
      const a = indices[corner];
      const b = indices[nextCorner(corner)];
      const reach = OF_EDGE * Math.sqrt(squaredDistance(positions, a, b));
      this.#neighbours[a] ^= keys[b];
      this.#neighbours[b] ^= keys[a];
      this.#reaches[a] = Math.min(this.#reaches[a], reach);
      this.#reaches[b] = Math.min(this.#reaches[b], reach);
    }
  }

  gather(from: number, to: number): void {
    const { positions } = this.#mesh;
    for (let vertex = from, at = 3 * from; vertex < to; vertex++, at += 3) {
      if (this.#neighbours[vertex] === 0) continue;
      const first = (this.firsts[vertex] = this.#firstNear(vertex));
      if (first === vertex) {
        const slot = this.#slotOf(positions[at], positions[at + 1], positions[at + 2]);
        this.#next[vertex] = this.#heads[slot];
        this.#heads[slot] = vertex + 1;
      } else if (this.numbers[first] < 0) this.numbers[first] = this.count++;
    }
  }

  #slotOf(x: number, y: number, z: number): number {
    return hash3(Math.floor(x), Math.floor(y), Math.floor(z)) & (this.#heads.length - 1);
  }

  #firstNear(vertex: number): number {
    const { positions } = this.#mesh;
    const reach = this.#reaches[vertex];
    const at = 3 * vertex;
    for (let z = Math.floor(positions[at + 2] - reach); z <= positions[at + 2] + reach; z++) {
      for (let y = Math.floor(positions[at + 1] - reach); y <= positions[at + 1] + reach; y++) {
        for (let x = Math.floor(positions[at] - reach); x <= positions[at] + reach; x++) {
          for (let link = this.#heads[this.#slotOf(x, y, z)]; link !== 0; link = this.#next[link - 1]) {
            const both = Math.min(reach, this.#reaches[link - 1]);
            if (squaredDistance(positions, vertex, link - 1) < both * both) return link - 1;
          }
        }
      }
    }
    return vertex;
  }
}

function addPlanes(mesh: Welded, groups: RimGroups, quadrics: Float64Array, from: number, to: number): void {
  const { positions, indices } = mesh;
  const n = new Float64Array(3);
  for (let corner = from; corner < to; corner++) {
    if (corner % 3 === 0) normalOf(positions, indices, corner / 3, n);
    const own = 3 * indices[corner];
    const first = 3 * groups.firsts[indices[corner]];
    const at = 9 * groups.numbers[first / 3];
    if (at < 0) continue;
    let height = 0;
    for (let a = 0; a < 3; a++) height += n[a] * (positions[own + a] - positions[first + a]);
    for (let a = 0; a < 3; a++) {
      quadrics[at + a] += n[a] * n[a] + TO_MEAN;
      quadrics[at + 3 + a] += n[(a + 1) % 3] * n[(a + 2) % 3];
      quadrics[at + 6 + a] += n[a] * height + TO_MEAN * (positions[own + a] - positions[first + a]);
    }
  }
}

function moveVertices(mesh: Welded, groups: RimGroups, quadrics: Float64Array, from: number, to: number): void {
  const { positions, steps, keys } = mesh;
  for (let vertex = from, at = 3 * from; vertex < to; vertex++, at += 3) {
    const first = groups.firsts[vertex];
    for (let a = 0; a < 3 && groups.numbers[first] >= 0; a++) {
      positions[at + a] =
        positions[3 * first + a] + (first === vertex ? moveAlong(a, quadrics, 9 * groups.numbers[first]) : 0);
      steps[at + a] = Math.round(positions[at + a] * VOXEL_STEPS);
    }
    keys[vertex] = hash3(steps[at], steps[at + 1], steps[at + 2]);
  }
}

/** Cramer's rule for one axis. Planes that nearly agree may meet far away, so the move is kept to the width of a crack. */
function moveAlong(axis: number, q: Float64Array, at: number): number {
  const a = at + axis;
  const b = at + ((axis + 1) % 3);
  const c = at + ((axis + 2) % 3);
  const ofA = q[b] * q[c] - q[a + 3] * q[a + 3];
  const ofB = q[a + 3] * q[b + 3] - q[c] * q[c + 3];
  const ofC = q[c + 3] * q[a + 3] - q[b] * q[b + 3];
  const free = (ofA * q[a + 6] + ofB * q[b + 6] + ofC * q[c + 6]) / (ofA * q[a] + ofB * q[c + 3] + ofC * q[b + 3]);
  return clamp(free, -CRACK, CRACK);
}

function squaredDistance(positions: Float64Array, a: number, b: number): number {
  const x = positions[3 * a] - positions[3 * b];
  const y = positions[3 * a + 1] - positions[3 * b + 1];
  const z = positions[3 * a + 2] - positions[3 * b + 2];
  return x * x + y * y + z * z;
}
