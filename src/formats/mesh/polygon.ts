import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { addNormal } from './normal.js';

const sum: Vec3 = [0, 0, 0];
const part: Vec3 = [0, 0, 0];

/** Whether the fan at `start` covers its polygon rightly: none of its triangles faces against the whole. */
export function isFan(positions: ArrayLike<number>, indices: Uint32Array, start: number, corners: number): boolean {
  const end = start + (corners - 2) * 3;
  sum[0] = sum[1] = sum[2] = 0;
  for (let i = start; i < end; i += 3) addNormal(sum, positions, indices[i], indices[i + 1], indices[i + 2]);
  for (let i = start; i < end; i += 3) {
    part[0] = part[1] = part[2] = 0;
    addNormal(part, positions, indices[i], indices[i + 1], indices[i + 2]);
    if (part[0] * sum[0] + part[1] * sum[1] + part[2] * sum[2] < 0) return false;
  }
  return true;
}

/** The n − 2 triangles of a polygon that is no fan from its first corner, as places in `ring`, wound as it is. */
export async function cutPolygon(positions: ArrayLike<number>, ring: number[], task: Task): Promise<number[]> {
  return ring.length === 4 ? [1, 2, 3, 1, 3, 0] : (await import('./clip-ears.js')).clipEars(positions, ring, task);
}
