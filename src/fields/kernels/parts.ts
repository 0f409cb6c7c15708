// Halves the tile again and again, down to its blocks. Each part is handed the list of what may be nearest in its parent.
import { blockOf, centreOf, highest, lowest, stepX, stepY, stepZ } from './tile';
import { add, largest, mul, scale, sub, xOf, yOf, zOf } from './vector';

/** No tile is halved more often. */
export const MOST_HALVINGS = 20;

/** The parts that wait: for each its first block, its size in blocks, and its list. */
const PART_BYTES: usize = 48;
const PARTS = memory.data(i32(PART_BYTES) * (MOST_HALVINGS + 1), 16);
let waiting: usize = PARTS;

// The part in hand: its first block and its size, its middle, and the ways from there to its outermost centres.
let first = f32x4(0, 0, 0, 0);
let size = f32x4(0, 0, 0, 0);
export let middle = f32x4(0, 0, 0, 0);
export let toX = f32x4(0, 0, 0, 0);
export let toY = f32x4(0, 0, 0, 0);
export let toZ = f32x4(0, 0, 0, 0);

function wait(from: v128, blocks: v128, list: usize): void {
  v128.store(waiting, from);
  v128.store(waiting, blocks, 16);
  store<usize>(waiting, list, 32);
  waiting += PART_BYTES;
}

export function startParts(list: usize): void {
  waiting = PARTS;
  wait(f32x4.splat(0), f32x4.floor(add(scale(sub(highest, lowest), 0.25), f32x4.splat(1))), list);
}

export function hasParts(): bool {
  return waiting > PARTS;
}

/** Turns to the next part, and gives its list. */
export function takePart(): usize {
  waiting -= PART_BYTES;
  first = v128.load(waiting);
  size = v128.load(waiting, 16);
  const half = sub(scale(size, 2), f32x4.splat(0.5));
  middle = centreOf(add(add(lowest, scale(first, 4)), half));
  toX = scale(stepX, xOf(half));
  toY = scale(stepY, yOf(half));
  toZ = scale(stepZ, zOf(half));
  return load<usize>(waiting, 32);
}

/** The number of the part's block if it has only one, and else −1. */
export function onlyBlock(): i32 {
  return largest(size) == 1 ? blockOf(4 * i32(xOf(first)), 4 * i32(yOf(first)), 4 * i32(zOf(first))) : -1;
}

export function halvePart(list: usize): void {
  const longest = largest(size);
  const axis = xOf(size) == longest ? f32x4(1, 0, 0, 0) : yOf(size) == longest ? f32x4(0, 1, 0, 0) : f32x4(0, 0, 1, 0);
  const cut = mul(axis, f32x4.floor(scale(size, 0.5)));
  const rest = sub(size, cut);
  wait(add(first, cut), rest, list);
  wait(first, sub(size, mul(axis, rest)), list);
}
