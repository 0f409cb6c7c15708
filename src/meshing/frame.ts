// While a smooth mesh is being made, it lies in the grid's own frame: the origin is the first voxel's centre, the
// axes are the grid's, and the unit is a voxel's shortest edge.
import type { Vec3 } from '../core/types.js';
import { clamp, perAxis } from '../core/vector.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { float32Resolution, RESOLUTION } from './output.js';

export interface Frame {
  dims: Vec3;
  /** The frame's unit, in mesh units. */
  unit: number;
  /** A voxel's edges. */
  spacing: Vec3;
  /** The share of an edge that a vertex stays away from both ends, so that no two coincide, even in float32. */
  margin: number;
  /** Triangles that are nearer to each other than this might cross once they are rounded to float32. */
  clearance: number;
}

export function frameOf(header: GridHeader): Frame {
  const unit = Math.min(...header.voxelSize);
  const resolution = float32Resolution(header);
  return {
    dims: header.dims,
    unit,
    spacing: perAxis((a) => header.voxelSize[a] / unit),
    margin: clamp(resolution, RESOLUTION, 0.25),
    clearance: clamp(resolution, RESOLUTION / 16, 0.1),
  };
}
