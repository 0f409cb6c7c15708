// The regions of a set of voxels, and of the empty space around it, that hold together face to face.
import type { Task } from '../core/task.js';
import { sideOf } from '../grid/window.js';
import { SpanList } from './span-list.js';
import type { Spans } from './spans.js';

const STEP = 1 << 10;
/** The region of the air outside. */
const OUTSIDE = 0;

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

  regionAt(x: number, y: number, z: number): number {
    return this.#rootOf(this.#segmentAt(x, y, z));
  }

  /** The voxels of the regions for which `chooses` holds, but never the air outside. */
  async choose(chooses: (region: number, isSet: boolean) => boolean, task: Task): Promise<Spans> {
    const { window, starts, flips } = this.#spans;
    const list = new SpanList(window);
    await this.#eachColumn(task, (column) => {
      for (let at = starts[column] + 1; at < starts[column + 1]; at++) {
        const region = this.#rootOf(at + column + 1);
        if (region === OUTSIDE || !chooses(region, at % 2 === 1)) continue;
        list.addChange(column, flips[at - 1], true);
        list.addChange(column, flips[at], false);
      }
    });
    return list.toSpans(task);
  }

  /** The voxels that join two regions of set voxels wherever they meet at an edge or a corner. */
  async bridges(task: Task): Promise<Spans> {
    const spans = this.#spans;
    const { window, starts, flips } = spans;
    const width = sideOf(window, 0);
    const list = new SpanList(window);
    const bridgeSpan = (x: number, y: number, bottom: number, top: number) => {
      const own = this.#segmentAt(x, y, bottom);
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
    await this.#eachColumn(task, (column) => {
      for (let at = starts[column]; at < starts[column + 1]; at += 2) {
        bridgeSpan(window[0] + (column % width), window[1] + ((column / width) | 0), flips[at], flips[at + 1]);
      }
    });
    return list.toSpans(task);
  }

  #eachColumn(task: Task, visit: (column: number) => void): Promise<void> {
    return task.inSteps(this.#spans.starts.length - 2, STEP, (from, to) => {
      for (let column = from; column < to; column++) visit(column);
    });
  }

  #segmentAt(x: number, y: number, z: number): number {
    const { starts, flips } = this.#spans;
    const column = this.#spans.columnOf(x, y);
    let at = starts[column];
    while (at < starts[column + 1] && flips[at] <= z) at++;
    return at + column + 1;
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
