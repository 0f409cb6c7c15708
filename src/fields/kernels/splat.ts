// Unsigned distances in a narrow band, with no tree. Each triangle lowers the voxels that lie within the band of it, a
// row at a time and four to a vector. The voxels are those of one tile, which is held in blocks as in ./distance.ts.
import { BLOCK_BYTES, centreOf, voxelEdges } from './distance';
import { allocate } from './memory';
import { ACROSS, ALONG, edgesOf, HALVES, onAxis, squaredDistances, STARTS, takeTriangle } from './triangle';
import { add, corner, lower, mul, scale, sub, TRIANGLE_BYTES, upper, wOf, xOf, yOf, zOf } from './vector';

/** Stand for infinity and for 0 where a product of the two must be a number. */
const HUGE: f32 = 1e12;
const TINY: f32 = 1e-12;

/** For a slice, and each edge and the plane: the least x, the most, and how both change along y. */
const LIMITS = memory.data(48, 16);
/** The first and then the last voxel to measure in each of four rows. */
const RANGES = memory.data(32, 16);

let triangles: usize = 0;
let triangleCount = 0;
let band: f32 = 0;
/** The first and the last slice within the band of each triangle, as two lists of i16. */
let firsts: usize = 0;
let lasts: usize = 0;
/** The tile's squared distances, which are infinite between tiles, and a byte for each block that was touched. */
let blocks: usize = 0;
let marks: usize = 0;
/** The tile's blocks along x and along y, and its lowest and its highest voxel. */
let across = 0;
let down = 0;
let lowest = f32x4(0, 0, 0, 0);
let highest = f32x4(0, 0, 0, 0);
/** Rows and vectors done. */
let work = 0;

/** Takes the triangles, and makes room for tiles of so many blocks. */
export function setSplatting(list: usize, count: i32, reach: f32, mostBlocks: i32): void {
  triangles = list;
  triangleCount = count;
  band = reach;
  firsts = allocate(usize(count + 8) * 2);
  lasts = allocate(usize(count + 8) * 2);
  marks = allocate(mostBlocks);
  blocks = allocate(usize(mostBlocks) * BLOCK_BYTES);
  for (let at = blocks; at < blocks + usize(mostBlocks) * BLOCK_BYTES; at += 16) v128.store(at, f32x4.splat(Infinity));
}

/** Must be called for all triangles before the first tile. */
export function findBandSlices(from: i32, to: i32): void {
  for (let i = from; i < to; i++) {
    const triangle = triangles + usize(i) * TRIANGLE_BYTES;
    store<i16>(firsts + i * 2, i32(min<f32>(32767, max<f32>(-1, zOf(firstVoxel(triangle))))));
    store<i16>(lasts + i * 2, i32(min<f32>(32767, max<f32>(-1, zOf(lastVoxel(triangle))))));
  }
}

function inVoxels(point: v128): v128 {
  return f32x4.div(sub(point, centreOf(f32x4.splat(0))), voxelEdges());
}

function firstVoxel(triangle: usize): v128 {
  const low = lower(corner(triangle, 0), lower(corner(triangle, 1), corner(triangle, 2)));
  return f32x4.ceil(inVoxels(sub(low, f32x4.splat(band))));
}

function lastVoxel(triangle: usize): v128 {
  const high = upper(corner(triangle, 0), upper(corner(triangle, 1), corner(triangle, 2)));
  return f32x4.floor(inVoxels(add(high, f32x4.splat(band))));
}

/** Turns to the tile that is `width` voxels wide, without its upper ends. */
export function startTile(width: i32, y0: i32, y1: i32, z0: i32, z1: i32): void {
  across = (width + 3) >> 2;
  down = (y1 - y0 + 3) >> 2;
  lowest = f32x4(0, f32(y0), f32(z0), 0);
  highest = f32x4(f32(width - 1), f32(y1 - 1), f32(z1 - 1), 0);
}

/** Splats triangles from `next` on, until about `limit` vectors are done. It gives the triangle to go on with. */
export function splatTriangles(next: i32, limit: i32): i32 {
  const bottom = i16x8.splat(i16(zOf(lowest)));
  const top = i16x8.splat(i16(zOf(highest)));
  for (work = 0; next < triangleCount && work < limit;) {
    const reached = v128.and(
      i16x8.le_s(v128.load(firsts + next * 2), top),
      i16x8.ge_s(v128.load(lasts + next * 2), bottom),
    );
    const lanes = i16x8.bitmask(reached);
    next += min(8, ctz(lanes));
    if (lanes != 0 && next < triangleCount) splat(triangles + usize(next++) * TRIANGLE_BYTES);
  }
  return next;
}

function splat(triangle: usize): void {
  const from = upper(firstVoxel(triangle), lowest);
  const to = lower(lastVoxel(triangle), highest);
  work++;
  if (xOf(from) > xOf(to) || yOf(from) > yOf(to)) return;
  takeTriangle(triangle);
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
    splatSlice(
      z,
      band * band - gap * gap,
      least(add(lower(x0, x1), misses)),
      most(sub(upper(x0, x1), misses)),
      least(add(lower(y0, y1), misses)),
      most(sub(upper(y0, y1), misses)),
    );
  }
}

