// The surface at which a scan's grey values pass a threshold, between the centres.
import type { Task } from '../core/task.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';
import { checkSmoothSize, shapeOfBits } from './smooth-volume.js';
import { smoothMesh, type Shape, type SmoothOptions } from './smooth.js';

/** `solid` has the voxels over the threshold, or what operations have made of them. Their new faces are smoothed as a mask's. */
export async function smoothValues(
  solid: Volume,
  { data }: Field,
  threshold: number,
  task: Task,
  options: SmoothOptions,
): Promise<IndexedMesh> {
  await checkSmoothSize(solid, task);
  const { dims } = solid;
  const strides = [1, dims[0], dims[0] * dims[1]];
  const bits = shapeOfBits(solid);
  const shape: Shape = {
    slices: bits.slices,
    joinsDiagonals: true,
    crossing(x, y, z, axis, step) {
      const next = (axis === 0 ? x : axis === 1 ? y : z) + step;
      if (next < 0 || next === dims[axis]) return 0.5;
      const voxel = x + strides[1] * y + strides[2] * z;
      const inside = data[voxel];
      const outside = data[voxel + step * strides[axis]];
      const passes = inside > threshold !== outside > threshold;
      return passes ? (inside - threshold) / (inside - outside) : bits.crossing(x, y, z, axis, step);
    },
  };
  return smoothMesh(solid, shape, options, task);
}
