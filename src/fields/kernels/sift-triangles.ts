// Unsigned distances of any reach, on any grid. Each part of the tile keeps only those of its parent's triangles that may be
// the nearest somewhere in it. A block is left with a few, and measures them.
//
// A part's rival is the triangle that is nearest to its middle. Another is dropped if its tangent is nowhere in the part
// under the rival's distance. That distance is convex and a tangent is linear, so it is enough to ask at the eight corners.
import { allocate } from './memory';
import { halvePart, hasParts, middle, MOST_HALVINGS, onlyBlock, startParts, takePart, toX, toY, toZ } from './parts';
import { findTangents, TANGENTS_BYTES } from './tangents';
import { band, BLOCK_BYTES, blocks, marks, stepX, stepY, stepZ, triangleCount, triangles } from './tile';
import { ACROSS, acrossAt, ALONG, alongAt, changeOf, setLanes, squaredDistances, takeTriangle } from './triangle';
import { add, length, lower, mul, RAMP, scale, sub, TRIANGLE_BYTES, upper, weigh } from './vector';

/** The rival's distances at the corners of the part in hand, x fastest. */
const CORNERS = memory.data(32, 16);
const STEPS = memory.data<f32>([0, 1, 2, 3]);

/** The list of all triangles. A list is its length and then their addresses, and each part's follows its parent's. */
let all: usize = 0;
/** Those of the part in hand, for each item of its parent. */
let tangents: usize = 0;
let work = 0;

export function setTriangleSifting(): void {
  tangents = allocate(usize(triangleCount + 4) * (TANGENTS_BYTES / 4));
  all = allocate(usize(triangleCount + 5) * 4 * (MOST_HALVINGS + 2));
  store<u32>(all, triangleCount);
  for (let i = 0; i < triangleCount; i++) store<u32>(all + usize(i) * 4, triangles + usize(i) * TRIANGLE_BYTES, 4);
}

/** Measures the tile until about `limit` vectors are done. It starts when it is given 0, and gives −1 at the end. */
export function siftTriangles(next: i32, limit: i32): i32 {
  if (next == 0) startParts(all);
  for (work = 0; hasParts() && work < limit;) {
    const list = takePart();
    siftPart(list + 4, load<u32>(list));
  }
  return hasParts() ? 1 : -1;
}

function siftPart(items: usize, count: u32): void {
  work += 4 * count + 32;
  const place = findRival(items, count);
  const radius = length(add(f32x4.abs(toX), add(f32x4.abs(toY), f32x4.abs(toZ))));
  if (count == 0 || load<f32>(tangentOf(place)) - radius >= band) return;
  const rival = load<u32>(items + place * 4);
  const block = onlyBlock();
  takeTriangle(rival);
  if (block >= 0) measureRows(block, 0xffff);
  if (count > 1) measureCorners();

  const kept = items + (count + 4) * 4;
  let end = kept + 4;
  for (let i: u32 = 0; i < count && count > 1; i += 4) {
    for (let lanes = inline.always(mayBeNearer(tangentOf(i))); lanes != 0; lanes &= lanes - 1) {
      const at = i + ctz(lanes);
      if (at == place || at >= count) continue;
      store<u32>(end, load<u32>(items + at * 4));
      if (block >= 0) measureIfNearer(block, load<u32>(end), tangentOf(at));
      end += 4;
    }
  }
  // The rival comes last, and fills the last vector.
  v128.store(end, i32x4.splat(rival));
  store<u32>(kept, u32(end - kept) / 4);
  if (block < 0) halvePart(kept);
}

function tangentOf(place: u32): usize {
  return tangents + usize(place >> 2) * TANGENTS_BYTES + (place & 3) * 4;
}

/** Finds the tangents of a list, and gives the place of the lowest. */
function findRival(list: usize, count: u32): u32 {
  let least = f32.POSITIVE_INFINITY;
  let place: u32 = 0;
  for (let i: u32 = 0; i < count; i += 4) {
    inline.always(findTangents(list + i * 4, middle, tangentOf(i)));
    const lanes = i32x4.bitmask(f32x4.lt(v128.load(tangentOf(i)), f32x4.splat(least)));
    for (let at = i; lanes != 0 && at < min(i + 4, count); at++)
      if (load<f32>(tangentOf(at)) < least) least = load<f32>(tangentOf((place = at)));
  }
  return place;
}

