// A quick test of the surface against the centres, which spares smooth thick bodies all other work.
import type { Task } from '../core/task.js';
import { STEP_BITS, VOXEL_STEPS } from '../grid/lattice-units.js';
import type { SnappedTriangles } from '../grid/lattice.js';
import type { Spans } from './spans.js';

/** The centre of the voxel at this distance from a face, along its normal, lies on the same side: over √3 / 2. */
const NEAR = 0.9;
/** Bodies from this thickness on hold together by their own centres, however they are turned. */
export const THICK = 2 * NEAR;
/** One point stands for a triangle whose corners lie within this many steps of its first, on each axis: a power of two. */
const SMALL = 4 * VOXEL_STEPS;
const STEP = 3 << 16;

/** Whether the solid is thick behind a point of its surface. `normal` is of length 1. */
export function isBacked(centres: Spans, point: Float64Array, normal: Float64Array): boolean {
  return isSetAt(centres, point, normal, -NEAR) && isSetAt(centres, point, normal, -NEAR - THICK);
}

export function isSetAt(centres: Spans, point: Float64Array, normal: Float64Array, height: number): boolean {
  return centres.has(
    Math.floor(point[0] + height * normal[0]),
    Math.floor(point[1] + height * normal[1]),
    Math.floor(point[2] + height * normal[2]),
  );
}

/** How many voxels are set in the cube of `side` voxels whose middle is nearest to a point. */
export const countAround = (spans: Spans, point: Float64Array, side: number) =>
  spans.countInCube(
    Math.floor(point[0] + 0.5 - side / 2),
    Math.floor(point[1] + 0.5 - side / 2),
    Math.floor(point[2] + 0.5 - side / 2),
    side,
  );

/**
 * Whether every triangle is small, with thick solid behind it and air in front. Such a body has no thin part, no contact
 * and no face that is buried or wound wrongly.
 */
export async function isSmoothAndThick(
  { steps, indices }: SnappedTriangles,
  centres: Spans,
  task: Task,
): Promise<boolean> {
  if (!(steps instanceof Int32Array)) return false;
  for (let from = 0; from < indices.length; from += STEP) {
    if (!allPass(steps, indices.subarray(from, from + STEP), centres)) return false;
    await task.pause();
  }
  return true;
}

/** This is most of what `auto` adds on a fine mesh, so it works in whole steps, and has `isBacked` written out. */
function allPass(steps: Int32Array, indices: Uint32Array, centres: Spans): boolean {
  for (let at = 0; at < indices.length; at += 3) {
    const a = Math.imul(indices[at], 3);
    const b = Math.imul(indices[at + 1], 3);
    const c = Math.imul(indices[at + 2], 3);
    const ux = (steps[b] - steps[a]) | 0;
    const uy = (steps[b + 1] - steps[a + 1]) | 0;
    const uz = (steps[b + 2] - steps[a + 2]) | 0;
    const vx = (steps[c] - steps[a]) | 0;
    const vy = (steps[c + 1] - steps[a + 1]) | 0;
    const vz = (steps[c + 2] - steps[a + 2]) | 0;
    if (((ux + SMALL) | (uy + SMALL) | (uz + SMALL) | (vx + SMALL) | (vy + SMALL) | (vz + SMALL)) & -(2 * SMALL))
      return false;
    const nx = (Math.imul(uy, vz) - Math.imul(uz, vy)) | 0;
    const ny = (Math.imul(uz, vx) - Math.imul(ux, vz)) | 0;
    const nz = (Math.imul(ux, vy) - Math.imul(uy, vx)) | 0;
    if ((nx | ny | nz) === 0) continue;
    const scale = (NEAR * VOXEL_STEPS) / Math.sqrt(nx * nx + ny * ny + nz * nz);
    const dx = (nx * scale) | 0;
    const dy = (ny * scale) | 0;
    const dz = (nz * scale) | 0;
    // A point well within the triangle, and the voxels at `NEAR` before it, and at once and three times that behind it.
    const x = steps[a] + ((ux + vx) >> 2);
    const y = steps[a + 1] + ((uy + vy) >> 2);
    const z = steps[a + 2] + ((uz + vz) >> 2);
    if (centres.has((x + dx) >> STEP_BITS, (y + dy) >> STEP_BITS, (z + dz) >> STEP_BITS)) return false;
    if (!centres.has((x - dx) >> STEP_BITS, (y - dy) >> STEP_BITS, (z - dz) >> STEP_BITS)) return false;
    if (!centres.has((x - 3 * dx) >> STEP_BITS, (y - 3 * dy) >> STEP_BITS, (z - 3 * dz) >> STEP_BITS)) return false;
  }
  return true;
}
