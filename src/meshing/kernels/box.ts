// Boxes that are quick to compare. A point is three whole coordinates in one u64, each with a spare bit above it. One
// subtraction then compares all three, since a coordinate that is too low borrows its own spare bit.
import { clearance, dims, spacing } from './frame';
import { vertexAt } from './surface';
import { Vector } from './vector';

const BITS: u64 = 20;
const HIGHEST: u64 = (1 << BITS) - 1;
const FIELD = BITS + 1;
/** The coordinate 1 on every axis. */
const ONES: u64 = 1 | (1 << FIELD) | (1 << (2 * FIELD));
/** The spare bits, which stand for their axes. */
export const ALL_AXES = ONES << BITS;
export const HIGHEST_POINT = ONES * HIGHEST;

/** It includes both corners. */
@unmanaged
export class Box {
  low: u64 = 0;
  high: u64 = 0;

  @inline
  overlaps(low: u64, high: u64): bool {
    return (atLeast(high, this.low) & atLeast(this.high, low)) == ALL_AXES;
  }
}

/** The axes on which `a` is at least `b`. */
export function atLeast(a: u64, b: u64): u64 {
  return ((a | ALL_AXES) - b) & ALL_AXES;
}

/** The coordinates of `a` on some axes, and those of `b` on the others. */
function mix(a: u64, b: u64, axes: u64): u64 {
  return b ^ ((a ^ b) & (axes - (axes >> BITS)));
}

export function lower(a: u64, b: u64): u64 {
  return mix(b, a, atLeast(a, b));
}

export function upper(a: u64, b: u64): u64 {
  return mix(a, b, atLeast(a, b));
}

export function coordinateOf(point: u64, axis: i32): i32 {
  return i32((point >> (FIELD * axis)) & HIGHEST);
}

export function withCoordinate(point: u64, axis: i32, coordinate: i32): u64 {
  return (point & ~(HIGHEST << (FIELD * axis))) | (u64(coordinate) << (FIELD * axis));
}

/** Coordinates start this many voxels before the first centre, and end as far after the last, beyond every vertex. */
const BORDER = 2;
/** Steps for each unit of the frame, which are the same on every axis, and where the origin is. */
let scale: f64 = 0;
const origin = new Vector();
/** Half the clearance, rounded up, on every axis. */
let gap: u64 = 0;

export function startBoxes(): void {
  scale = Infinity;
  for (let axis = 0; axis < 3; axis++)
    scale = min(scale, f64(HIGHEST - 2) / ((dims[axis] + 2 * BORDER) * spacing[axis]));
  // One step more at both ends has room for the gap, however long the voxels are.
  for (let axis = 0; axis < 3; axis++) origin[axis] = BORDER * spacing[axis] * scale + 1;
  gap = ONES * u64(i32(ceil((scale * clearance) / 2)));
}

/** Two triangles that are within the clearance of each other get boxes that overlap. */
export function fitBox(box: Box, triangle: i32): void {
  const a = pointOf(vertexAt(3 * triangle));
  const b = pointOf(vertexAt(3 * triangle + 1));
  const c = pointOf(vertexAt(3 * triangle + 2));
  box.low = lower(lower(a, b), c) - gap;
  box.high = upper(upper(a, b), c) + gap;
}

function pointOf(vertex: Vector): u64 {
  const x = i32(scale * vertex.x + origin.x);
  const y = i32(scale * vertex.y + origin.y);
  const z = i32(scale * vertex.z + origin.z);
  return u64(x) | (u64(y) << FIELD) | (u64(z) << (2 * FIELD));
}