function measureCorners(): void {
  setLanes(toX, f32x4(-1, 1, -1, 1), toY, f32x4(-1, -1, 1, 1));
  v128.store(CORNERS, f32x4.sqrt(squaredDistances(alongAt(sub(middle, toZ)), acrossAt(sub(middle, toZ)))));
  v128.store(CORNERS, f32x4.sqrt(squaredDistances(alongAt(add(middle, toZ)), acrossAt(add(middle, toZ)))), 16);
}

/** A bit for each of four tangents that may be nearer than the rival and the band. */
function mayBeNearer(four: usize): i32 {
  const x = weigh(toX, v128.load(four, 16), v128.load(four, 32), v128.load(four, 48));
  const y = weigh(toY, v128.load(four, 16), v128.load(four, 32), v128.load(four, 48));
  const z = weigh(toZ, v128.load(four, 16), v128.load(four, 32), v128.load(four, 48));
  const nearest = sub(v128.load(four), add(f32x4.abs(x), add(f32x4.abs(y), f32x4.abs(z))));
  const highest = upper(highestOver(CORNERS, x, y), sub(highestOver(CORNERS + 16, x, y), add(z, z)));
  return i32x4.bitmask(v128.and(f32x4.lt(sub(v128.load(four), z), highest), f32x4.lt(nearest, f32x4.splat(band))));
}

/** The most by which the distances at four corners exceed tangents that are 0 between them, and rise by `x` and `y` to the last. */
function highestOver(corners: usize, x: v128, y: v128): v128 {
  const front = upper(add(v128.load32_splat(corners), x), sub(v128.load32_splat(corners, 4), x));
  const back = upper(add(v128.load32_splat(corners, 8), x), sub(v128.load32_splat(corners, 12), x));
  return upper(add(front, y), sub(back, y));
}

/** Measures a triangle in those rows of a block in which its tangent is somewhere under the distances so far. */
function measureIfNearer(block: i32, triangle: usize, tangent: usize): void {
  const x = v128.load32_splat(tangent, 16);
  const y = v128.load32_splat(tangent, 32);
  const z = v128.load32_splat(tangent, 48);
  const perRow = weigh(stepY, x, y, z);
  const perSlice = sub(weigh(stepZ, x, y, z), scale(perRow, 4));
  let heights = add(v128.load32_splat(tangent), mul(RAMP, weigh(stepX, x, y, z)));
  heights = sub(heights, weigh(add(toX, add(toY, toZ)), x, y, z));
  let rows = 0;
  for (let row = 0, at = blocks + usize(block) * BLOCK_BYTES; row < 16; row++, at += 16) {
    rows |= i32(v128.any_true(f32x4.lt(mul(heights, f32x4.abs(heights)), v128.load(at)))) << row;
    heights = add(heights, (row & 3) == 3 ? add(perRow, perSlice) : perRow);
  }
  if (rows == 0) return;
  takeTriangle(triangle);
  measureRows(block, rows);
}

/** Lowers some rows of a block to the triangle in hand. */
function measureRows(block: i32, rows: i32): void {
  const first = sub(middle, add(toX, add(toY, toZ)));
  setLanes(stepX, RAMP, stepX, f32x4.splat(0));
  store<u8>(marks + block, 1);
  work += 24;
  const along = alongAt(first);
  const across = acrossAt(first);
  const alongY = changeOf(ALONG, stepY);
  const alongZ = changeOf(ALONG, stepZ);
  const acrossY = changeOf(ACROSS, stepY);
  const acrossZ = changeOf(ACROSS, stepZ);
  for (; rows != 0; rows &= rows - 1) {
    const row = usize(ctz(rows));
    const y = v128.load32_splat(STEPS + (row & 3) * 4);
    const z = v128.load32_splat(STEPS + (row & 12));
    const at = blocks + usize(block) * BLOCK_BYTES + row * 16;
    const rowAlong = add(along, add(mul(y, alongY), mul(z, alongZ)));
    const squared = inline.always(squaredDistances(rowAlong, add(across, add(mul(y, acrossY), mul(z, acrossZ)))));
    v128.store(at, lower(v128.load(at), squared));
  }
}
