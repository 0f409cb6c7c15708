// The exact integral of the winding number over each cell, as font rasterizers find a pixel's coverage. A piece of a
// triangle casts its shadow on its cell and all above it, less the volume that lies under it within its own cell.
// Coordinates are float64, in voxels from the grid's lowest corner.
import { splitCorners } from '../../geometry/split';
import { allocate } from './memory';
import { nextInSlices, setSlices, voxelOf } from './slices';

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
/** A byte for each triangle: 1 if it counts, 0 if it only touches cells, and −1 if it is left out. */
let weights: usize = 0;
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
export function setSweep(vertices: usize, corners: usize, counts: usize, width: i32, rows: i32): usize {
  points = vertices;
  indices = corners;
  weights = counts;
  nx = width;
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
    const isLeftOut = load<i8>(weights + triangle) < 0;
    setSlices(triangle, isLeftOut ? Infinity : min(a, min(b, c)), max(a, max(b, c)));
  }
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

/** Adds triangles from `next` on, until about `cellLimit` pieces are done. It gives the triangle to go on with, or −1. */
export function coverRows(next: i32, cellLimit: i32): i32 {
  for (work = 0; work < cellLimit && (next = nextInSlices(next, slice, slice)) >= 0; next++) addTriangle(next);
  return next;
}

// A polygon is the number of its coordinates, and from 8 bytes on x, y and z of each corner. Cut to a cell, a triangle has
// nine corners at most. The rest is room for what rounding may add.
const CORNER_BYTES: usize = 24;
const POLYGON_BYTES: usize = 8 + 24 * CORNER_BYTES;
/** For each axis: the part in hand, and two polygons that take turns holding the rest. Then the whole triangle. */
const POLYGONS = memory.data(i32(POLYGON_BYTES) * 10, 16);

function polygonFor(axis: usize, index: usize): usize {
  return POLYGONS + (axis * 3 + index) * POLYGON_BYTES;
}

function endOf(polygon: usize): usize {
  return polygon + 8 + usize(load<u32>(polygon)) * 8;
}

function addTriangle(triangle: i32): void {
  const polygon = polygonFor(3, 0);
  store<u32>(polygon, 9);
  for (let corner = 0, at = polygon + 8; corner < 3; corner++, at += CORNER_BYTES) {
    v128.store(at, v128.load(vertexOf(triangle, corner)));
    store<f64>(at, load<f64>(vertexOf(triangle, corner), 16), 16);
  }
  weight = load<i8>(weights + triangle);
  work++;
  cutAlong(polygon, 2, slice, slice + 1, 0);
}

/** Cuts a polygon into the slices or the rows from `from` up to `to`, or along x into the cells of row `y`. */
function cutAlong(polygon: usize, axis: usize, from: i32, to: i32, y: i32): void {
  let low = f64x2.splat(Infinity);
  for (let at = polygon + 8 + axis * 8, end = endOf(polygon); at < end; at += CORNER_BYTES)
    low = f64x2.pmin(low, f64x2(load<f64>(at), -load<f64>(at)));
  const first = voxelOf(f64x2.extract_lane(low, 0));
  const last = voxelOf(-f64x2.extract_lane(low, 1));
  for (let voxel = max(first, from - 1); voxel <= last && voxel < to && load<u32>(polygon) >= 9; voxel++) {
    let part = polygon;
    if (voxel < last) {
      const rest = polygonFor(axis, 1 + (voxel & 1));
      split(polygon, axis, voxel + 1, (part = polygonFor(axis, 0)), rest);
      polygon = rest;
    }
    if (voxel < from || load<u32>(part) < 9) continue;
    if (axis == 2) cutAlong(part, 1, firstRow, rowsEnd, 0);
    else if (axis == 1) cutAlong(part, 0, 0, nx, voxel);
    else addPiece(part, y * nx + voxel);
  }
}

function split(polygon: usize, axis: usize, level: f64, below: usize, above: usize): void {
  const length = load<i32>(polygon);
  const x = f64(axis == 0);
  const y = f64(axis == 1);
  const lengths = splitCorners(numbersOf(polygon), length, x, y, 1 - x - y, level, numbersOf(below), numbersOf(above));
  store<u32>(below, lengths & 0xffff);
  store<u32>(above, lengths >> 16);
}

function numbersOf(polygon: usize): StaticArray<f64> {
  return changetype<StaticArray<f64>>(polygon + 8);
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
