// A quick test of the surface against the centres, which spares smooth thick bodies all other work.
import type { Task } from '../core/task.js';
import { normalOf } from '../geometry/triangle.js';
import type { Spans } from './spans.js';
import type { Body } from './stretches.js';

/** The centre of the voxel at this distance from a face, along its normal, lies on the same side: over √3 / 2. */
const NEAR = 0.9;
/** Bodies from this thickness on hold together by their own centres, however they are turned. */
export const THICK = 1.9;
/** One point stands for a triangle whose edges are no longer than this, in voxels. */
const SMALL = 4;

/** Whether the solid is thick behind a point of its surface. `normal` is of length 1. */
export function isBacked(centres: Spans, x: number, y: number, z: number, normal: Float64Array): boolean {
  return isSetAt(centres, x, y, z, normal, -NEAR) && isSetAt(centres, x, y, z, normal, -NEAR - THICK);
}

export function isSetAt(
  centres: Spans,
  x: number,
  y: number,
  z: number,
  normal: Float64Array,
  height: number,
): boolean {
  return centres.has(
    Math.floor(x + height * normal[0]),
    Math.floor(y + height * normal[1]),
    Math.floor(z + height * normal[2]),
  );
}

/**
 * Whether every triangle is small, with thick solid behind it and air in front. Such a body has no thin part, no contact
 * and no face that is buried or wound wrongly.
 */
export async function isSmoothAndThick({ faces, centres }: Body, task: Task): Promise<boolean> {
  const { positions, indices } = faces;
  const normal = new Float64Array(3);
  function allPass(from: number, to: number): boolean {
    for (let triangle = from; triangle < to; triangle++) {
      const a = indices[triangle * 3] * 3;
      const b = indices[triangle * 3 + 1] * 3;
      const c = indices[triangle * 3 + 2] * 3;
      const x = (positions[a] + positions[b] + positions[c]) / 3;
      const y = (positions[a + 1] + positions[b + 1] + positions[c + 1]) / 3;
      const z = (positions[a + 2] + positions[b + 2] + positions[c + 2]) / 3;
      const toA = (positions[a] - x) ** 2 + (positions[a + 1] - y) ** 2 + (positions[a + 2] - z) ** 2;
      const toB = (positions[b] - x) ** 2 + (positions[b + 1] - y) ** 2 + (positions[b + 2] - z) ** 2;
      if (toA + toB > (SMALL * SMALL) / 2) return false;
      if (normalOf(faces, triangle, normal) === 0) continue;
      if (!isBacked(centres, x, y, z, normal) || isSetAt(centres, x, y, z, normal, NEAR)) return false;
    }
    return true;
  }
  for (let from = 0, count = indices.length / 3; from < count; from += 1 << 16) {
    if (!allPass(from, Math.min(count, from + (1 << 16)))) return false;
    await task.pause();
  }
  return true;
}
