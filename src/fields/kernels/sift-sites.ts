// The distance from each voxel to its nearest site, on a grid with right angles. As in ./sift-triangles.ts, each part of the
// tile keeps only those of its parent's that may be the nearest somewhere in it, but here that takes a tenth of the time.
import { allocate } from './memory';
import { halvePart, hasParts, middle, onlyBlock, startParts, takePart, toX, toY, toZ } from './parts';
import { Sites, strideFor } from './sites';
import { BLOCK_BYTES, blocks, marks, stepX, stepY, stepZ } from './tile';
import { add, dot3, least, lower, mul, RAMP, scale, sub, xOf, yOf, zOf } from './vector';

/** For each set of four lanes, the swizzle that moves those to the front. */
const PACKINGS = memory.data(256, 16);
for (let lanes = 0; lanes < 16; lanes++) {
  for (let left = lanes, at = PACKINGS + lanes * 16; left != 0; left &= left - 1, at += 4) {
    store<u32>(at, 0x03020100 + ctz(left) * 0x04040404);
  }
}

/** A part takes its parent's list unless its own is under this share of it, which bounds the stack of lists. */
const SHRINKAGE: f32 = 0.75;

let all = changetype<Sites>(0);
/** The lists of the part in hand and of all that hold it, one after another. */
let stack: usize = 0;

export function setSiteSifting(sites: Sites): void {
  all = sites;
  stack = allocate(3 * strideFor(u32(f32(sites.count) / (1 - SHRINKAGE)) + 2048));
}

/** Measures the tile until about `limit` vectors are done. It starts when it is given 0, and gives −1 at the end. */
export function siftSites(next: i32, limit: i32): i32 {
  if (next == 0) startParts(changetype<usize>(all));
  for (let work = 0; hasParts() && work < limit;) {
    const given = changetype<Sites>(takePart());
    const kept = changetype<Sites>(given == all ? stack : given.end);
    const half = add(toX, add(toY, toZ));
    const block = onlyBlock();
    work += given.count / 2 + 32;
    kept.stride = strideFor(given.count);
    sift(given, kept, middle, half, nearestTo(given, middle));
    if (block < 0) halvePart(changetype<usize>(f32(kept.count) < SHRINKAGE * f32(given.count) ? kept : given));
    else for (let slice = 0; slice < 4; slice++) measureSlice(kept, sub(middle, half), block, slice);
  }
  return hasParts() ? 1 : -1;
}

function nearestTo(sites: Sites, point: v128): v128 {
  const stride = sites.stride;
  const first = sites.first;
  const pointX = f32x4.splat(xOf(point));
  const pointY = f32x4.splat(yOf(point));
  const pointZ = f32x4.splat(zOf(point));
  let best = f32x4.splat(Infinity);
  let indices = i32x4.splat(0);
  for (let i: u32 = 0, count = sites.count; i < count; i += 4) {
    const at = first + i * 4;
    const x = sub(v128.load(at), pointX);
    const y = sub(v128.load(at + stride), pointY);
    const z = sub(v128.load(at + 2 * stride), pointZ);
    const squared = dot3(x, y, z, x, y, z);
    indices = i32x4.max_s(indices, v128.and(f32x4.lt(squared, best), i32x4.splat(i)));
    best = lower(best, squared);
  }
  // Each lane has the least that it has seen, and the index at which that vector started.
  const found = v128.and(f32x4.eq(best, f32x4.splat(least(best))), i32x4.add(indices, i32x4(0, 1, 2, 3)));
  const ofPairs = i32x4.max_s(found, i32x4.shuffle(found, found, 1, 0, 3, 2));
  return sites.at(max(i32x4.extract_lane(ofPairs, 0), i32x4.extract_lane(ofPairs, 2)));
}

/**
 * Keeps the sites that are as near as `rival` somewhere in a box. The difference of two squared distances is linear, so
 * it is least at a corner.
 */
