// Builds spans, and combines them.
import { doubled } from '../core/buffers.js';
import type { Task } from '../core/task.js';
import type { Axis } from '../core/types.js';
import { sideOf, type VoxelWindow } from '../grid/window.js';
import { columnsOf, Spans } from './spans.js';

/** Columns between two pauses. In foliage, each has hundreds of spans. */
const STEP = 1 << 11;

/** Gathers spans in any order. A voxel is set where the weights of those that hold it add up to more than 0. */
export class SpanList {
  readonly window: VoxelWindow;
  #columns = new Uint32Array(1 << 10);
  /** Twice a slice, plus 1 if the sum rises there and does not fall. */
  #changes = new Uint16Array(1 << 10);
  #length = 0;

  constructor(window: VoxelWindow) {
    this.window = window;
  }

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  /** Adds the voxels from `bottom` up to `top`, as far as they lie in the window. */
  add(x: number, y: number, bottom: number, top = bottom + 1, weight: 1 | -1 = 1): void {
    const { window } = this;
    if (x < window[0] || y < window[1] || x >= window[3] || y >= window[4]) return;
    const low = Math.max(bottom, window[2]);
    const high = Math.min(top, window[5]);
    if (low >= high) return;
    const column = (y - window[1]) * (window[3] - window[0]) + x - window[0];
    this.addChange(column, low, weight > 0);
    this.addChange(column, high, weight < 0);
  }

  /** Adds one voxel, by the axes of a line along `axis`. */
  addOnLine(axis: Axis, u: number, v: number, w: number): void {
    if (axis === 2) this.add(u, v, w);
    else if (axis === 0) this.add(w, u, v);
    else this.add(v, w, u);
  }

  /** From slice `z` up, the sum of a column of the window is 1 higher, or 1 lower. */
  addChange(column: number, z: number, rises: boolean): void {
    if (this.#length === this.#columns.length)
      [this.#columns, this.#changes] = [doubled(this.#columns), doubled(this.#changes)];
    this.#columns[this.#length] = column;
    this.#changes[this.#length++] = 2 * z + +rises;
  }

  async addAll({ window, starts, flips }: Spans, weight: 1 | -1, task: Task): Promise<void> {
    const width = sideOf(window, 0);
    await task.inSteps(columnsOf(window), STEP, (from, to) => {
      for (let column = from; column < to; column++) {
        for (let at = starts[column]; at < starts[column + 1]; at += 2) {
          this.add(window[0] + (column % width), window[1] + ((column / width) | 0), flips[at], flips[at + 1], weight);
        }
      }
    });
  }

  /** A counting sort by column, and then a sweep up each column, in place. */
  async toSpans(task: Task): Promise<Spans> {
    const [columns, changes] = [this.#columns, this.#changes];
    const count = columnsOf(this.window);
    const starts = new Uint32Array(count + 2);
    const flips = new Uint16Array(this.#length);
    if (this.isEmpty) return new Spans(this.window, starts, flips);
    await task.inSteps(flips.length, 256 * STEP, (from, to) => {
      for (let i = from; i < to; i++) starts[columns[i] + 2]++;
    });
    await task.inSteps(count, 1024 * STEP, (from, to) => {
      for (let column = from; column < to; column++) starts[column + 2] += starts[column + 1];
    });
    await task.inSteps(flips.length, 256 * STEP, (from, to) => {
      for (let i = from; i < to; i++) flips[starts[columns[i] + 1]++] = changes[i];
    });
    let [read, written] = [0, 0];
    await task.inSteps(count, STEP, (from, to) => {
      for (let column = from; column < to; column++) {
        const end = starts[column + 1];
        if (read < end) written = sweep(flips, read, end, written);
        read = end;
        starts[column + 1] = written;
      }
    });
    starts[count + 1] = written;
    return new Spans(this.window, starts, flips.subarray(0, written));
  }
}

/** Turns one column's changes into its flips, which it writes from `at` on. It tells where those end. */
function sweep(list: Uint16Array, from: number, to: number, at: number): number {
  if (to - from > 24) list.subarray(from, to).sort();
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

/** The voxels of `window` that are in more of `added` than of `removed`. */
export async function combine(window: VoxelWindow, added: Spans[], removed: Spans[], task: Task): Promise<Spans> {
  const filled = (all: Spans[]) => all.filter(({ flips }) => flips.length > 0);
  if (filled([...added.slice(1), ...removed]).length === 0 && added[0]?.window === window) return added[0];
  const list = new SpanList(window);
  for (const spans of filled(added)) await list.addAll(spans, 1, task);
  for (const spans of filled(removed)) await list.addAll(spans, -1, task);
  return list.toSpans(task);
}
