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
/** Triangles whose probes are placed before any is looked up, so that the processor can overlap the lookups. */
const BATCH = 1 << 10;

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
export async function isSmoothAndThick(mesh: SnappedTriangles, centres: Spans, task: Task): Promise<boolean> {
  const { steps, indices } = mesh;
  if (!(steps instanceof Int32Array)) return false;
  const probes = new Int32Array(6 * BATCH);
  for (let from = 0; from < indices.length; from += 3 * BATCH) {
    const length = placeProbes(steps, indices.subarray(from, from + 3 * BATCH), probes);
    for (let times = 1; times >= -3; times -= 2)
      if (length < 0 || !allPass(probes, length, times, centres)) return false;
    if (from % (96 * BATCH) === 0) await task.pause();
  }
  return true;
}

/**
 * Writes a point well within each triangle, and its normal of length `NEAR`, and tells where they end, or −1 if a triangle
 * is not small. This is most of what `auto` adds on a fine mesh, so it works in whole steps.
 */
function placeProbes(steps: Int32Array, indices: Uint32Array, probes: Int32Array): number {
  let length = 0;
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
      return -1;
    const nx = (Math.imul(uy, vz) - Math.imul(uz, vy)) | 0;
    const ny = (Math.imul(uz, vx) - Math.imul(ux, vz)) | 0;
    const nz = (Math.imul(ux, vy) - Math.imul(uy, vx)) | 0;
    if ((nx | ny | nz) === 0) continue;
    const scale = (NEAR * VOXEL_STEPS) / Math.sqrt(nx * nx + ny * ny + nz * nz);
    probes[length++] = steps[a] + ((ux + vx) >> 2);
    probes[length++] = steps[a + 1] + ((uy + vy) >> 2);
    probes[length++] = steps[a + 2] + ((uz + vz) >> 2);
    probes[length++] = nx * scale;
    probes[length++] = ny * scale;
    probes[length++] = nz * scale;
  }
  return length;
}

/** Whether the voxel at `times` the normal from each point is empty if that is before it, and set if behind. */
function allPass(probes: Int32Array, length: number, times: number, centres: Spans): boolean {
  let failures = 0;
  for (let at = 0; at < length; at += 6) {
    const x = (probes[at] + Math.imul(times, probes[at + 3])) >> STEP_BITS;
    const y = (probes[at + 1] + Math.imul(times, probes[at + 4])) >> STEP_BITS;
    const z = (probes[at + 2] + Math.imul(times, probes[at + 5])) >> STEP_BITS;
    failures |= +centres.has(x, y, z) ^ (times >>> 31);
  }
  return failures === 0;
}
