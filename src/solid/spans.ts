// A set of voxels as spans along z. Its memory follows the surface, so it can be held whole where the bits cannot.
import { doubled } from '../core/buffers.js';
import type { Task } from '../core/task.js';
import type { Axis, Vec3 } from '../core/types.js';

import type { Pass } from '../grid/engine.js';
import { cutAlong, sideOf, type VoxelWindow } from '../grid/window.js';
import { COLUMN_WORDS, LAYER_SLICES, layerWords, popCount, SLICES_BELOW, WORD_SLICES } from '../volume/bits.js';

/** Columns between two pauses. */
const STEP = 1 << 16;

export class Spans {
  /** No voxel outside it is set. */
  readonly window: VoxelWindow;
  /** For each column of the window, x fastest, where its flips start; and then where the last one's end. */
  readonly starts: Uint32Array;
  /** The rising slices at which a column becomes set, and then empty again. */
  readonly flips: Uint16Array;
  readonly #left: number;
  readonly #front: number;
  readonly #width: number;
  readonly #rows: number;

  constructor(window: VoxelWindow, starts = new Uint32Array(columnsOf(window) + 2), flips = new Uint16Array(0)) {
    this.window = window;
    this.starts = starts;
    this.flips = flips;
    this.#left = window[0] | 0;
    this.#front = window[1] | 0;
    this.#width = sideOf(window, 0) | 0;
    this.#rows = sideOf(window, 1) | 0;
  }