/** Measures the voxels of a slice whose squared distance from a rectangle is under `room`. */
function splatSlice(z: f32, room: f32, left: f32, right: f32, front: f32, back: f32): void {
  if (!(room > 0 && front <= back)) return;
  const origin = centreOf(f32x4(0, 0, z, 0));
  const edgeX = xOf(voxelEdges());
  const edgeY = yOf(voxelEdges());
  const perEdgeX: f32 = 1 / edgeX;
  const firstRow = i32(max(yOf(lowest), ceil((front - sqrt(room) - yOf(origin)) / edgeY)));
  const lastRow = i32(min(yOf(highest), floor((back + sqrt(room) - yOf(origin)) / edgeY)));

  // Places count from the corner a, which keeps them small and so precise.
  const cornerX = xOf(onAxis(STARTS, 0));
  const cornerY = xOf(onAxis(STARTS, 1));
  const toStartX = sub(f32x4.splat(cornerX), onAxis(STARTS, 0));
  const toStartY = sub(f32x4.splat(cornerY), onAxis(STARTS, 1));
  const toStartZ = sub(f32x4.splat(zOf(origin)), onAxis(STARTS, 2));
  const alongX = onAxis(ALONG, 0);
  const acrossX = onAxis(ACROSS, 0);
  const sliceAlong = sub(
    add(add(mul(toStartX, alongX), mul(toStartY, onAxis(ALONG, 1))), mul(toStartZ, onAxis(ALONG, 2))),
    v128.load(HALVES),
  );
  const sliceAcross = add(
    add(mul(toStartX, acrossX), mul(toStartY, onAxis(ACROSS, 1))),
    mul(toStartZ, onAxis(ACROSS, 2)),
  );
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
      const rows = add(f32x4.splat(yOf(origin)), scale(add(f32x4.splat(f32(y)), f32x4(0, 1, 2, 3)), edgeY));
      const gaps = upper(f32x4.splat(0), upper(sub(f32x4.splat(front), rows), sub(rows, f32x4.splat(back))));
      const reach = f32x4.sqrt(upper(f32x4.splat(0), sub(f32x4.splat(room), mul(gaps, gaps))));
      inline.always(
        findRanges(
          sub(rows, f32x4.splat(cornerY)),
          sub(f32x4.splat(left - cornerX), reach),
          add(f32x4.splat(right - cornerX), reach),
          cornerX - xOf(origin),
          perEdgeX,
        ),
      );
    }
    const first = load<i32>(RANGES + lane);
    const last = load<i32>(RANGES + lane, 16);
    work++;
    if (first > last) continue;

    const fromCorner = yOf(origin) + f32(y) * edgeY - cornerY;
    const along = add(sliceAlong, scale(onAxis(ALONG, 1), fromCorner));
    const out = add(sliceAcross, scale(onAxis(ACROSS, 1), fromCorner));
    const row = y - i32(yOf(lowest));
    const firstBlock = ((slice >> 2) * down + (row >> 2)) * across;
    const rowInBlock = blocks + ((slice & 3) * 4 + (row & 3)) * 16;
    let voxels = add(f32x4.splat(f32(first & ~3)), f32x4(0, 1, 2, 3));
    work += (last - first) >> 2;
    for (let block = firstBlock + (first >> 2), end = firstBlock + (last >> 2); block <= end; block++) {
      const x = sub(add(f32x4.splat(xOf(origin)), scale(voxels, edgeX)), f32x4.splat(cornerX));
      const squared = inline.always(
        squaredDistances(
          add(f32x4.splat(wOf(out)), scale(x, wOf(acrossX))),
          add(f32x4.splat(xOf(along)), scale(x, xOf(alongX))),
          add(f32x4.splat(xOf(out)), scale(x, xOf(acrossX))),
          add(f32x4.splat(yOf(along)), scale(x, yOf(alongX))),
          add(f32x4.splat(yOf(out)), scale(x, yOf(acrossX))),
          add(f32x4.splat(zOf(along)), scale(x, zOf(alongX))),
          add(f32x4.splat(zOf(out)), scale(x, zOf(acrossX))),
        ),
      );
      const at = rowInBlock + usize(block) * BLOCK_BYTES;
      v128.store(at, lower(v128.load(at), squared));
      store<u8>(marks + block, 1);
      voxels = add(voxels, f32x4.splat(4));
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

/**
 * Writes the distances of the touched blocks from `distances` on, and x y z of their lowest voxels as u16 from `corners`
 * on. It counts them, and leaves the tile clear.
 */
export function takeBlocks(distances: usize, corners: usize): i32 {
  let count = 0;
  for (let z = i32(zOf(lowest)), block = 0; z <= i32(zOf(highest)); z += 4) {
    for (let y = i32(yOf(lowest)); y <= i32(yOf(highest)); y += 4) {
      for (let x = 0; x < across * 4; x += 4, block++) {
        if (load<u8>(marks + block) == 0) continue;
        store<u8>(marks + block, 0);
        for (
          let at = blocks + usize(block) * BLOCK_BYTES, end = at + BLOCK_BYTES;
          at < end;
          at += 16, distances += 16
        ) {
          v128.store(distances, f32x4.sqrt(v128.load(at)));
          v128.store(at, f32x4.splat(Infinity));
        }
        store<u32>(corners + count * 6, x | (y << 16));
        store<u16>(corners + 6 * count++, z, 4);
      }
    }
  }
  return count;
}

function inverseOf(v: v128): v128 {
  return f32x4.div(f32x4.splat(1), v128.bitselect(f32x4.splat(TINY), v, f32x4.lt(f32x4.abs(v), f32x4.splat(TINY))));
}

/** Of all four lanes. */
function least(v: v128): f32 {
  const pairs = lower(v, f32x4.shuffle(v, v, 1, 0, 3, 2));
  return xOf(lower(pairs, f32x4.shuffle(pairs, pairs, 2, 3, 0, 1)));
}

function most(v: v128): f32 {
  const pairs = upper(v, f32x4.shuffle(v, v, 1, 0, 3, 2));
  return xOf(upper(pairs, f32x4.shuffle(pairs, pairs, 2, 3, 0, 1)));
}
