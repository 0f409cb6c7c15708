// One round of the search for triangles that edits have made to cross others, which undoes those edits. The suspects are
// the triangles that are new since the last round. Space is halved again and again, cells without a suspect are dropped,
// and within each small cell all boxes are compared.
import { isLive, isUnchecked, madeBy, undo } from './edits';
import { clearance } from './frame';
import { List } from './list';
import { Vertex, vertexAt } from './surface';
import { trianglesMeet } from './triangles-meet';

/** Halving a cell with no more members than this takes longer than comparing them. */
const FEW = 48;
/** So does halving one whose halves would together have this many times its members, since they are long. */
const MOST_COPIES = 1.6;
/** Testing two triangles takes about as long as comparing this many boxes. */
const TEST_WORK = 32;

/** x y z of its lowest corner and of its highest. The fourth lanes are 0. */
@unmanaged
class Box {
  low: v128 = f32x4.splat(0);
  high: v128 = f32x4.splat(0);
}

/** It holds the points from `low` up to, but not at, `high`. */
@unmanaged
class Cell extends Box {
  /** Its part of `members`, where the suspects come first. */
  start: i32 = 0;
  suspectsEnd: i32 = 0;
  end: i32 = 0;
  /** The next suspect to compare, or −1 if it may still be halved. */
  next: i32 = 0;
}

/** The triangles that edits have made or retired, or that those could meet. */
export const nearby = new List<i32>();
/** The box of each of `nearby`. */
const boxes = new List<Box>();
/** Places in `nearby`, for each cell of the stack. */
const members = new List<i32>();
const others = new List<i32>();
const cells = new List<Cell>();
export let undoneCount = 0;

export function startRound(): void {
  boxes.length = members.length = others.length = cells.length = undoneCount = 0;
  boxes.extend(nearby.length);
}

/** For some of `nearby`. Each box grows by half the clearance, and rounding keeps those that overlap overlapping. */
export function boxTriangles(from: i32, to: i32): void {
  for (let i = from; i < to; i++) {
    const triangle = nearby[i];
    if (!isLive(triangle)) continue;
    (isUnchecked[triangle] ? members : others).push(i);
    isUnchecked[triangle] = false;
    const a = vertexAt(3 * triangle);
    const b = vertexAt(3 * triangle + 1);
    const c = vertexAt(3 * triangle + 2);
    const gap = clearance / 2;
    boxes[i].low = f32x4.pmin(f32x4.pmin(moved(a, -gap), moved(b, -gap)), moved(c, -gap));
    boxes[i].high = f32x4.pmax(f32x4.pmax(moved(a, gap), moved(b, gap)), moved(c, gap));
  }
}

function moved(vertex: Vertex, by: f64): v128 {
  return f32x4(f32(vertex.x + by), f32(vertex.y + by), f32(vertex.z + by), 0);
}

export function startSearch(): void {
  const suspects = members.length;
  for (let i = 0; i < others.length; i++) members.push(others[i]);
  pushCell(f32x4.splat(-Infinity), f32x4.splat(Infinity), 0, suspects);
}

/** Its members are the last ones. */
function pushCell(low: v128, high: v128, start: i32, suspectsEnd: i32): void {
  if (suspectsEnd == start) return;
  const cell = cells.add();
  cell.low = low;
  cell.high = high;
  cell.start = cell.next = start;
  cell.suspectsEnd = suspectsEnd;
  cell.end = members.length;
  if (cell.end - start > FEW) cell.next = -1;
}

/** Goes on for about as long as comparing `work` boxes takes, and tells whether there is more to do. */
export function search(work: i32): bool {
  while (cells.length > 0 && work > 0) {
    const cell = cells[cells.length - 1];
    if (cell.next < 0) {
      work -= 4 * (cell.end - cell.start);
      halve(cell);
    } else if (cell.next < cell.suspectsEnd) work -= compare(cell, cell.next++);
    else cells.length--;
  }
  return cells.length > 0;
}

