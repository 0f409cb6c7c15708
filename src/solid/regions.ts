// The regions of a set of voxels, and of the empty space around it, that hold together face to face.
import { counting } from '../core/buffers.js';
import type { Task } from '../core/task.js';
import { SpanList } from './span-list.js';
import { columnsOf, type Spans } from './spans.js';

const STEP = 1 << 10;
/** The region of the air outside. */
export const OUTSIDE = 0;

/**
 * Union–find over the stacks into which its flips cut each column. The stack that ends at the flip `at` has that number,
 * and is set if it is odd. The air over a column shares its number with the air under the next.
 */
export class Regions {
  readonly #parents: Uint32Array;

  private constructor(private readonly spans: Spans) {
    this.#parents = counting(spans.flips.length + 1);
  }

  static async of(spans: Spans, task: Task): Promise<Regions> {
    const regions = new Regions(spans);
    await task.inSteps(columnsOf(spans.window), STEP, (from, to) => regions.#joinToNeighbours(from, to));
    return regions;
  }

  /** A stack's region has the number of its first stack. */
  regionOf(stack: number): number {
    const parents = this.#parents;
    for (; parents[stack] !== stack; stack = parents[stack]) parents[stack] = parents[parents[stack]];
    return stack;
  }

  /** The voxels that join two regions of set voxels wherever they meet at an edge or a corner. */
  async bridges(task: Task): Promise<Spans> {
    const { window } = this.spans;
    const list = new SpanList(window);
    const minor = this.#minorStacks();
    await task.inSteps(columnsOf(window), STEP, (from, to) => this.#bridgeColumns(from, to, minor, list));
    return list.toSpans(task);
  }

  /** A 1 for each set stack but those of the largest region. Of two regions that meet, one has such stacks. */
  #minorStacks(): Uint32Array {
    const counts = new Uint32Array(this.#parents.length);
    let largest = OUTSIDE;
    for (let stack = 1; stack < counts.length; stack += 2)
      if (++counts[this.regionOf(stack)] > counts[largest]) largest = this.regionOf(stack);
    for (let stack = 1; stack < counts.length; stack += 2) counts[stack] = +(this.regionOf(stack) !== largest);
    return counts;
  }

  #bridgeColumns(from: number, to: number, minor: Uint32Array, list: SpanList): void {
    const { spans } = this;
    const { starts, flips } = spans;
    for (let own = starts[from] + 1, column = from; own < starts[to]; own += 2) {
      if (minor[own] === 0) continue;
      while (starts[column + 1] < own) column++;
      const x = spans.xOf(column);
      const y = spans.yOf(column);
      for (let around = 0; around < 9; around++) {
        const besideX = x + (around % 3) - 1;
        const beside = spans.columnOf(besideX, y + ((around / 3) | 0) - 1);
        for (let at = starts[beside] + 1; at < starts[beside + 1] && flips[at - 1] <= flips[own]; at += 2) {
          if (flips[at] < flips[own - 1] || this.regionOf(own) === this.regionOf(at)) continue;
          const z = Math.min(flips[at] - 1, Math.max(flips[at - 1], flips[own - 1]));
          list.add(x, y, z);
          list.add(besideX, y, z);
          this.#join(own, at);
        }
      }
    }
  }

  /** Beyond the window, all is air. */
  #joinToNeighbours(from: number, to: number): void {
    const { spans } = this;
    const { starts, width } = spans;
    const none = starts.length - 2;
    for (let column = from, x = from % width; column < to; column++, x = x + 1 === width ? 0 : x + 1) {
      this.#parents[starts[column + 1]] = OUTSIDE;
      this.#joinColumns(column, x > 0 ? column - 1 : none);
      this.#joinColumns(column, column >= width ? column - width : none);
      if (x + 1 === width || column + width >= none) this.#joinColumns(column, none);
    }
  }

  #joinColumns(one: number, other: number): void {
    const { starts, flips } = this.spans;
    const end = starts[one + 1];
    const otherEnd = starts[other + 1];
    for (let i = starts[one], j = starts[other]; i < end || j < otherEnd;) {
      const order = i === end ? 1 : j === otherEnd ? -1 : flips[i] - flips[j];
      if (order <= 0) i++;
      if (order >= 0) j++;
      if (((i ^ j) & 1) === 0) this.#join(i, j === otherEnd ? OUTSIDE : j);
    }
  }

  #join(one: number, other: number): void {
    const a = this.regionOf(one);
    const b = this.regionOf(other);
    this.#parents[Math.max(a, b)] = Math.min(a, b);
  }
}
