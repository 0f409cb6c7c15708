// Sites are points on the surface, which stand for it from afar. The nearest point of a triangle is a corner, or the
// foot of a perpendicular on an edge or on the face. So with sites at the corners, and a step apart on edges and faces,
// one lies at most step / √2 to the side of it, and from a distance d that adds less than step² / 4d.
import { allocate } from './memory';
import { add, corner, length, lower, scale, squaredLength, sub, TRIANGLE_BYTES, upper, xOf, yOf, zOf } from './vector';

/** step² / d, for an error of 0.18. */
const STEP_SQUARED_PER_DISTANCE: f32 = 0.72;
/** A site this near an earlier one is left out, which may add as much to a distance. */
const MERGE_DISTANCE: f32 = 0.06;
const RECENT_BITS = 13;

/** Lists of sites are padded to whole vectors with this coordinate, which is never the nearest. */
const NOWHERE: f32 = 1e18;

/** A list of sites: all x, then from `stride` bytes on all y, then all z. */
@unmanaged
export class Sites {
  stride: usize;
  count: u32;

  get first(): usize {
    return changetype<usize>(this) + 16;
  }

  /** The address after the list. */
  get end(): usize {
    return this.first + 3 * this.stride;
  }

  at(index: u32): v128 {
    const x = this.first + index * 4;
    return f32x4(load<f32>(x), load<f32>(x + this.stride), load<f32>(x + 2 * this.stride), 0);
  }

  pad(): void {
    for (let axis: usize = 0; axis < 3; axis++) {
      v128.store(this.first + axis * this.stride + this.count * 4, f32x4.splat(NOWHERE));
    }
  }
}

/** The stride of a list of up to `count` sites, with its padding. */
export function strideFor(count: u32): usize {
  return (count * 4 + 31) & ~15;
}

let gridHalf = f32x4(0, 0, 0, 0);
let leastDistance: f32 = 0;
let sites = changetype<Sites>(0);
/** A hash table of the last site in each small cube. Neighbouring triangles give many of the same. */
let recent: usize = 0;

/** Takes the distances from the grid's middle to its faces, and the least distance for which sites will be used. */
export function setSiteRange(x: f32, y: f32, z: f32, least: f32): void {
  gridHalf = f32x4(x, y, z, 0);
  leastDistance = least;
}

/** A triangle outside the grid is seen only from afar, so it needs fewer sites. */
function stepOn(a: v128, b: v128, c: v128): f32 {
  const outside = sub(upper(lower(a, lower(b, c)), f32x4.neg(upper(a, upper(b, c)))), gridHalf);
  return sqrt(STEP_SQUARED_PER_DISTANCE * max(leastDistance, length(upper(outside, f32x4.splat(0)))));
}

/** At most how many sites some triangles have. */
export function countSites(triangles: usize, from: u32, to: u32): f64 {
  let count: f64 = 0;
  for (let i = from; i < to; i++) count += coverTriangle(triangles + usize(i) * TRIANGLE_BYTES, false);
  return count;
}

/** Starts the list that `addSites` adds to. */
export function newSites(capacity: u32): Sites {
  recent = allocate(16 << RECENT_BITS);
  for (let i = 0; i < 1 << RECENT_BITS; i++) v128.store(recent + i * 16, f32x4.splat(NOWHERE));
  sites = changetype<Sites>(allocate(16 + 3 * strideFor(capacity)));
  sites.stride = strideFor(capacity);
  return sites;
}

/** It tells how many sites there are so far. */
export function addSites(triangles: usize, from: u32, to: u32): u32 {
  for (let i = from; i < to; i++) coverTriangle(triangles + usize(i) * TRIANGLE_BYTES, true);
  sites.pad();
  return sites.count;
}

/** Counts the sites on a triangle's edges, and on rows parallel to the longest. With `adds` it adds them too. */
function coverTriangle(triangle: usize, adds: bool): f64 {
  let a = corner(triangle, 0);
  let b = corner(triangle, 1);
  let c = corner(triangle, 2);
  for (let turn = 0; turn < 2; turn++) {
    if (squaredLength(sub(a, b)) >= max(squaredLength(sub(b, c)), squaredLength(sub(c, a)))) break;
    const first = a;
    a = b;
    b = c;
    c = first;
  }
  const step = stepOn(a, b, c);
  const base = length(sub(b, a));
  const foot = between(a, b, 0.5 + (squaredLength(sub(a, c)) - squaredLength(sub(b, c))) / (2 * base * base));
  const rows = ceil(length(sub(c, foot)) / step);
  const inRow = ceil(base / step);
  const onSecond = ceil(length(sub(c, b)) / step);
  const onThird = ceil(length(sub(a, c)) / step);
  if (adds) {
    addAlong(a, b, inRow);
    addAlong(b, c, onSecond);
    addAlong(c, a, onThird);
    for (let row: f32 = 1; row < rows; row++) {
      const share = row / rows;
      addAlong(between(a, c, share), between(b, c, share), ceil((base * (1 - share)) / step));
    }
  }
  // The rows get shorter, to half the base on average, and each is rounded up.
  return f64(inRow) + onSecond + onThird + max<f64>(0, rows - 1) * (inRow / 2 + 2);
}

/** Adds the start of each of a line's equal steps. */
function addAlong(from: v128, to: v128, steps: f32): void {
  for (let i: f32 = 0; i < steps; i++) {
    const site = between(from, to, i / steps);
    const cube = i32x4.trunc_sat_f32x4_s(f32x4.nearest(scale(site, 1 / MERGE_DISTANCE)));
    const hashes = i32x4.mul(cube, i32x4(0x2545f491, 0x61c88647, 0x4b1d35a7, 0));
    const hash = i32x4.extract_lane(hashes, 0) + i32x4.extract_lane(hashes, 1) + i32x4.extract_lane(hashes, 2);
    const slot = recent + (hash >>> (32 - RECENT_BITS)) * 16;
    if (squaredLength(sub(site, v128.load(slot))) < MERGE_DISTANCE * MERGE_DISTANCE) continue;
    v128.store(slot, site);
    const x = sites.first + sites.count++ * 4;
    store<f32>(x, xOf(site));
    store<f32>(x + sites.stride, yOf(site));
    store<f32>(x + 2 * sites.stride, zOf(site));
  }
}

function between(from: v128, to: v128, share: f32): v128 {
  return add(from, scale(sub(to, from), share));
}
