// Finds the triangles that reach some slices, eight at a time.
import { allocate } from './memory';

/** The first and the last slice of each triangle, as two lists of i16. */
let firsts: usize = 0;
let lasts: usize = 0;
let count = 0;

export function newSlices(triangles: i32): void {
  count = triangles;
  firsts = allocate(usize(count + 8) * 2);
  lasts = allocate(usize(count + 8) * 2);
}

/** All that lies before the grid is voxel −1, and all far past it one voxel too. */
export function voxelOf(coordinate: f64): i32 {
  return coordinate < 0 ? -1 : coordinate < 32767 ? i32(coordinate) : 32767;
}

export function setSlices(triangle: i32, bottom: f64, top: f64): void {
  store<i16>(firsts + triangle * 2, voxelOf(bottom));
  store<i16>(lasts + triangle * 2, voxelOf(top));
}

/** The first triangle from `next` on that reaches a slice from `bottom` to `top`, or −1. */
export function nextInSlices(next: i32, bottom: i32, top: i32): i32 {
  for (; next < count; next += 8) {
    const startsUnder = i16x8.le_s(v128.load(firsts + next * 2), i16x8.splat(i16(top)));
    const lanes = i16x8.bitmask(
      v128.and(startsUnder, i16x8.ge_s(v128.load(lasts + next * 2), i16x8.splat(i16(bottom)))),
    );
    if (lanes != 0) return next + ctz(lanes) < count ? next + ctz(lanes) : -1;
  }
  return -1;
}
