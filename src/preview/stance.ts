// How a grid stands in its pictures: which of its axes point right, up and to the front.
import type { Axis, Vec3 } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { isTurned } from '../volume/placement.js';
import type { GridHeader } from '../volume/voxel-grid.js';

export interface Stance {
  /** The grid's axes that run right, up and towards someone who faces the model's front. */
  axes: [right: Axis, up: Axis, front: Axis];
  /** For each axis of the grid, −1 if its indices run the other way, and else 1. */
  signs: Vec3;
  /** Whether the model is a patient, who stands upright and faces the front, however the grid was stored. */
  isPatient: boolean;
}

/** Formats whose grids lie in a patient. A NIfTI file is known by its space. */
const MEDICAL_FILE = /\.(nrrd|nhdr|mha|mhd)(\.gz)?$/i;

/** Every grid has a `space`, LPS by default. It is meant if the grid is that of a scan, or comes from a medical file. */
export function liesInPatient(grid: GridHeader & { kind?: string }, fileName = ''): boolean {
  const isScan = grid.space === 'ras' || isTurned(grid) || grid.kind === 'values';
  return grid.up === 'z' && (isScan || MEDICAL_FILE.test(fileName));
}

export function stanceOf(grid: GridHeader, isPatient = liesInPatient(grid)): Stance {
  if (grid.up === 'y') return { axes: [0, 1, 2], signs: [1, 1, 1], isPatient: false };
  if (!isPatient) return { axes: [0, 2, 1], signs: [1, -1, 1], isPatient };

  // How far each axis of the grid points to the patient's left, head and front.
  const { affine, voxelSize } = grid;
  const toLeft = grid.space === 'lps' ? 1 : -1;
  const [left, head, front] = [
    [0, toLeft],
    [2, 1],
    [1, -toLeft],
  ].map(([row, sign]) => perAxis((axis) => (sign * affine[4 * axis + row]) / voxelSize[axis]));
  const nearest = (direction: Vec3, among: Axis[]) =>
    among.sort((a, b) => Math.abs(direction[b]) - Math.abs(direction[a]));
  const [upright, ...level] = nearest(head, [0, 1, 2]);
  const [across, deep] = nearest(left, level);
  const signs = perAxis((axis) => ((axis === upright ? head : axis === across ? left : front)[axis] < 0 ? -1 : 1));
  return { axes: [across, upright, deep], signs, isPatient };
}
