// How far simplifying may go, in the frame's unit.
import { clamp } from '../vector';

/** A collapse of a lower cost stays in its plane, but for rounding. */
export const IN_PLANE = 5e-5;
/** Vertices keep about this far from the centres, which makes flat faces as rough. */
const ROUGHNESS = 0.005;
/** How far a colour channel may change, of 255. */
const COLOR_TOLERANCE = 8;

/** How far the mesh may move. */
export let limit: f64 = 0;
/** What counts as no move at all. */
export let exact: f64 = 0;
/** The length that counts as much as one of a colour channel's 255 steps, or 0 without colours. */
export let colorWeight: f64 = 0;

export function setTolerance(tolerance: f64, hasColors: bool): void {
  exact = clamp(tolerance / 10, 2 * IN_PLANE, ROUGHNESS);
  // The vertices within flat faces are not looked at again, and may have been off by `exact`.
  limit = max(tolerance - exact, 0.9 * tolerance);
  colorWeight = hasColors ? limit / COLOR_TOLERANCE : 0;
}
