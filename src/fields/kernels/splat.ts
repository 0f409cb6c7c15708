// Unsigned distances in a narrow band, on a grid with right angles. Each triangle lowers the voxels that lie within the
// band of it, a row at a time.
import { nextInSlices, setSlices } from './slices';
import { band, BLOCK_BYTES, blockOf, blocks, centreOf, firstCentre, highest, lowest, marks } from './tile';
import { stepX, stepY, stepZ, triangles } from './tile';
import { ACROSS, acrossAt, ALONG, alongAt, edgesOf, onAxis, setLanes, squaredDistances } from './triangle';
import { STARTS, takeTriangle } from './triangle';
import { add, corner, least, lower, most, mul, RAMP, scale, sub, TRIANGLE_BYTES, upper, xOf, yOf, zOf } from './vector';

/** Stand for infinity and for 0 where a product of the two must be a number. */
const HUGE: f32 = 1e12;
const TINY: f32 = 1e-12;

/** For a slice, and each edge and the plane: the least x, the most, and how both change along y. */
const LIMITS = memory.data(48, 16);
/** The first and then the last voxel to measure in each of four rows. */
const RANGES = memory.data(32, 16);

/** Rows and vectors done. */
let work = 0;

/** Must be called for all triangles before the first tile. */
export function findBandSlices(from: i32, to: i32): void {
  for (let i = from; i < to; i++) {
    const triangle = triangles + usize(i) * TRIANGLE_BYTES;
    setSlices(i, zOf(firstVoxel(triangle)), zOf(lastVoxel(triangle)));
  }
}

function inVoxels(point: v128): v128 {
  return f32x4.div(sub(point, firstCentre), add(stepX, add(stepY, stepZ)));
}

function firstVoxel(triangle: usize): v128 {
  const low = lower(corner(triangle, 0), lower(corner(triangle, 1), corner(triangle, 2)));
  return f32x4.ceil(inVoxels(sub(low, f32x4.splat(band))));
}

function lastVoxel(triangle: usize): v128 {
  const high = upper(corner(triangle, 0), upper(corner(triangle, 1), corner(triangle, 2)));
  return f32x4.floor(inVoxels(add(high, f32x4.splat(band))));
}

/** Splats triangles from `next` on, until about `limit` vectors are done. It gives the triangle to go on with, or −1. */
export function splatTriangles(next: i32, limit: i32): i32 {
  for (work = 0; work < limit && (next = nextInSlices(next, i32(zOf(lowest)), i32(zOf(highest)))) >= 0; next++)
    splat(triangles + usize(next) * TRIANGLE_BYTES);
  return next;
}

function splat(triangle: usize): void {
  const from = upper(firstVoxel(triangle), lowest);
  const to = lower(lastVoxel(triangle), highest);
  work++;
  if (xOf(from) > xOf(to) || yOf(from) > yOf(to)) return;
  takeTriangle(triangle);
  setLanes(stepX, RAMP, stepX, f32x4.splat(0));
  const startX = onAxis(STARTS, 0);
  const startY = onAxis(STARTS, 1);
  const startZ = onAxis(STARTS, 2);
  const perRise = inverseOf(edgesOf(startZ));
  const bottom = least(startZ);
  const top = most(startZ);
  for (let z = zOf(from); z <= zOf(to); z++) {
    // The box of what the edges have within the band of this slice, from the shares at which they enter and leave it.
    const height = zOf(centreOf(f32x4.splat(z)));
    const one = mul(sub(f32x4.splat(height - band), startZ), perRise);
    const other = mul(sub(f32x4.splat(height + band), startZ), perRise);
    const enters = upper(lower(one, other), f32x4.splat(0));
    const leaves = lower(upper(one, other), f32x4.splat(1));
    const misses = v128.and(f32x4.gt(enters, leaves), f32x4.splat(Infinity));
    const x0 = add(startX, mul(lower(enters, f32x4.splat(1)), edgesOf(startX)));
    const x1 = add(startX, mul(upper(leaves, f32x4.splat(0)), edgesOf(startX)));
    const y0 = add(startY, mul(lower(enters, f32x4.splat(1)), edgesOf(startY)));
    const y1 = add(startY, mul(upper(leaves, f32x4.splat(0)), edgesOf(startY)));
    const gap = max<f32>(0, max(bottom - height, height - top));
    const left = least(add(lower(x0, x1), misses));
    const right = most(sub(upper(x0, x1), misses));
    const front = least(add(lower(y0, y1), misses));
    splatSlice(z, band * band - gap * gap, left, right, front, most(sub(upper(y0, y1), misses)));
  }
}

