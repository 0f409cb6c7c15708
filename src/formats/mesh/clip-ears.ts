import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { polygonKernel, runAbortably } from './kernels.js';
import { addNormal } from './normal.js';

/** A polygon of more corners can take a tenth of a second to cut. */
const LONG_RING = 5000;

/** As `cutPolygon`, for any number of corners. */
export async function clipEars(positions: ArrayLike<number>, ring: number[], task: Task): Promise<number[]> {
  const normal: Vec3 = [0, 0, 0];
  for (let i = 2; i < ring.length; i++) addNormal(normal, positions, ring[0], ring[i - 1], ring[i]);
  const sizes = normal.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const flat = ring.flatMap((vertex) => [
    positions[vertex * 3 + ((axis + 1) % 3)],
    positions[vertex * 3 + ((axis + 2) % 3)],
  ]);
  return complete(await runAbortably('polygon', polygonKernel, flat, ring.length > LONG_RING, task), ring.length);
}

/**
 * Earcut drops corners that lie on a straight line, which would part the face from its neighbours and open the mesh.
 * This adds the flat triangles that hold them, by clipping ears from the ring in the order of their last corner.
 */
function complete(cut: number[], corners: number): number[] {
  const ears: number[][] = [];
  for (let i = 0; i < cut.length; i += 3) ears.push(cut.slice(i, i + 3).sort((a, b) => a - b));
  ears.sort((a, b) => a[2] - b[2] || b[0] - a[0]);

  const triangles: number[] = [];
  const chain: number[] = [];
  let next = 0;
  /** Clips all that lies between `corner` and the chain's end. */
  const clipBackTo = (corner: number) => {
    for (let n = chain.length; n > 2 && chain[n - 2] > corner; n--) {
      triangles.push(chain[n - 3], chain[n - 2], chain[n - 1]);
      chain.splice(n - 2, 1);
    }
  };
  for (const [first, middle, last] of ears) {
    while (next <= last) chain.push(next++);
    clipBackTo(middle);
    chain.pop();
    clipBackTo(first);
    chain.push(last);
    clipBackTo(first);
  }
  while (next < corners) chain.push(next++);
  clipBackTo(0);
  return triangles;
}
