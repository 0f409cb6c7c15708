// The last two slices of a field of distances or fractions.
import { dims, spacing } from './frame';
import { List, resize } from './list';
import { least } from './vector';

/** The even slice and the odd one. The JavaScript writes them. */
export const fieldSlices = new List<f32>();
let isDistance = true;
/** The frame's unit, in the unit of the distances. */
let unit: f64 = 1;

export function startField(ofDistances: bool, frameUnit: f64): void {
  isDistance = ofDistances;
  unit = frameUnit;
  // A row is read 32 numbers at a time, which may reach past the last one.
  resize(fieldSlices, 2 * dims[0] * dims[1] + 32);
}

function indexOf(x: i32, y: i32, z: i32): i32 {
  return ((z & 1) * dims[1] + y) * dims[0] + x;
}

/** A bit for each of up to 32 voxels along x, which is set if it is inside. */
export function insideBits(x: i32, y: i32, z: i32): u32 {
  const start = fieldSlices.start + 4 * indexOf(x, y, z);
  let bits: u32 = 0;
  for (let i = 0; i < 32; i += 4) bits |= areInside(start + 4 * i) << i;
  const left = dims[0] - x;
  return left < 32 ? bits & ((1 << left) - 1) : bits;
}

/** A bit for each of four numbers. */
function areInside(start: usize): u32 {
  if (ASC_FEATURE_SIMD) {
    const four = v128.load(start);
    return i32x4.bitmask(isDistance ? f32x4.lt(four, f32x4.splat(0)) : f32x4.gt(four, f32x4.splat(0.5)));
  }
  let bits: u32 = 0;
  for (let i = 0; i < 4; i++)
    bits |= u32(isDistance ? load<f32>(start + 4 * i) < 0 : load<f32>(start + 4 * i) > 0.5) << i;
  return bits;
}

/** In the frame's unit. NaN beyond the grid. */
export function distanceAt(x: i32, y: i32, z: i32): f64 {
  const isInGrid = u32(x) < u32(dims[0]) && u32(y) < u32(dims[1]) && u32(z) < u32(dims[2]);
  return isInGrid ? fieldSlices[indexOf(x, y, z)] / unit : NaN;
}

/** From 0 to 1: how far the surface is from an inside voxel, towards its outside neighbour at `step`, 1 or −1. */
export function fieldCrossing(x: i32, y: i32, z: i32, axis: i32, step: i32): f64 {
  const level = isDistance ? 0 : 0.5;
  const inside: f64 = fieldSlices[indexOf(x, y, z)];
  const next = (axis == 0 ? x : axis == 1 ? y : z) + step;
  // At the border, the surface is taken to run along it, and never lies beyond it.
  if (next < 0 || next == dims[axis]) return least(isDistance ? -inside / (unit * spacing[axis]) : inside - level, 0.5);
  const outside = fieldSlices[indexOf(axis == 0 ? next : x, axis == 1 ? next : y, axis == 2 ? next : z)];
  return (inside - level) / (inside - outside);
}