/** Measures the voxels of a slice whose squared distance from a rectangle is under `room`. */
function splatSlice(z: f32, room: f32, left: f32, right: f32, front: f32, back: f32): void {
  if (!(room > 0 && front <= back)) return;
  const origin = centreOf(f32x4(0, 0, z, 0));
  const edgeX = xOf(stepX);
  const edgeY = yOf(stepY);
  const perEdgeX: f32 = 1 / edgeX;
  const firstRow = i32(max(yOf(lowest), ceil((front - sqrt(room) - yOf(origin)) / edgeY)));
  const lastRow = i32(min(yOf(highest), floor((back + sqrt(room) - yOf(origin)) / edgeY)));

  // Places count from the corner a, which keeps them small and so precise.
  const cornerX = xOf(onAxis(STARTS, 0));
  const cornerY = xOf(onAxis(STARTS, 1));
  const start = f32x4(cornerX, cornerY, zOf(origin), 0);
  const sliceAlong = alongAt(start);
  const sliceAcross = acrossAt(start);
  const alongX = onAxis(ALONG, 0);
  const acrossX = onAxis(ACROSS, 0);
  // The band of the plane, and each edge's inner side with its band, start and end at an x that is linear in y.
  const perAcross = inverseOf(acrossX);
  const one = mul(sub(f32x4.splat(band), sliceAcross), perAcross);
  const other = mul(sub(f32x4(-HUGE, -HUGE, -HUGE, -band), sliceAcross), perAcross);
  v128.store(LIMITS, lower(one, other));
  v128.store(LIMITS, upper(one, other), 16);
  v128.store(LIMITS, f32x4.neg(mul(onAxis(ACROSS, 1), perAcross)), 32);
  const slice = i32(z - zOf(lowest));

  for (let y = firstRow; y <= lastRow; y++) {
    const lane = usize((y - firstRow) & 3) * 4;
    if (lane == 0) {
      const rows = add(f32x4.splat(yOf(origin)), scale(add(f32x4.splat(f32(y)), RAMP), edgeY));
      const gaps = upper(f32x4.splat(0), upper(sub(f32x4.splat(front), rows), sub(rows, f32x4.splat(back))));
      const reach = f32x4.sqrt(upper(f32x4.splat(0), sub(f32x4.splat(room), mul(gaps, gaps))));
      const from = sub(f32x4.splat(left - cornerX), reach);
      const to = add(f32x4.splat(right - cornerX), reach);
      inline.always(findRanges(sub(rows, f32x4.splat(cornerY)), from, to, cornerX - xOf(origin), perEdgeX));
    }
    const first = load<i32>(RANGES + lane);
    const last = load<i32>(RANGES + lane, 16);
    work++;
    if (first > last) continue;

    const fromCorner = yOf(origin) + f32(y) * edgeY - cornerY;
    const along = add(sliceAlong, scale(onAxis(ALONG, 1), fromCorner));
    const out = add(sliceAcross, scale(onAxis(ACROSS, 1), fromCorner));
    const row = y - i32(yOf(lowest));
    const rowInBlock = blocks + ((slice & 3) * 4 + (row & 3)) * 16;
    let x = f32x4.splat(xOf(origin) + f32(first & ~3) * edgeX - cornerX);
    work += (last - first) >> 2;
    for (let block = blockOf(first, row, slice), end = blockOf(last, row, slice); block <= end; block++) {
      const squared = inline.always(squaredDistances(add(along, mul(x, alongX)), add(out, mul(x, acrossX))));
      const at = rowInBlock + usize(block) * BLOCK_BYTES;
      v128.store(at, lower(v128.load(at), squared));
      store<u8>(marks + block, 1);
      x = add(x, f32x4.splat(4 * edgeX));
    }
  }
}

/** Writes `RANGES` for four rows, which reach no farther than `from` and `to`. All three count from the corner a. */
function findRanges(rows: v128, from: v128, to: v128, corner: f32, perEdge: f32): void {
  for (let limit = LIMITS; limit < LIMITS + 16; limit += 4) {
    const shift = mul(rows, v128.load32_splat(limit, 32));
    from = upper(from, add(v128.load32_splat(limit), shift));
    to = lower(to, add(v128.load32_splat(limit, 16), shift));
  }
  const firsts = upper(f32x4.splat(0), f32x4.ceil(scale(add(from, f32x4.splat(corner)), perEdge)));
  const lasts = lower(f32x4.splat(xOf(highest)), f32x4.floor(scale(add(to, f32x4.splat(corner)), perEdge)));
  v128.store(RANGES, i32x4.trunc_sat_f32x4_s(firsts));
  v128.store(RANGES, i32x4.trunc_sat_f32x4_s(lasts), 16);
}

function inverseOf(v: v128): v128 {
  return f32x4.div(f32x4.splat(1), v128.bitselect(f32x4.splat(TINY), v, f32x4.lt(f32x4.abs(v), f32x4.splat(TINY))));
}
