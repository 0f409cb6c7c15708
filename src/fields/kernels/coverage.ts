// The exact integral of the winding number over each cell, as font rasterizers find a pixel's coverage. A piece of a
// triangle casts its shadow on its cell and all above it, less the volume that lies under it within its own cell.
// Coordinates are float64, in voxels from the grid's lowest corner.
import { allocate } from './memory';

/** What the triangles in one cell add up to. Those that face down count as positive, since the solid begins there. */
@unmanaged
class CellSums {
  column: f64;
  shadow: f64;
  under: f64;
}

/** x, y and z for each vertex. */
let points: usize = 0;
let indices: usize = 0;
/** The first and the last slice of each triangle, as two lists of i16. */
let firsts: usize = 0;
let lasts: usize = 0;
let triangleCount = 0;
/** The triangles from this one on only touch cells, and add nothing to them. */
let counted = 0;
let nx = 0;
/** For each column of the rows in hand, the address of its `CellSums`, or 0. */
let slots: usize = 0;
let cells: usize = 0;
let cellsEnd: usize = 0;
let firstRow = 0;
let rowsEnd = 0;
let slice = 0;
let weight: f64 = 0;
let work = 0;

/** Takes the mesh, and makes room for `rows` rows of `width` cells. It gives the address of their `CellSums`. */
export function setSweep(vertices: usize, corners: usize, count: i32, adding: i32, width: i32, rows: i32): usize {
  points = vertices;
  indices = corners;
  triangleCount = count;
  counted = adding;
  nx = width;
  firsts = allocate(usize(count + 8) * 2);
  lasts = allocate(usize(count + 8) * 2);
  slots = allocate(usize(width * rows) * 4);
  return (cellsEnd = cells = allocate(usize(width * rows) * offsetof<CellSums>()));
}

function vertexOf(triangle: i32, corner: i32): usize {
  return points + usize(load<u32>(indices + usize(triangle * 3 + corner) * 4)) * CORNER_BYTES;
}

/** Must be called for all triangles before the first slice. */
export function findSlices(from: i32, to: i32): void {
  for (let triangle = from; triangle < to; triangle++) {
    const a = load<f64>(vertexOf(triangle, 0), 16);
    const b = load<f64>(vertexOf(triangle, 1), 16);
    const c = load<f64>(vertexOf(triangle, 2), 16);
    store<i16>(firsts + triangle * 2, voxelOf(min(a, min(b, c))));
    store<i16>(lasts + triangle * 2, voxelOf(max(a, max(b, c))));
  }
}

/** All that lies before the grid is voxel −1, and all far past it one voxel too. */
function voxelOf(coordinate: f64): i32 {
  return coordinate < 0 ? -1 : coordinate < 32767 ? i32(coordinate) : 32767;
}

/** Forgets the last sums, and turns to some rows of slice `z`. */
export function startRows(z: i32, from: i32, to: i32): void {
  for (; cellsEnd > cells; cellsEnd -= offsetof<CellSums>()) {
    store<u32>(slotOf(i32(changetype<CellSums>(cellsEnd - offsetof<CellSums>()).column)), 0);
  }
  slice = z;
  firstRow = from;
  rowsEnd = to;
}

function slotOf(column: i32): usize {
  return slots + usize(column - firstRow * nx) * 4;
}

/** How many cells of these rows have been touched. */
export function touchedCells(): i32 {
  return i32((cellsEnd - cells) / offsetof<CellSums>());
}

/** Adds triangles from `next` on, until about `cellLimit` pieces are done. It gives the triangle to go on with. */
export function coverRows(next: i32, cellLimit: i32): i32 {
  const z = i16x8.splat(i16(slice));
  for (work = 0; next < triangleCount && work < cellLimit;) {
    const reached = v128.and(i16x8.le_s(v128.load(firsts + next * 2), z), i16x8.ge_s(v128.load(lasts + next * 2), z));
    const lanes = i16x8.bitmask(reached);
    if (lanes == 0) {
      next += 8;
      continue;
    }
    next += ctz(lanes);
    if (next < triangleCount) addTriangle(next++);
  }
  return next;
}

// A polygon is the number of its corners, and from 8 bytes on x, y and z of each. Cut to a cell, a triangle has nine
// corners at most. The rest is room for what rounding may add.
const CORNER_BYTES: usize = 24;
const POLYGON_BYTES: usize = 8 + 24 * CORNER_BYTES;
/** For each axis: the part in hand, and two polygons that take turns holding the rest. Then the whole triangle. */
const POLYGONS = memory.data(i32(POLYGON_BYTES) * 10, 16);

function polygonFor(axis: usize, index: usize): usize {
  return POLYGONS + (axis * 3 + index) * POLYGON_BYTES;
}

function endOf(polygon: usize): usize {
  return polygon + 8 + usize(load<u32>(polygon)) * CORNER_BYTES;
}

function copyCorner(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  store<f64>(to, load<f64>(from, 16), 16);
}

