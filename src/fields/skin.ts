// A mesh follows the signs of a distance field, and thin parts hold too few centres to have any. So the voxels that keep
// them are made negative, and the numbers around them are lowered alike, which puts a smooth skin around each.
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import type { Spans } from '../solid/spans.js';
import type { FieldSlab } from '../volume/field-stream.js';

/** No centre lies nearer to the skin than this, in voxels, so that the mesh has no triangle without area. */
const CLEARANCE = 0.05;

const [THIN, BESIDE] = [1, 2];

/** `thin` are the kept voxels whose centre is outside, and `edge` is a voxel's shortest edge. */
export async function addSkin(
  { z: bottom, depth, data }: FieldSlab,
  thin: Spans,
  [nx, ny]: Vec3,
  edge: number,
  task: Task,
): Promise<void> {
  const area = nx * ny;
  const marks = new Uint8Array(data.length);
  const marked: number[] = [];
  const mark = (x: number, y: number, z: number, as: number) => {
    if (x < 0 || y < 0 || z < 0 || x >= nx || y >= ny || z >= depth) return;
    const at = z * area + y * nx + x;
    if (marks[at] === 0) marked.push(at);
    marks[at] |= as;
  };
  await thin.eachSpan((x, y, from, to) => {
    for (let z = Math.max(-1, from - bottom); z < Math.min(depth + 1, to - bottom); z++) {
      mark(x, y, z, THIN);
      for (let side = -1; side <= 1; side += 2) {
        mark(x + side, y, z, BESIDE);
        mark(x, y + side, z, BESIDE);
        mark(x, y, z + side, BESIDE);
      }
    }
  }, task);

  /** The skin's distance from the surface near a voxel: midway between the farthest thin voxel and the nearest empty one. */
  function thicknessAt(at: number): number {
    const [x, y, z] = [at % nx, Math.floor(at / nx) % ny, Math.floor(at / area)];
    let [farthest, nearest] = [0, edge];
    for (let k = Math.max(0, z - 1); k <= Math.min(depth - 1, z + 1); k++) {
      for (let j = Math.max(0, y - 1); j <= Math.min(ny - 1, y + 1); j++) {
        for (
          let i = k * area + j * nx + Math.max(0, x - 1), last = k * area + j * nx + Math.min(nx - 1, x + 1);
          i <= last;
          i++
        ) {
          if (marks[i] & THIN) farthest = Math.max(farthest, data[i]);
          else if (data[i] > 0) nearest = Math.min(nearest, data[i]);
        }
      }
    }
    return (farthest + nearest) / 2;
  }

  const lowered = new Float32Array(marked.length);
  await task.inSteps(marked.length, 1 << 15, (from, to) => {
    for (let i = from; i < to; i++) {
      const at = marked[i];
      const value = data[at] - thicknessAt(at);
      lowered[i] =
        marks[at] & THIN || data[at] < 0 ? Math.min(value, -CLEARANCE * edge) : Math.max(value, CLEARANCE * edge);
    }
  });
  for (let i = 0; i < marked.length; i++) data[marked[i]] = lowered[i];
}