/** Halves the box of the last cell's suspects across its longest side, unless that gains too little. */
function halve(cell: Cell): void {
  const start = cell.start;
  const suspectsEnd = cell.suspectsEnd;
  const end = cell.end;
  const cellLow = cell.low;
  const cellHigh = cell.high;
  let low = cellHigh;
  let high = cellLow;
  for (let i = start; i < suspectsEnd; i++) {
    low = f32x4.pmin(low, boxes[members[i]].low);
    high = f32x4.pmax(high, boxes[members[i]].high);
  }
  low = f32x4.pmax(low, cellLow);
  high = f32x4.pmin(high, cellHigh);
  const isAcross = longestLane(f32x4.sub(high, low));
  const middle = f32x4.mul(f32x4.add(low, high), f32x4.splat(0.5));

  const cellCount = cells.length - 1;
  cell.next = start;
  cells.length = cellCount;
  members.length = end;
  let largest = 0;
  for (let half = 0; half < 2; half++) {
    const isLower = half == 0;
    const from = isLower ? low : v128.bitselect(middle, low, isAcross);
    const to = isLower ? v128.bitselect(middle, high, isAcross) : high;
    const first = members.length;
    copyWithin(start, suspectsEnd, from, to);
    const ownSuspectsEnd = members.length;
    if (ownSuspectsEnd > first) copyWithin(suspectsEnd, end, from, to);
    largest = max(largest, members.length - first);
    const ownLow = isLower ? cellLow : v128.bitselect(middle, cellLow, isAcross);
    pushCell(ownLow, isLower ? v128.bitselect(middle, cellHigh, isAcross) : cellHigh, first, ownSuspectsEnd);
  }
  if (largest < end - start && f64(members.length - end) <= MOST_COPIES * (end - start)) return;
  cells.length = cellCount;
  members.length = end;
  pushCell(cellLow, cellHigh, start, suspectsEnd);
  cells[cellCount].next = start;
}

/** All bits of the lane with the greatest of three numbers. */
function longestLane(sides: v128): v128 {
  const x = f32x4.extract_lane(sides, 0);
  const y = f32x4.extract_lane(sides, 1);
  const z = f32x4.extract_lane(sides, 2);
  return x >= y && x >= z ? i32x4(-1, 0, 0, 0) : y >= z ? i32x4(0, -1, 0, 0) : i32x4(0, 0, -1, 0);
}

/** Adds those of some members whose boxes overlap a box. */
function copyWithin(from: i32, to: i32, low: v128, high: v128): void {
  let end = members.extend(to - from);
  for (let i = from; i < to; i++) {
    members[end] = members[i];
    end += i32(overlaps(boxes[members[i]], low, high));
  }
  members.length = end;
}

function overlaps(box: Box, low: v128, high: v128): bool {
  return !v128.any_true(v128.or(f32x4.gt(box.low, high), f32x4.lt(box.high, low)));
}

/** Compares a suspect with the members after it, and gives the work that this took. */
function compare(cell: Cell, suspect: i32): i32 {
  const first = nearby[members[suspect]];
  const low = boxes[members[suspect]].low;
  const high = boxes[members[suspect]].high;
  let work = cell.end - suspect;
  for (let i = suspect + 1; i < cell.end; i++) {
    const box = boxes[members[i]];
    // A pair may be in several cells. It counts in the one that holds the lowest corner of the boxes' overlap.
    const corner = f32x4.pmax(low, box.low);
    const isInBoth = f32x4.le(corner, f32x4.pmin(high, box.high));
    if (!i32x4.all_true(v128.and(isInBoth, v128.and(f32x4.ge(corner, cell.low), f32x4.lt(corner, cell.high)))))
      continue;
    const second = nearby[members[i]];
    const later = max(madeBy[first], madeBy[second]);
    work += TEST_WORK;
    if (later == 0 || !isLive(first) || !isLive(second) || !trianglesMeet(first, second)) continue;
    undo(later);
    undoneCount++;
  }
  return work;
}
