// The triangles that a solid is decided from, and the lines that are cast through them along the grid's axes.
import type { Task } from '../core/task.js';
import type { Axis, Triangles, Vec3 } from '../core/types.js';
import { clamp } from '../core/vector.js';
import type { LineBundle } from '../geometry/segments.js';
import type { Grid } from '../grid/grid.js';
import { VOXEL_STEPS } from '../grid/lattice-units.js';
import { across, sideOf, type VoxelWindow } from '../grid/window.js';

/** A face of the file that has the solid behind it. */
export const WALL = 0;
/** A face of the file that is open on both sides, and encloses nothing. */
export const SHEET = 1;
/** A face that was made up to close a hole. */
export const CAP = 2;

/** Triangles that face outward, in voxels from the padded grid's corner. */
export interface Faces extends Triangles {
  positions: Float64Array;
  /** `WALL`, `SHEET` or `CAP` for each triangle. */
  roles: Uint8Array;
  /** For each triangle, twice the number of its object, plus 1 if it is subtracted from it. Absent: all are 0. */
  bodies?: Uint32Array;
  /** Whether the mesh had holes, and its caps close them all. */
  isCapped?: boolean;
}

/** Faces that are nearer than this, in voxels, have no gap between them. */
export const CONTACT = 1 / 8;
/** How far rounding to the lattice can move two faces apart, in voxels. */
export const ROUNDING = 2 / VOXEL_STEPS;
/**
 * Two faces are the two sides of one wall or gap if the cosine between them is over this: 35°. Sharper edges than that
 * lose over a voxel and a half of their tips, and blunter ones are left to their centres.
 */
export const PARALLEL = 0.82;

/** Keeps products of a few coordinates finite. */
const FARTHEST = 1e60;

/** A mesh's positions in voxels. They are not rounded, so that a foil keeps its two sides apart. */
export async function inVoxels(positions: Triangles['positions'], grid: Grid, task: Task): Promise<Float64Array> {
  const points = new Float64Array(positions);
  const frame = Float64Array.of(...grid.origin, ...grid.voxelSize, grid.padding);
  await task.inSteps(points.length, 3 << 18, (from, to) => scale(points.subarray(from, to), frame));
  return points;
}

function scale(points: Float64Array, frame: Float64Array): void {
  for (let i = 0, a = 0; i < points.length; i++, a = a === 2 ? 0 : a + 1)
    points[i] = clamp((points[i] - frame[a]) / frame[3 + a] + frame[6], -FARTHEST, FARTHEST);
}

/**
 * Where in its voxel a centre is taken to lie, on each axis. Rounding puts a face that is under half a step past the
 * centre on it, and the engines then nudge the centre past the face. The three differ so that no edge meets a line.
 */
export const CENTRE: Vec3 = [0.5 + 0.49713 / VOXEL_STEPS, 0.5 + 0.49841 / VOXEL_STEPS, 0.5 + 0.49957 / VOXEL_STEPS];

/**
 * The lines along an axis through a window's centres. Columns and rows count from the window's corner, and the depth
 * of voxel k's centre is k. `unit` is a voxel's edge in the mesh's coordinates.
 */
export function centreLines(axis: Axis, window: VoxelWindow, centre = CENTRE, unit = 1): LineBundle {
  const [u, v] = across(axis);
  const along = (a: Axis, start: number) => [...[0, 1, 2].map((b) => +(a === b) / unit), -centre[a] - start];
  return {
    frame: [...along(u, window[u]), ...along(v, window[v]), ...along(axis, 0)],
    columns: sideOf(window, u),
    rows: sideOf(window, v),
  };
}

/** Some rows of the lines along an axis. */
export type Strip = [axis: Axis, firstRow: number, rows: number];

/** What the grid lines take for a voxel's face of a mesh's area, and for a triangle, in ms at best. */
const PER_AREA = 2.5e-4;
const PER_TRIANGLE = 1e-4;

/** All grid lines of a window, as work for threads to share. Each strip takes a pass over the triangles. */
export function stripsOf(window: VoxelWindow, triangles: number, area: number) {
  // A mesh may have most of its area beyond the window.
  const within = Math.min(area, sideOf(window, 0) * sideOf(window, 1) * sideOf(window, 2));
  const count = clamp(Math.floor(within / (2 * triangles + 4096)), 1, 4);
  const pieces = ([0, 1, 2] as const).flatMap((axis) => {
    const rowAt = (strip: number) => Math.floor((strip * sideOf(window, across(axis)[1])) / count);
    return Array.from({ length: count }, (_, i): Strip => [axis, rowAt(i), rowAt(i + 1)]);
  });
  return { pieces, milliseconds: PER_AREA * within + PER_TRIANGLE * triangles };
}
