// A set of voxels as spans along z. Its memory follows the surface, so it can be held whole where the bits cannot.
import type { Task } from '../core/task.js';
import type { Axis } from '../core/types.js';
import { sideOf, type VoxelWindow } from '../grid/window.js';

export interface StackVisitor {
  /** Takes the voxels of a column from `bottom` up to `top`. */
  visitStack(x: number, y: number, bottom: number, top: number): void;
}

export class Spans {
  /** No voxel outside it is set. */
  readonly window: VoxelWindow;
  /** For each column of the window, x fastest, where its flips start; and then where the last one's end. */
  readonly starts: Uint32Array;
  /** The rising slices at which a column becomes set, and then empty again. */
  readonly flips: Uint16Array;
  readonly #left: number;
  readonly #front: number;
  readonly width: number;
  readonly #rows: number;

  constructor(
    window: VoxelWindow,
    starts: Uint32Array = new Uint32Array(columnsOf(window) + 2),
    flips: Uint16Array = new Uint16Array(0),
  ) {
    this.window = window;
    this.starts = starts;
    this.flips = flips;
    this.#left = window[0] | 0;
    this.#front = window[1] | 0;
    this.width = sideOf(window, 0) | 0;
    this.#rows = sideOf(window, 1) | 0;
  }

  /** A column's place in `starts`. All outside the window share a spare one, which is empty. */
  columnOf(x: number, y: number): number {
    const across = (x - this.#left) | 0;
    const row = (y - this.#front) | 0;
    return across >>> 0 < this.width && row >>> 0 < this.#rows ? row * this.width + across : this.#rows * this.width;
  }

  xOf(column: number): number {
    return this.#left + (column % this.width);
  }

  yOf(column: number): number {
    return this.#front + ((column / this.width) | 0);
  }

  /** `z` must fit in 31 bits. */
  has(x: number, y: number, z: number): boolean {
    const { starts, flips } = this;
    const column = this.columnOf(x, y);
    let at = starts[column];
    const end = starts[column + 1];
    // Whether a flip lies above is chance, so it is counted and not branched on. Flips come in pairs.
    let above = 0;
    for (; at < end; at += 2) above ^= (z - flips[at]) ^ (z - flips[at + 1]);
    return above < 0;
  }

  /** The same by the axes of a line along `axis`: u and v across it, and w along it. */
  hasOnLine(axis: Axis, u: number, v: number, w: number): boolean {
    return axis === 2 ? this.has(u, v, w) : axis === 0 ? this.has(w, u, v) : this.has(v, w, u);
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

  eachSpan(visitor: StackVisitor, task: Task): Promise<void> {
    return task.inSteps(this.#rows * this.width, STEP, (from, to) => this.#visitSpans(from, to, visitor));
  }

  #visitSpans(from: number, to: number, visitor: StackVisitor): void {
    const { starts, flips } = this;
    for (let at = starts[from], column = from; at < starts[to]; at += 2) {
      while (starts[column + 1] <= at) column++;
      visitor.visitStack(this.xOf(column), this.yOf(column), flips[at], flips[at + 1]);
    }
  }
}

/** Columns between two pauses. In foliage, each has hundreds of spans. */
export const STEP = 1 << 11;

export const columnsOf = (window: VoxelWindow) => sideOf(window, 0) * sideOf(window, 1);
