// One round of the search for triangles that edits have made to cross others, which undoes those edits. The suspects are
// the triangles that are new since the last round. Space is halved again and again, cells without a suspect are dropped,
// and within each small cell all boxes are compared.
import {
  ALL_AXES,
  atLeast,
  Box,
  coordinateOf,
  fitBox,
  HIGHEST_POINT,
  lower,
  startBoxes,
  upper,
  withCoordinate,
} from './box';
import { isLive, isUnchecked, madeBy, undo } from './edits';
import { List } from './list';
import { trianglesMeet } from './triangles-meet';

/** Halving a cell with no more members than this takes longer than comparing them. */
const FEW = 48;
/** So does halving one whose halves would together have this many times its members, since they are long. */
const MOST_COPIES = 1.6;
/** Testing two triangles takes about as long as comparing this many boxes. */
const TEST_WORK = 32;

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
/** The box of each of `nearby`, or zeros until a round needs it. */
const boxes = new List<Box>();
/** Places in `nearby`, for each cell of the stack. */
const members = new List<i32>();
const others = new List<i32>();
const cells = new List<Cell>();
export let undoneCount = 0;

export function startUncrossing(): void {
  startBoxes();
  boxes.reset(nearby.length);
}

export function startRound(): void {
  members.length = others.length = cells.length = undoneCount = 0;
}

/** Sorts some of `nearby` into suspects and others. */
export function findSuspects(from: i32, to: i32): void {
  for (let i = from; i < to; i++) {
    const triangle = nearby[i];
    if (!isLive(triangle)) continue;
    (isUnchecked[triangle] ? members : others).push(i);
    isUnchecked[triangle] = false;
    if (boxes[i].high == 0) fitBox(boxes[i], triangle);
  }
}

export function startSearch(): void {
  const suspects = members.length;
  const first = members.extend(others.length);
  memory.copy(members.start + 4 * first, others.start, 4 * others.length);
  pushCell(0, HIGHEST_POINT, 0, suspects, members.length);
}

function pushCell(low: u64, high: u64, start: i32, suspectsEnd: i32, end: i32): void {
  if (suspectsEnd == start) return;
  const cell = cells.add();
  cell.low = low;
  cell.high = high;
  cell.start = start;
  cell.suspectsEnd = suspectsEnd;
  cell.end = end;
  cell.next = end - start > FEW ? -1 : start;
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

/** The halves of the box of a cell's suspects, and where their members end so far. */
const lowerHalf = new Cell();
const upperHalf = new Cell();

/** Replaces the last cell by its halves, unless that gains too little. */
function halve(cell: Cell): void {
  const count = cell.end - cell.start;
  halveSuspectsBox(cell);
  members.length = cell.end;
  lowerHalf.start = lowerHalf.end = members.extend(count);
  upperHalf.start = upperHalf.end = members.extend(count);
  distribute(cell.start, cell.suspectsEnd);
  lowerHalf.suspectsEnd = lowerHalf.end;
  upperHalf.suspectsEnd = upperHalf.end;
  distribute(cell.suspectsEnd, cell.end);

  const inLower = lowerHalf.end - lowerHalf.start;
  const inUpper = upperHalf.end - upperHalf.start;
  cell.next = cell.start;
  if (max(inLower, inUpper) == count || inLower + inUpper > MOST_COPIES * count) return;
  cells.length--;
  pushCell(lowerHalf.low, lowerHalf.high, lowerHalf.start, lowerHalf.suspectsEnd, lowerHalf.end);
  pushCell(upperHalf.low, upperHalf.high, upperHalf.start, upperHalf.suspectsEnd, upperHalf.end);
}

/** Across its longest side. */
function halveSuspectsBox(cell: Cell): void {
  let low = cell.high;
  let high = cell.low;
  for (let i = cell.start; i < cell.suspectsEnd; i++) {
    low = lower(low, boxes[members[i]].low);
    high = upper(high, boxes[members[i]].high);
  }
  low = upper(low, cell.low);
  high = lower(high, cell.high);
  let axis = 0;
  for (let i = 1; i < 3; i++) if (coordinateOf(high - low, i) > coordinateOf(high - low, axis)) axis = i;
  const middle = (coordinateOf(low, axis) + coordinateOf(high, axis)) >> 1;
  lowerHalf.low = low;
  lowerHalf.high = withCoordinate(high, axis, middle);
  upperHalf.low = withCoordinate(low, axis, middle + 1);
  upperHalf.high = high;
}

/** Adds each of some members to the halves that it overlaps. */
function distribute(from: i32, to: i32): void {
  let lowerEnd = lowerHalf.end;
  let upperEnd = upperHalf.end;
  for (let i = from; i < to; i++) {
    const member = members[i];
    const box = boxes[member];
    members[lowerEnd] = member;
    members[upperEnd] = member;
    lowerEnd += i32(lowerHalf.overlaps(box.low, box.high));
    upperEnd += i32(upperHalf.overlaps(box.low, box.high));
  }
  lowerHalf.end = lowerEnd;
  upperHalf.end = upperEnd;
}

/** Compares a suspect with the members after it, and gives the work that this took. */
function compare(cell: Cell, suspect: i32): i32 {
  const first = nearby[members[suspect]];
  const low = boxes[members[suspect]].low;
  const high = boxes[members[suspect]].high;
  const startsWithin = atLeast(low, cell.low);
  let work = cell.end - suspect;
  for (let i = suspect + 1, end = cell.end; i < end; i++) {
    const box = boxes[members[i]];
    // A pair may be in several cells. It counts in the one that holds the lowest corner of the boxes' overlap.
    const axes = atLeast(high, box.low) & atLeast(box.high, low) & (startsWithin | atLeast(box.low, cell.low));
    if (axes != ALL_AXES) continue;
    const second = nearby[members[i]];
    const later = max(madeBy[first], madeBy[second]);
    work += TEST_WORK;
    if (later == 0 || !isLive(first) || !isLive(second) || !trianglesMeet(first, second)) continue;
    undo(later);
    undoneCount++;
  }
  return work;
}
