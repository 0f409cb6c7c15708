// Brings a mesh into a form that does not depend on the order of its file: vertices that round alike are one, so are
// triangles on the same three vertices, and both are sorted by their place.
import type { Task } from '../../core/task.js';
import { clamp } from '../../core/vector.js';
import { GUARD } from '../../grid/lattice-units.js';
import type { Snapped } from '../../grid/lattice.js';
import { STEP, weld } from './topology.js';

export interface Welded extends Snapped {
  /** The vertices in voxels, not rounded. */
  positions: Float64Array;
  /** How many more of the file's triangles run as each face does than the other way. It is 0 for a two-sided face. */
  senses: Int32Array;
}

/** `points` are the mesh's vertices in voxels. Triangles that round to a line are left out. */
export async function weldFaces(
  mesh: Snapped & { senses?: Int32Array },
  points: Float64Array,
  task: Task,
): Promise<Welded> {
  const corners = await weld(mesh, mesh.indices, task);
  const { numbers, ...vertices } = await sortVertices(mesh, points, corners, task);

  // Each triangle's corners in rising order, and whether that turns it over.
  const count = corners.length / 3;
  const signs = new Int8Array(count);
  await task.inSteps(count, 2 * STEP, (from, to) => {
    for (let at = 3 * from; at < 3 * to; at += 3) {
      const a = numbers[corners[at]];
      const b = numbers[corners[at + 1]];
      const c = numbers[corners[at + 2]];
      corners[at] = Math.min(a, b, c);
      corners[at + 2] = Math.max(a, b, c);
      corners[at + 1] = a + b + c - corners[at] - corners[at + 2];
      signs[at / 3] = Math.sign(b - a) * Math.sign(c - a) * Math.sign(c - b);
    }
  });
  const order = await sortByThrees(corners, task);

  const indices = new Uint32Array(corners.length);
  const senses = new Int32Array(count);
  let faces = 0;
  await task.inSteps(count, 2 * STEP, (from, to) => {
    for (let i = from; i < to; i++) {
      const at = 3 * order[i];
      const last = 3 * (faces - 1);
      if (signs[order[i]] === 0) continue;
      if (
        faces === 0 ||
        indices[last] !== corners[at] ||
        indices[last + 1] !== corners[at + 1] ||
        indices[last + 2] !== corners[at + 2]
      ) {
        for (let corner = 0; corner < 3; corner++) indices[3 * faces + corner] = corners[at + corner];
        faces++;
      }
      senses[faces - 1] += signs[order[i]] * (mesh.senses?.[order[i]] ?? 1);
    }
  });
  return { ...vertices, indices: indices.subarray(0, 3 * faces), senses: senses.subarray(0, faces) };
}

/** The vertices that `corners` uses, sorted, and the new number of each. */
async function sortVertices(mesh: Snapped, points: Float64Array, corners: Uint32Array, task: Task) {
  // Of those that were welded, the lowest gives its place. Each is held as its number + 1.
  const lowest = new Uint32Array(mesh.keys.length);
  const used: number[] = [];
  await task.inSteps(corners.length, 2 * STEP, (from, to) => {
    for (let corner = from; corner < to; corner++) {
      const own = 3 * mesh.indices[corner];
      const other = 3 * (lowest[corners[corner]] - 1);
      if (other < 0) used.push(corners[corner]);
      else if (
        (points[own] - points[other] || points[own + 1] - points[other + 1] || points[own + 2] - points[other + 2]) >= 0
      )
        continue;
      lowest[corners[corner]] = mesh.indices[corner] + 1;
    }
  });

  const places = new Int32Array(3 * used.length);
  await task.inSteps(used.length, 2 * STEP, (from, to) => {
    for (let i = from; i < to; i++)
      for (let a = 0; a < 3; a++) places[3 * i + 2 - a] = clamp(mesh.steps[3 * used[i] + a], -GUARD, GUARD);
  });
  const order = await sortByThrees(places, task);

  const steps = mesh.steps instanceof Int32Array ? new Int32Array(places.length) : new Float64Array(places.length);
  const sorted = {
    steps,
    keys: new Int32Array(used.length),
    positions: new Float64Array(places.length),
    numbers: new Uint32Array(lowest.length),
  };
  await task.inSteps(used.length, STEP, (from, to) => {
    for (let i = from; i < to; i++) {
      const vertex = used[order[i]];
      sorted.numbers[vertex] = i;
      sorted.keys[i] = mesh.keys[vertex];
      for (let a = 0; a < 3; a++) {
        steps[3 * i + a] = mesh.steps[3 * vertex + a];
        sorted.positions[3 * i + a] = points[3 * (lowest[vertex] - 1) + a];
      }
    }
  });
  return sorted;
}

/** The order of groups of three whole numbers: by the first, then the second, then the third. It is a radix sort. */
async function sortByThrees(keys: Int32Array | Uint32Array, task: Task): Promise<Uint32Array> {
  const count = keys.length / 3;
  let [order, next] = [new Uint32Array(count), new Uint32Array(count)];
  for (let i = 0; i < count; i++) order[i] = i;
  for (let place = 2; place >= 0 && count > 0; place--) {
    let [least, most] = [keys[place], keys[place]];
    for (let at = place; at < keys.length; at += 3) {
      if (keys[at] < least) least = keys[at];
      if (keys[at] > most) most = keys[at];
    }
    const starts = new Uint32Array(most - least + 2);
    await task.inSteps(count, 4 * STEP, (from, to) => {
      for (let i = from; i < to; i++) starts[keys[3 * i + place] - least + 1]++;
    });
    for (let i = 1; i < starts.length; i++) starts[i] += starts[i - 1];
    await task.inSteps(count, 2 * STEP, (from, to) => {
      for (let i = from; i < to; i++) next[starts[keys[3 * order[i] + place] - least]++] = order[i];
    });
    [order, next] = [next, order];
  }
  return order;
}
