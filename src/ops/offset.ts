// The operation `offset`.
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import { lowBits, WORD_SLICES, wordIndex } from '../volume/bits.js';
import type { FieldHeader } from '../volume/field-stream.js';
import { isSheared } from '../volume/orientation.js';
import type { Volume } from '../volume/volume.js';
import { mapSlices, reachingPast, type FieldResult } from './distance-field.js';
import type { Operation } from './operations.js';
import { CLIPPED, withBits } from './result.js';
import { ROUNDING } from './row-envelope.js';
import { growOrShrink } from './within-distance.js';

export const onBits: Operation['onBits'] = (volume, { options: { offset = 0 }, task }) =>
  offsetVolume(volume, offset, task);

export const onDistances: Operation['onDistances'] = async ({ field, isHeld }, { options: { offset = 0 }, task }) => ({
  field: await offsetField(field, offset, task),
  isHeld,
  // Where growing has closed a gap, the numbers are still distances to its sides, and a wall would be left along them.
  isStaleInside: offset > 0,
});

/** Moves the surface outward by `distance`. The band gets narrower by as much, unless too little would be left. */
export async function offsetField(given: FieldResult, distance: number, task: Task): Promise<FieldResult> {
  const { source, band } = await reachingPast(given, Math.abs(distance), task);
  return mapSlices(source, band, task, (from, to, z, warn) => {
    for (let i = 0; i < to.length; i++) to[i] = Math.max(-band, Math.min(band, from[i] - distance));
    if (distance > 0 && crossesBorder(to, z, source.header)) warn(CLIPPED);
  });
}

/** Grows a volume by a ball of radius `distance`, or shrinks it if that is negative. */
export async function offsetVolume(volume: Volume, distance: number, task: Task): Promise<Volume> {
  checkNotSheared(volume);
  const data = await growOrShrink(volume, Math.abs(distance), distance < 0, task);
  const clipped = distance > 0 && (await growsBeyondGrid(volume, distance, task));
  return withBits(volume, data, task, { warnings: clipped ? [CLIPPED] : [] });
}

export function checkNotSheared(volume: Volume): void {
  if (!isSheared(volume)) return;
  const advice = 'voxelize its mesh, from toMesh, on a grid with right angles';
  throw new VoxelError('bad-option', `the grid is sheared, so an offset on it would not be round; ${advice}`);
}

/** Whether a set voxel is at most `distance` from where a centre beyond the grid would be. */
async function growsBeyondGrid({ dims, voxelSize, data }: Volume, distance: number, task: Task): Promise<boolean> {
  const [nx, ny, nz] = dims;
  const [marginX, marginY, marginZ] = voxelSize.map((edge) => Math.floor((distance * ROUNDING) / edge));
  for (let y = 0; y < ny; y++) {
    for (let bottom = 0; bottom < nz; bottom += WORD_SLICES) {
      const nearFloorOrCeiling = lowBits(marginZ - bottom) | ~lowBits(nz - marginZ - bottom);
      for (let x = 0; x < nx; x++) {
        const word = data[wordIndex(nx, ny, x, y, bottom)];
        if (word === 0) continue;
        if (word & nearFloorOrCeiling || x < marginX || x >= nx - marginX) return true;
        if (y < marginY || y >= ny - marginY) return true;
      }
    }
    await task.pause();
  }
  return false;
}

/** Whether the solid of a slice reaches beyond the grid, which ends half a voxel past the outermost centres. */
function crossesBorder(slice: Float32Array, z: number, { dims: [nx, ny, nz], voxelSize }: FieldHeader): boolean {
  const crosses = (axis: number, first: number, step: number, count: number) => {
    for (let i = 0; i < count; i++) if (slice[first + i * step] < -0.501 * voxelSize[axis]) return true;
    return false;
  };
  if ((z === 0 || z === nz - 1) && crosses(2, 0, 1, nx * ny)) return true;
  return (
    crosses(0, 0, nx, ny) || crosses(0, nx - 1, nx, ny) || crosses(1, 0, 1, nx) || crosses(1, nx * (ny - 1), 1, nx)
  );
}
