import type { Up, Vec3 } from '../types.js';
import type { VoxelColors } from './colors.js';

/** All that is known of a volume before its first voxel. */
export interface VolumeHeader {
  dims: Vec3;
  origin: Vec3;
  voxelSize: Vec3;
  up: Up;
  unit?: string;
}

/** Up to 128 slices of a volume. */
export interface Layer {
  /** The layer's first slice is 128 × index. */
  index: number;
  /** Shape (ny, nx, 4). */
  data: Uint32Array;
  /** How many voxels are set. */
  count: number;
  /** With z counted from the layer's first slice. */
  colors?: VoxelColors;
}

/** A volume that arrives bottom to top, and may be too large to hold. */
export interface VolumeStream {
  header: VolumeHeader;
  /** Every layer, empty ones too, once. A layer's `data` may be overwritten when the next is asked for. */
  layers(): AsyncIterable<Layer>;
}