function addTriangle(triangle: i32): void {
  let polygon = polygonFor(3, 0);
  store<u32>(polygon, 3);
  copyCorner(polygon + 8, vertexOf(triangle, 0));
  copyCorner(polygon + 8 + CORNER_BYTES, vertexOf(triangle, 1));
  copyCorner(polygon + 8 + 2 * CORNER_BYTES, vertexOf(triangle, 2));
  weight = triangle < counted ? 1 : 0;
  work++;
  if (load<i16>(firsts + triangle * 2) < slice) {
    split(polygon, 2, slice, polygonFor(2, 0), polygonFor(2, 1));
    polygon = polygonFor(2, 1);
  }
  if (load<i16>(lasts + triangle * 2) > slice) {
    split(polygon, 2, slice + 1, polygonFor(2, 0), polygonFor(2, 2));
    polygon = polygonFor(2, 0);
  }
  cutAlong(polygon, 1, firstRow, rowsEnd, 0);
}

/** Cuts a polygon into the rows from `from` to `to`, or along x into the cells of row `y`. */
function cutAlong(polygon: usize, axis: usize, from: i32, to: i32, y: i32): void {
  if (load<u32>(polygon) < 3) return;
  let low = v128.load(polygon, 8);
  let high = low;
  for (let corner = polygon + 8 + CORNER_BYTES, end = endOf(polygon); corner < end; corner += CORNER_BYTES) {
    low = f64x2.pmin(low, v128.load(corner));
    high = f64x2.pmax(high, v128.load(corner));
  }
  const first = voxelOf(axis ? f64x2.extract_lane(low, 1) : f64x2.extract_lane(low, 0));
  const last = voxelOf(axis ? f64x2.extract_lane(high, 1) : f64x2.extract_lane(high, 0));
  for (let voxel = max(first, from - 1); voxel <= last && voxel < to; voxel++) {
    let part = polygon;
    if (voxel < last) {
      const rest = polygonFor(axis, 1 + (voxel & 1));
      part = polygonFor(axis, 0);
      split(polygon, axis, voxel + 1, part, rest);
      polygon = rest;
    }
    if (voxel < from) continue;
    if (axis) cutAlong(part, 0, 0, nx, voxel);
    else if (load<u32>(part) >= 3) addPiece(part, y * nx + voxel);
  }
}

/**
 * Cuts a polygon at `plane` on one axis. What lies in the plane goes above it. Every corner and cut is written, and then
 * counted or not, which is faster than branches that cannot be predicted.
 */
function split(polygon: usize, axis: usize, plane: f64, below: usize, above: usize): void {
  const end = endOf(polygon);
  let lower = below + 8;
  let upper = above + 8;
  for (let p = end - CORNER_BYTES, q = polygon + 8; q < end; p = q, q += CORNER_BYTES) {
    const fromHeight = load<f64>(p + axis * 8) - plane;
    const toHeight = load<f64>(q + axis * 8) - plane;
    const isBelow = toHeight < 0;
    const wasBelow = fromHeight < 0;
    const crosses = usize(isBelow != wasBelow);
    const share = toHeight / (toHeight - fromHeight);
    const xy = f64x2.add(v128.load(q), f64x2.mul(f64x2.splat(share), f64x2.sub(v128.load(p), v128.load(q))));
    const z = load<f64>(q, 16) + share * (load<f64>(p, 16) - load<f64>(q, 16));
    v128.store(lower, xy);
    v128.store(upper, xy);
    store<f64>(lower, z, 16);
    store<f64>(upper, z, 16);
    lower += crosses * CORNER_BYTES;
    upper += crosses * CORNER_BYTES;
    copyCorner(lower, q);
    copyCorner(upper, q);
    lower += usize(isBelow) * CORNER_BYTES;
    upper += usize(!isBelow) * CORNER_BYTES;
  }
  store<u32>(below, u32((lower - below - 8) / CORNER_BYTES));
  store<u32>(above, u32((upper - above - 8) / CORNER_BYTES));
}

function addPiece(polygon: usize, column: i32): void {
  const a = polygon + 8;
  let area: f64 = 0;
  let volume: f64 = 0;
  for (let b = a + CORNER_BYTES, c = b + CORNER_BYTES, end = endOf(polygon); c < end; b = c, c += CORNER_BYTES) {
    const doubled =
      (load<f64>(b) - load<f64>(a)) * (load<f64>(c, 8) - load<f64>(a, 8)) -
      (load<f64>(c) - load<f64>(a)) * (load<f64>(b, 8) - load<f64>(a, 8));
    area += doubled;
    volume += doubled * (load<f64>(a, 16) + load<f64>(b, 16) + load<f64>(c, 16) - f64(3 * slice));
  }
  let address = usize(load<u32>(slotOf(column)));
  if (address == 0) {
    store<u32>(slotOf(column), u32((address = cellsEnd)));
    cellsEnd += offsetof<CellSums>();
    v128.store(address, f64x2(column, 0));
    store<f64>(address, 0, 16);
  }
  const sums = changetype<CellSums>(address);
  sums.shadow -= weight * area * 0.5;
  sums.under -= weight * volume * (1.0 / 6);
  work++;
}