  /** A column's place in `starts`. All outside the window share a spare one, which is empty. */
  columnOf(x: number, y: number): number {
    const across = (x - this.#left) | 0;
    const row = (y - this.#front) | 0;
    return across >>> 0 < this.#width && row >>> 0 < this.#rows ? row * this.#width + across : this.#rows * this.#width;
  }

  has(x: number, y: number, z: number): boolean {
    const { starts, flips } = this;
    const column = this.columnOf(x, y);
    let at = starts[column];
    for (const end = starts[column + 1]; at < end && flips[at] <= z;) at++;
    return (at & 1) === 1;
  }

  /** The same by the axes of a line along `axis`: u and v across it, and w along it. */
  hasOnLine(axis: Axis, u: number, v: number, w: number): boolean {
    return axis === 2 ? this.has(u, v, w) : axis === 0 ? this.has(w, u, v) : this.has(v, w, u);
  }

  eachInColumn(x: number, y: number, visit: (z: number) => unknown): void {
    const { starts, flips } = this;
    const column = this.columnOf(x, y);
    for (let at = starts[column]; at < starts[column + 1]; at += 2)
      for (let z = flips[at]; z < flips[at + 1]; z++) visit(z);
  }

  /** How many voxels are set in the cube of `side` voxels whose lowest is (x, y, z). */
  countInCube(x: number, y: number, z: number, side: number): number {
    let count = 0;
    for (let row = y; row < y + side; row++) {
      for (let across = x; across < x + side; across++) count += this.countInColumn(across, row, z, z + side);
    }
    return count;
  }

  countInColumn(x: number, y: number, bottom: number, top: number): number {
    const { starts, flips } = this;
    const column = this.columnOf(x, y);
    let count = 0;
    for (let at = starts[column]; at < starts[column + 1] && flips[at] < top; at += 2) {
      count += Math.max(0, Math.min(flips[at + 1], top) - Math.max(flips[at], bottom));
    }
    return count;
  }

  get count(): number {
    const { flips } = this;
    let count = 0;
    for (let at = 0; at < flips.length; at += 2) count += flips[at + 1] - flips[at];
    return count;
  }

  /** Visits each stack of voxels, from `bottom` up to `top`, that differ from the voxel before them on an axis. */
  async eachFace(axis: Axis, visit: (x: number, y: number, bottom: number, top: number) => void, task: Task) {
    const { starts, flips, window } = this;
    const visitColumn = (x: number, y: number) => {
      const own = this.columnOf(x, y);
      if (axis === 2) {
        for (let at = starts[own]; at < starts[own + 1]; at++) visit(x, y, flips[at], flips[at] + 1);
        return;
      }
      const other = axis === 0 ? this.columnOf(x - 1, y) : this.columnOf(x, y - 1);
      for (let i = starts[own], j = starts[other], last = 0; i < starts[own + 1] || j < starts[other + 1];) {
        const differs = (i ^ j) & 1;
        const isOwnNext = j === starts[other + 1] || (i < starts[own + 1] && flips[i] < flips[j]);
        const z = flips[isOwnNext ? i++ : j++];
        if (differs && z > last) visit(x, y, last, z);
        last = z;
      }
    };
    await task.inSteps(this.#rows + 1, 16, (from, to) => {
      for (let y = window[1] + from; y < window[1] + to; y++)
        for (let x = window[0]; x <= window[3]; x++) visitColumn(x, y);
    });
  }

  /** A pass that draws these voxels into the layers of a volume that is `nx` wide. Unless it `unites`, those must be empty. */
  asPass(nx: number, unites: boolean, task: Task): Pass {
    return {
      draw: async (layer, data) => {
        let count = 0;
        await task.inSteps(
          this.#rows,
          64,
          (from, to) => (count += this.#drawRows(from, to, layer[2], nx, unites, data)),
        );
        return count;
      },
    };
  }

  #drawRows(from: number, to: number, slice: number, nx: number, unites: boolean, data: Int32Array): number {
    const { starts, flips } = this;
    const bottom = (slice - (slice % LAYER_SLICES)) | 0;
    const below = SLICES_BELOW;
    let count = 0;
    for (let row = from; row < to; row++) {
      let word = ((this.#front + row) * nx + this.#left) * COLUMN_WORDS;
      for (let column = row * this.#width, end = column + this.#width; column < end; column++, word += COLUMN_WORDS) {
        let a = 0;
        let b = 0;
        let c = 0;
        let d = 0;
        for (let at = starts[column]; at < starts[column + 1]; at += 2) {
          const low = Math.max(0, flips[at] - bottom) * COLUMN_WORDS;
          const high = Math.min(LAYER_SLICES, flips[at + 1] - bottom) * COLUMN_WORDS;
          if (low >= high) continue;
          a |= below[low] ^ below[high];
          b |= below[low + 1] ^ below[high + 1];
          c |= below[low + 2] ^ below[high + 2];
          d |= below[low + 3] ^ below[high + 3];
          count += (high - low) >> 2;
        }
        // Memory that stays empty is never touched, and so costs nothing.
        if ((a | b | c | d) === 0) continue;
        if (unites) {
          count -=
            popCount(a & data[word]) +
            popCount(b & data[word + 1]) +
            popCount(c & data[word + 2]) +
            popCount(d & data[word + 3]);
          [a, b, c, d] = [a | data[word], b | data[word + 1], c | data[word + 2], d | data[word + 3]];
        }
        data[word] = a;
        data[word + 1] = b;
        data[word + 2] = c;
        data[word + 3] = d;
      }
    }
    return count;
  }
}

const columnsOf = (window: VoxelWindow) => sideOf(window, 0) * sideOf(window, 1);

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
    await task.inSteps(flips.length, 8 * STEP, (from, to) => {
      for (let i = from; i < to; i++) starts[columns[i] + 2]++;
    });
    await task.inSteps(count, 32 * STEP, (from, to) => {
      for (let column = from; column < to; column++) starts[column + 2] += starts[column + 1];
    });
    await task.inSteps(flips.length, 8 * STEP, (from, to) => {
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

/** What a pass draws within a window of a volume of `dims`. It disposes of the pass. */
export async function spansOfPass(pass: Pass, window: VoxelWindow, dims: Vec3, task: Task): Promise<Spans> {
  const list = new SpanList(window);
  const data = new Int32Array(layerWords(dims));
  /** Whether each column is set in the highest slice so far. */
  const tops = new Uint8Array(columnsOf(window));
  const width = sideOf(window, 0);

  /** Lists the flips of a row of the layer that starts at slice `bottom`, and leaves the row empty. */
  function readRow(row: number, bottom: number): void {
    let at = ((window[1] + row) * dims[0] + window[0]) * COLUMN_WORDS;
    for (let column = row * width, end = column + width; column < end; column++, at += COLUMN_WORDS) {
      if ((data[at] | data[at + 1] | data[at + 2] | data[at + 3] | tops[column]) === 0) continue;
      let under = tops[column];
      for (let i = COLUMN_WORDS - 1, z = bottom; i >= 0; i--, z += WORD_SLICES) {
        const word = data[at + i];
        for (let flips = word ^ ((word << 1) | under); flips !== 0; flips &= flips - 1) {
          list.addChange(column, z + 31 - Math.clz32(flips & -flips), (word & flips & -flips) !== 0);
        }
        under = word >>> 31;
        data[at + i] = 0;
      }
      tops[column] = under;
    }
  }

  try {
    for (const layer of cutAlong(window, 2, LAYER_SLICES)) {
      await pass.draw(layer, data);
      await task.inSteps(sideOf(window, 1), 32, (from, to) => {
        for (let row = from; row < to; row++) readRow(row, layer[2] - (layer[2] % LAYER_SLICES));
      });
    }
  } finally {
    pass.dispose?.();
  }
  for (let column = tops.indexOf(1); column >= 0; column = tops.indexOf(1, column + 1))
    list.addChange(column, window[5], false);
  return list.toSpans(task);
}
