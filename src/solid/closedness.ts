// Whether a mesh is closed, from sums over its edges that cancel between neighbours. That takes one pass and no table
// of edges. The sums are over 32-bit hashes, so about one open mesh in a billion passes for closed, on every machine alike.
import type { Task } from '../core/task.js';

const STEP = 3 << 18;

/**
 * Whether every edge has a partner that runs the other way. `keys` holds a hash of each vertex's position, so that edges
 * are compared by position and not by index.
 */
export async function isClosed(indices: Uint32Array, keys: Int32Array, task: Task): Promise<boolean> {
  let area = 0;
  await task.inSteps(indices.length, STEP, (from, to) => (area = addHashedAreas(area, indices, keys, from, to)));
  return area === 0;
}

/** With each vertex at a scrambled point of the plane, the signed areas of a closed mesh's triangles sum to zero. */
function addHashedAreas(start: number, indices: Uint32Array, keys: Int32Array, from: number, to: number): number {
  let sum = start | 0;
  for (let i = from; i < to; i += 3) {
    const a = keys[indices[i]];
    const b = keys[indices[i + 1]];
    const c = keys[indices[i + 2]];
    const across = a ^ (a >>> 13);
    const one = Math.imul(b - a, (c ^ (c >>> 13)) - across);
    sum = (sum + one - Math.imul(c - a, (b ^ (b >>> 13)) - across)) | 0;
  }
  return sum;
}
