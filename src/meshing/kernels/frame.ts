// The grid's own frame, in which a mesh is made. `Frame` in ../frame.ts describes each number.
import { newTable } from './list';
import { Vector } from './vector';

export const dims = newTable<i32>(3);
export const spacing = new Vector();
export let margin: f64 = 0;
export let clearance: f64 = 0;

export function setFrame(
  nx: i32,
  ny: i32,
  nz: i32,
  sx: f64,
  sy: f64,
  sz: f64,
  ownMargin: f64,
  ownClearance: f64,
): void {
  dims[0] = nx;
  dims[1] = ny;
  dims[2] = nz;
  spacing.set(sx, sy, sz);
  margin = ownMargin;
  clearance = ownClearance;
}
