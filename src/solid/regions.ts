// The regions of a set of voxels, and of the empty space around it, that hold together face to face.
import type { Task } from '../core/task.js';
import { sideOf } from '../grid/window.js';
import { SpanList } from './span-list.js';
import type { Spans } from './spans.js';

const STEP = 1 << 10;
/** The region of the air outside. */
const OUTSIDE = 0;

type VisitStack = (region: number, isSet: boolean, x: number, y: number, bottom: number, top: number) => void;

/** Union–find over the segments into which its flips cut each column. */
export class Regions {
  readonly #spans: Spans;
  /** The segment of column c that ends at the flip `at` is number `at + c + 1`. It is set if `at` is odd. */
  readonly #parents: Uint32Array;

  private constructor(spans: Spans) {
    this.#spans = spans;
    this.#parents = new Uint32Array(spans.flips.length + spans.starts.length);
    for (let i = 0; i < this.#parents.length; i++) this.#parents[i] = i;
  }

  static async of(spans: Spans, task: Task): Promise<Regions> {
    const regions = new Regions(spans);
    const { window, starts } = spans;
    const width = sideOf(window, 0);
    await regions.#eachColumn(task, (column) => {
      regions.#join(OUTSIDE, starts[column] + column + 1);
      regions.#join(OUTSIDE, starts[column + 1] + column + 1);
      if (column % width > 0) regions.#joinColumns(column, column - 1);
      if (column >= width) regions.#joinColumns(column, column - width);
      const isOnBorder =
        column % width === 0 || column % width === width - 1 || column < width || column >= starts.length - 2 - width;
      if (isOnBorder)
        for (let at = starts[column]; at < starts[column + 1]; at += 2) regions.#join(OUTSIDE, at + column + 1);
    });
    return regions;
  }

  /** Regions have numbers under this. */
  get limit(): number {
    return this.#parents.length;
  }

  /** Visits each stack of set or of empty voxels in each column, but for the air outside. */
  eachStack(visit: VisitStack, task: Task): Promise<void> {
    const { window, starts, flips } = this.#spans;
    const width = sideOf(window, 0);
    return this.#eachColumn(task, (column) => {
      for (let at = starts[column] + 1; at < starts[column + 1]; at++) {
        const region = this.#rootOf(at + column + 1);
        if (region === OUTSIDE) continue;
        const row = (column / width) | 0;
        visit(region, at % 2 === 1, window[0] + column - row * width, window[1] + row, flips[at - 1], flips[at]);
      }
    });
  }

  /** The voxels that join two regions of set voxels wherever they meet at an edge or a corner. */
  async bridges(task: Task): Promise<Spans> {
    const spans = this.#spans;
    const { window, starts, flips } = spans;
    const list = new SpanList(window);
    const bridgeSpan = (own: number, x: number, y: number, bottom: number, top: number) => {
      for (let around = 0; around < 9; around++) {
        const besideX = x + (around % 3) - 1;
        const column = spans.columnOf(besideX, y + ((around / 3) | 0) - 1);
        for (let at = starts[column] + 1; at < starts[column + 1] && flips[at - 1] <= top; at += 2) {
          if (flips[at] < bottom || this.#rootOf(own) === this.#rootOf(at + column + 1)) continue;
          const z = Math.min(flips[at] - 1, Math.max(flips[at - 1], bottom));
          list.add(x, y, z);
          list.add(besideX, y, z);
          this.#join(own, at + column + 1);
        }
      }
    };
    // Of two regions that meet, one is not the largest, so that one's many stacks need no look around.
    const stacks = new Uint32Array(this.limit);
    let largest = OUTSIDE;
    await this.eachStack((region, isSet) => isSet && ++stacks[region] > stacks[largest] && (largest = region), task);
    const others: number[][] = [];
    await this.eachStack(
      (region, isSet, ...stack) => isSet && region !== largest && others.push([region, ...stack]),
      task,
    );
    await task.inSteps(others.length, STEP, (from, to) => {
      for (const [region, x, y, bottom, top] of others.slice(from, to)) bridgeSpan(region, x, y, bottom, top);
    });
    return list.toSpans(task);
  }

  #eachColumn(task: Task, visit: (column: number) => void): Promise<void> {
    return task.inSteps(this.#spans.starts.length - 2, STEP, (from, to) => {
      for (let column = from; column < to; column++) visit(column);
    });
  }

  #joinColumns(one: number, other: number): void {
    const { starts, flips } = this.#spans;
    for (let i = starts[one], j = starts[other]; i < starts[one + 1] || j < starts[other + 1];) {
      const order = i === starts[one + 1] ? 1 : j === starts[other + 1] ? -1 : flips[i] - flips[j];
      if (order <= 0) i++;
      if (order >= 0) j++;
      if (((i ^ j) & 1) === 0) this.#join(i + one + 1, j + other + 1);
    }
  }

  #rootOf(segment: number): number {
    const parents = this.#parents;
    for (; parents[segment] !== segment; segment = parents[segment]) parents[segment] = parents[parents[segment]];
    return segment;
  }

  #join(one: number, other: number): void {
    const a = this.#rootOf(one);
    const b = this.#rootOf(other);
    this.#parents[Math.max(a, b)] = Math.min(a, b);
  }
}
