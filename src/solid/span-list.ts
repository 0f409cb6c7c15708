import { doubled } from '../core/buffers.js';
import { countingSort } from '../core/counting-sort.js';
import type { Task } from '../core/task.js';
import type { Axis } from '../core/types.js';
import type { VoxelWindow } from '../grid/window.js';
import { columnsOf, Spans, STEP, type StackVisitor } from './spans.js';

/** Gathers spans in any order. A voxel is set where any of them holds it. */
export class SpanList implements StackVisitor {
  /** The window in integers, which are quicker. */
  readonly #bounds: Int32Array;
  /** The first `length` are in use. */
  columns = new Uint32Array(1 << 10);
  /** Twice a slice, plus 1 if a span starts there and does not end. */
  changes = new Uint16Array(1 << 10);
  length = 0;

  constructor(readonly window: VoxelWindow) {
    this.#bounds = Int32Array.from(window);
  }

  /** Adds the voxels from `bottom` up to `top`, as far as they lie in the window. */
  add(x: number, y: number, bottom: number, top = bottom + 1): void {
    const window = this.#bounds;
    if (x < window[0] || y < window[1] || x >= window[3] || y >= window[4]) return;
    const low = Math.max(bottom, window[2]);
    const high = Math.min(top, window[5]);
    if (low >= high) return;
    const column = (y - window[1]) * (window[3] - window[0]) + x - window[0];
    this.addChange(column, low, true);
    this.addChange(column, high, false);
  }

  /** Adds one voxel, by the axes of a line along `axis`. */
  addOnLine(axis: Axis, u: number, v: number, w: number): void {
    if (axis === 2) this.add(u, v, w);
    else if (axis === 0) this.add(w, u, v);
    else this.add(v, w, u);
  }

  /** At slice `z` of a column of the window, a span starts or ends. */
  addChange(column: number, z: number, starts: boolean): void {
    if (this.length === this.columns.length)
      [this.columns, this.changes] = [doubled(this.columns), doubled(this.changes)];
    this.columns[this.length] = column;
    this.changes[this.length++] = 2 * z + +starts;
  }

  /** Takes the 32 slices from `z` up, given the bit `under` them, and gives their highest bit. */
  addWord(column: number, z: number, word: number, under: number): number {
    for (let flips = word ^ ((word << 1) | under); flips !== 0; flips &= flips - 1) {
      this.addChange(column, z + 31 - Math.clz32(flips & -flips), (word & flips & -flips) !== 0);
    }
    return word >>> 31;
  }

  /** The other list has the same window, and may come from another thread. */
  append({ columns, changes, length }: SpanList): void {
    while (this.length + length > this.columns.length)
      [this.columns, this.changes] = [doubled(this.columns), doubled(this.changes)];
    this.columns.set(columns.subarray(0, length), this.length);
    this.changes.set(changes.subarray(0, length), this.length);
    this.length += length;
  }

  visitStack(x: number, y: number, bottom: number, top: number): void {
    this.add(x, y, bottom, top);
  }

  /** A counting sort by column, and then a sweep up each column, in place. */
  async toSpans(task: Task): Promise<Spans> {
    const count = columnsOf(this.window);
    const changes = this.changes.subarray(0, this.length);
    const { starts, sorted: flips } = await countingSort(changes, this.columns, count, task);
    if (this.length === 0) return new Spans(this.window, starts, flips);
    let read = 0;
    await task.inSteps(count, STEP, (from, to) => (read = sweepColumns(starts, flips, from, to, read)));
    const written = starts[count];
    starts[count + 1] = written;
    return new Spans(this.window, starts, flips.subarray(0, written));
  }
}

/** `read` is where the first column's changes start. It tells where the last one's end. */
function sweepColumns(starts: Uint32Array, list: Uint16Array, from: number, to: number, read: number): number {
  for (let column = from, written = starts[from]; column < to; column++) {
    const end = starts[column + 1];
    if (read < end) written = sweep(list, read, end, written);
    read = end;
    starts[column + 1] = written;
  }
  return read;
}

/** Turns one column's changes into its flips, which it writes from `at` on. It tells where those end. */
function sweep(list: Uint16Array, from: number, to: number, at: number): number {
  if (to - from > 64) list.subarray(from, to).sort();
  for (let i = from + 1; i < to; i++) {
    const change = list[i];
    let place = i;
    for (; place > from && list[place - 1] > change; place--) list[place] = list[place - 1];
    list[place] = change;
  }
  for (let i = from, sum = 0; i < to; i++) {
    const z = list[i] >> 1;
    sum += 2 * (list[i] & 1) - 1;
    const isLastAtSlice = i + 1 === to || list[i + 1] >> 1 !== z;
    if (isLastAtSlice && +(sum > 0) !== (at & 1)) list[at++] = z;
  }
  return at;
}