function sift(given: Sites, kept: Sites, centre: v128, half: v128, rival: v128): void {
  const stride = given.stride;
  const first = given.first;
  const keptStride = kept.stride;
  const keptFirst = kept.first;
  // With u = site − rival, the difference at that corner is the sum over the axes of u (u + toRival) − |u| side.
  const toRival = scale(sub(rival, centre), 2);
  const sides = scale(half, 2);
  const rivalX = f32x4.splat(xOf(rival));
  const rivalY = f32x4.splat(yOf(rival));
  const rivalZ = f32x4.splat(zOf(rival));
  const toRivalX = f32x4.splat(xOf(toRival));
  const toRivalY = f32x4.splat(yOf(toRival));
  const toRivalZ = f32x4.splat(zOf(toRival));
  const sideX = f32x4.splat(xOf(sides));
  const sideY = f32x4.splat(yOf(sides));
  const sideZ = f32x4.splat(zOf(sides));
  let to = keptFirst;
  for (let at = first, end = first + given.count * 4; at < end; at += 16) {
    const x = v128.load(at);
    const y = v128.load(at + stride);
    const z = v128.load(at + 2 * stride);
    const onX = inline.always(onAxis(sub(x, rivalX), toRivalX, sideX));
    const onY = inline.always(onAxis(sub(y, rivalY), toRivalY, sideY));
    const onZ = inline.always(onAxis(sub(z, rivalZ), toRivalZ, sideZ));
    const lanes = i32x4.bitmask(f32x4.le(add(add(onX, onY), onZ), f32x4.splat(0)));
    const packing = v128.load(PACKINGS + lanes * 16);
    v128.store(to, i8x16.swizzle(x, packing));
    v128.store(to + keptStride, i8x16.swizzle(y, packing));
    v128.store(to + 2 * keptStride, i8x16.swizzle(z, packing));
    to += popcnt(lanes) * 4;
  }
  kept.count = u32((to - keptFirst) / 4);
  kept.pad();
}

function onAxis(u: v128, toRival: v128, side: v128): v128 {
  return sub(mul(u, add(u, toRival)), mul(f32x4.abs(u), side));
}

/** `first` is the centre of the block's first voxel. */
function measureSlice(sites: Sites, first: v128, block: i32, slice: i32): void {
  const centresX = add(f32x4.splat(xOf(first)), scale(RAMP, xOf(stepX)));
  const centresY = add(f32x4.splat(yOf(first)), scale(RAMP, yOf(stepY)));
  const centreZ = f32x4.splat(zOf(first) + f32(slice) * zOf(stepZ));
  const stride = sites.stride;
  const rows = blocks + usize(4 * block + slice) * (BLOCK_BYTES / 4);
  let row0 = v128.load(rows);
  let row1 = v128.load(rows, 16);
  let row2 = v128.load(rows, 32);
  let row3 = v128.load(rows, 48);
  for (let at = sites.first, end = at + sites.count * 4; at < end; at += 4) {
    const inRow = add(inline.always(squaredFrom(centresX, at)), inline.always(squaredFrom(centreZ, at + 2 * stride)));
    const y = inline.always(squaredFrom(centresY, at + stride));
    row0 = lower(row0, add(inRow, f32x4.shuffle(y, y, 0, 0, 0, 0)));
    row1 = lower(row1, add(inRow, f32x4.shuffle(y, y, 1, 1, 1, 1)));
    row2 = lower(row2, add(inRow, f32x4.shuffle(y, y, 2, 2, 2, 2)));
    row3 = lower(row3, add(inRow, f32x4.shuffle(y, y, 3, 3, 3, 3)));
  }
  v128.store(rows, row0);
  v128.store(rows, row1, 16);
  v128.store(rows, row2, 32);
  v128.store(rows, row3, 48);
  store<u8>(marks + block, 1);
}

function squaredFrom(centres: v128, coordinate: usize): v128 {
  const gaps = sub(centres, v128.load32_splat(coordinate));
  return mul(gaps, gaps);
}
