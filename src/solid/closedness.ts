// Whether a mesh is closed, from sums over its edges that cancel between neighbours. That takes one pass and no table
// of edges. The sums are over 32-bit hashes, so about one open mesh in a billion passes for closed, on every machine alike.
import { hash3 } from '../core/hash.js';
import type { Task } from '../core/task.js';
import type { Snapped } from '../grid/lattice.js';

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

/**
 * The same if edges along an axis need only be covered by others, as in the merged rectangles of voxel programs. Such an
 * edge adds a hash of its end less that of its start, so cutting it in two changes nothing, and a closed mesh sums to 0.
 */
export async function isClosedAtTJunctions({ steps, indices, keys }: Snapped, task: Task): Promise<boolean> {
  let sum = 0;
  const add = (from: number, to: number) => (sum = addHashedEdges(sum, steps, indices.subarray(from, to), keys));
  await task.inSteps(indices.length, STEP / 4, add);
  return sum === 0;
}

function addHashedEdges(start: number, steps: Snapped['steps'], indices: Uint32Array, keys: Int32Array): number {
  let sum = start | 0;
  for (let i = 0; i < indices.length; i++) {
    const a = indices[i];
    const b = indices[i % 3 === 2 ? i - 2 : i + 1];
    let axes = 0;
    for (let axis = 0; axis < 3; axis++) axes |= +(steps[3 * a + axis] !== steps[3 * b + axis]) << axis;
    const isAlongAnAxis = (axes & (axes - 1)) === 0;
    if (isAlongAnAxis) sum = (sum + hash3(keys[b], axes, 0) - hash3(keys[a], axes, 0)) | 0;
    else sum = (sum + hash3(keys[b], keys[a], 1) - hash3(keys[a], keys[b], 1)) | 0;
  }
  return sum;
}
