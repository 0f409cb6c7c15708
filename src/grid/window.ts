import type { Axis, Box } from '../core/types.js';

/** A box of voxels, x0 y0 z0 x1 y1 z1, without its upper ends. */
export type VoxelWindow = Box;

/** Past the guard box, in voxels: as an end of a window it leaves nothing out. */
export const ENDLESS = 1 << 15;

/** The window with another range on one axis. */
export function withRange(window: VoxelWindow, axis: Axis, from: number, to: number): VoxelWindow {
  const changed: VoxelWindow = [...window];
  changed[axis] = from;
  changed[axis + 3] = to;
  return changed;
}

export function sideOf(window: VoxelWindow, axis: Axis): number {
  return window[axis + 3] - window[axis];
}

/** The smallest window that holds both. */
export const around = (a: VoxelWindow, b: VoxelWindow) =>
  a.map((end, i) => (i < 3 ? Math.min(end, b[i]) : Math.max(end, b[i]))) as VoxelWindow;

/** The window in parts, cut at the multiples of `step` on one axis. */
export function cutAlong(window: VoxelWindow, axis: Axis, step: number): VoxelWindow[] {
  const parts: VoxelWindow[] = [];
  for (let from = window[axis]; from < window[axis + 3]; from += step - (from % step)) {
    parts.push(withRange(window, axis, from, Math.min(window[axis + 3], from + step - (from % step))));
  }
  return parts;
}

/** The axes u and v across a ray, such that u, v and the ray are right-handed. A tie moves the ray in v, then in u. */
export function across(ray: Axis): [u: Axis, v: Axis] {
  return [((ray + 1) % 3) as Axis, ((ray + 2) % 3) as Axis];
}
