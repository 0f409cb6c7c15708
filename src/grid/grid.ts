import { quote, VoxelError } from '../core/error.js';
import { checkAxes } from '../core/limits.js';
import type { Box, Vec3 } from '../core/types.js';
import { perAxis, triple } from '../core/vector.js';
import { say } from '../core/wording.js';
import { VOXEL_STEPS } from './lattice-units.js';

export const DEFAULT_SIZE = 128;

export interface GridOptions {
  /** Voxels on each axis. Default: 128. */
  size?: number | Vec3;
  /** A voxel's edge in mesh units, instead of `size`. */
  voxelSize?: number | Vec3;
  /** The grid's box. Default: the mesh's own `bounds`, else fitted to the mesh. */
  bounds?: Box | 'fit';
  /** Empty voxels on both sides of every axis. */
  padding?: number;
  /** Cut each axis to the voxels that the mesh needs. */
  tight?: boolean;
}

/** A grid without its padding. Voxels are decided on this one, so that padding changes none of them. */
export interface Grid {
  dims: Vec3;
  origin: Vec3;
  voxelSize: Vec3;
  /** Empty voxels to add on both sides of every axis. */
  padding: number;
}

/** The grid for checked options. `used` is the box of the mesh's vertices, and `own` the bounds that the mesh names. */
export function planGrid(options: GridOptions, used: Box, own?: Box): Grid {
  const { bounds, padding = 0, tight = false } = options;
  const given = bounds === 'fit' || padding || tight ? undefined : (bounds ?? own);
  const box = given ?? used;
  const extent = perAxis((a) => box[a + 3] - box[a]);
  const lowest = perAxis((a) => box[a]);

  if (options.voxelSize !== undefined) {
    const voxelSize = triple(options.voxelSize);
    const dims = perAxis((a) => voxelsFor(extent[a], voxelSize[a]));
    const whole = perAxis((a) => dims[a] + 2 * padding);
    checkAxes(
      say`the grid of ${whole.join(' × ')} for {voxelSize} ${quote(options.voxelSize)}`,
      whole,
      'use larger voxels',
    );
    return { dims, origin: lowest, voxelSize, padding };
  }

  const size = triple(options.size ?? DEFAULT_SIZE);
  const room = perAxis((a) => size[a] - 2 * padding);
  const finest = perAxis((a) => extent[a] / room[a]);
  if (given) {
    if (!finest.every(isUsable)) throw new VoxelError('bad-option', say`{bounds} ${quote(box)} ${UNUSABLE}`);
    return { dims: room, origin: lowest, voxelSize: finest, padding };
  }

  if (Math.max(...extent) === 0) {
    throw new VoxelError(
      'bad-mesh',
      say`the mesh is one point, ${quote(lowest)}, with no size to fit; give {voxelSize}`,
    );
  }
  const edge = Math.max(...finest);
  if (!isUsable(edge)) throw new VoxelError('bad-mesh', `the mesh's bounds ${quote(box)} ${UNUSABLE}`);
  const dims = tight ? perAxis((a) => Math.min(room[a], voxelsFor(extent[a], edge))) : room;
  const origin = perAxis((a) => box[a] / 2 + box[a + 3] / 2 - (dims[a] / 2) * edge);
  return { dims, origin, voxelSize: triple(edge), padding };
}

/** The grid as the volume has it. */
export function withPadding({ dims, origin, voxelSize, padding }: Grid): Omit<Grid, 'padding'> {
  return {
    dims: perAxis((a) => dims[a] + 2 * padding),
    origin: perAxis((a) => origin[a] - padding * voxelSize[a]),
    voxelSize,
  };
}

/** An overhang that rounding to the lattice takes back needs no voxel of its own. */
function voxelsFor(extent: number, voxelSize: number): number {
  return Math.max(1, Math.ceil(extent / voxelSize - 0.5 / VOXEL_STEPS));
}

const UNUSABLE = 'give voxels too large or too small for float64; scale the mesh';
const isUsable = (edge: number) => edge > 0 && edge < 1e304;
