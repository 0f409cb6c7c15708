import type { Vec3 } from '../core/types.js';
import { dot, perAxis } from '../core/vector.js';
import { directionsOf, isSheared } from '../volume/orientation.js';
import type { GridHeader } from '../volume/voxel-grid.js';

/**
 * The coordinates in which distances are measured. Their origin is the grid's middle and their unit is a voxel's shortest
 * edge, so float32 is good to a thousandth of a voxel on the largest grid, whatever the mesh's own place and scale. Their
 * axes are at right angles, also where the grid's are not.
 */
export interface Frame {
  /** Of the padded grid. */
  dims: Vec3;
  /** The frame's unit, in mesh units. */
  unit: number;
  /** From one centre to the next, for each axis of the grid. The first runs along x, and the second has no z. */
  steps: Vec3[];
  /** The centre of voxel (0, 0, 0). */
  firstCentre: Vec3;
  isSheared: boolean;
  /** From the grid's middle to the faces of a box around it. */
  half: Vec3;
}

export function frameOf(grid: GridHeader): Frame {
  const { dims, voxelSize } = grid;
  const unit = Math.min(...voxelSize);
  const [a, b, c] = directionsOf(grid);
  const [ab, ac, bc] = isSheared(grid) ? [dot(a, b), dot(a, c), dot(b, c)] : [0, 0, 0];
  // The Gram–Schmidt process.
  const by = Math.sqrt(1 - ab * ab);
  const cy = (bc - ab * ac) / by;
  const directions = [
    [1, 0, 0],
    [ab, by, 0],
    [ac, cy, Math.sqrt(1 - ac * ac - cy * cy)],
  ];
  const steps = directions.map((direction, axis) => perAxis((i) => (direction[i] * voxelSize[axis]) / unit));
  const half = perAxis((i) => steps.reduce((sum, step, axis) => sum + (Math.abs(step[i]) * dims[axis]) / 2, 0));
  const firstCentre = perAxis((i) => steps.reduce((sum, step, axis) => sum + (step[i] * (1 - dims[axis])) / 2, 0));
  return { dims, unit, steps, firstCentre, isSheared: isSheared(grid), half };
}
