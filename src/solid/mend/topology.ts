// Which vertices lie in one place, and which triangles share an edge. A corner is a place in a list of indices, and it
// also names the edge from there to the triangle's next corner.
import type { Task } from '../../core/task.js';
import type { Snapped } from '../../grid/lattice.js';

/** Items between two pauses, in loops that reach far across memory. */
export const STEP = 3 << 15;

export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** `indices`, with each vertex replaced by the first that was rounded to the same place. */
export async function weld({ steps, keys }: Snapped, indices: Uint32Array, task: Task): Promise<Uint32Array> {
  // Open addressing. A slot holds a vertex + 1.
  const slots = new Uint32Array(2 ** (32 - Math.clz32(keys.length * 1.5)));
  const mask = slots.length - 1;
  const firsts = new Uint32Array(keys.length);
  const coincide = (p: number, q: number) =>
    steps[p] === steps[q] && steps[p + 1] === steps[q + 1] && steps[p + 2] === steps[q + 2];
  await task.inSteps(keys.length, STEP, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      let slot = (keys[vertex] ^ (keys[vertex] >>> 16)) & mask;
      while (slots[slot] !== 0 && !coincide((slots[slot] - 1) * 3, vertex * 3)) slot = (slot + 1) & mask;
      firsts[vertex] = (slots[slot] ||= vertex + 1) - 1;
    }
  });
  const welded = new Uint32Array(indices.length);
  await task.inSteps(welded.length, 8 * STEP, (from, to) => {
    for (let corner = from; corner < to; corner++) welded[corner] = firsts[indices[corner]];
  });
  return welded;
}

/** For each corner of welded triangles, the first corner whose edge joins the same two vertices, either way round. */
export async function matchEdges(welded: Uint32Array, vertices: number, task: Task): Promise<Uint32Array> {
  const lower = new Uint32Array(welded.length);
  const higher = new Uint32Array(welded.length);
  await task.inSteps(welded.length, 4 * STEP, (from, to) => {
    for (let corner = from; corner < to; corner++) {
      const a = welded[corner];
      const b = welded[nextCorner(corner)];
      lower[corner] = a < b ? a : b;
      higher[corner] = a < b ? b : a;
    }
  });
  return matchPairs(lower, higher, vertices, task);
}

/** For each i, the first j with the same `major` and `minor`, which are all under `limit`. It takes linear time, and reuses `major`. */
async function matchPairs(major: Uint32Array, minor: Uint32Array, limit: number, task: Task): Promise<Uint32Array> {
  // Items of one major are chained in rising order. Links hold an item + 1.
  const heads = new Uint32Array(limit);
  const next = new Uint32Array(major.length);
  await task.inSteps(major.length, STEP, (from, to) => {
    for (let item = major.length - 1 - from; item >= major.length - to; item--) {
      next[item] = heads[major[item]];
      heads[major[item]] = item + 1;
    }
  });
  const firstWithMinor = new Uint32Array(limit);
  await task.inSteps(limit, STEP / 4, (from, to) => {
    for (let chain = from; chain < to; chain++) {
      for (let link = heads[chain]; link !== 0; link = next[link - 1]) {
        major[link - 1] = (firstWithMinor[minor[link - 1]] ||= link) - 1;
      }
      for (let link = heads[chain]; link !== 0; link = next[link - 1]) firstWithMinor[minor[link - 1]] = 0;
    }
  });
  return major;
}
