// The directions of a grid's axes, and the patient spaces that they are given in.
import type { Space, Vec3 } from '../core/types.js';
import { cross, dot, perAxis } from '../core/vector.js';
import { isTurned, type Placement } from './placement.js';
import { headerOf, type GridHeader } from './voxel-grid.js';

/** Files round their directions, often to float32 or six digits. A cosine under this is a right angle. */
const RIGHT_ANGLE = 1e-4;

/** The centre of voxel (0, 0, 0), to the last bit as `toWorld` gives it. */
export function firstCentreOf(grid: Placement): Vec3 {
  return perAxis((a) => (isTurned(grid) ? grid.affine[12 + a] : grid.origin[a] + grid.voxelSize[a] / 2));
}

/** From one voxel's centre to the next, for each axis of the grid. */
export function stepsOf({ affine }: Placement): Vec3[] {
  return [0, 4, 8].map((column) => perAxis((a) => affine[column + a]));
}

/** The same steps, with a length of 1. */
export function directionsOf(grid: Placement): Vec3[] {
  return stepsOf(grid).map((step, axis) => perAxis((a) => step[a] / grid.voxelSize[axis]));
}

/** The volume of one voxel, also on a sheared grid. */
export function voxelVolume(grid: Placement): number {
  const [u, v, w] = stepsOf(grid);
  return Math.abs(dot(u, cross(v, w)));
}

/** Where a point lies, counted in voxels from the first centre. */
export function indicesOf(grid: Placement, point: Vec3): Vec3 {
  const steps = stepsOf(grid);
  const fromFirst = perAxis((a) => point[a] - grid.affine[12 + a]);
  return perAxis((axis) => {
    const across = cross(steps[(axis + 1) % 3], steps[(axis + 2) % 3]);
    return dot(fromFirst, across) / dot(steps[axis], across);
  });
}

/** The point at such indices, which need not be whole. */
export const pointAt = ({ affine: m }: Placement, [x, y, z]: Vec3): Vec3 =>
  perAxis((a) => m[a] * x + m[4 + a] * y + m[8 + a] * z + m[12 + a]);

/** Whether the axes are not at right angles, as in a CT scan with a tilted gantry. */
export function isSheared(grid: Placement): boolean {
  return directionsOf(grid).some((u, axis, all) => {
    const v = all[(axis + 1) % 3];
    return Math.abs(u[0] * v[0] + u[1] * v[1] + u[2] * v[2]) > RIGHT_ANGLE;
  });
}

/** The same grid at the same place in the patient, in the coordinates of `space`. LPS and RAS differ in x and y. */
export function inSpace(grid: GridHeader, space: Space): GridHeader {
  if (space === grid.space) return grid;
  // Subtracting from 0 never gives −0.
  const affine = grid.affine.map((value, i) => (i % 4 < 2 ? 0 - value : value));
  return headerOf({ ...grid, origin: undefined, affine, space });
}

/** A 4 × 4 matrix row by row instead of column by column, or the other way round. */
export const transposed = (matrix: number[]) => matrix.map((_, i) => matrix[4 * (i % 4) + (i >> 2)]);
