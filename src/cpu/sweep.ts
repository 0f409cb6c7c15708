import { sideOf, withRange, type Window } from '../grid/window.js';
import type { Axis } from '../types.js';
import type { Work } from '../voxelize/engine.js';
import { Crossings } from './crossings.js';

/** Takes `rays[from]` up to `rays[to]`, crossings as `Crossings` has them, which all lie at `depth`. */
export type Visit = (depth: number, rays: Int32Array, from: number, to: number) => void;

/** More crossings than this are not held at once. */
const MOST = 1 << 20;

/** Visits crossings in the order in which their rays meet them. */
export class Sweep {
  readonly crossings: Crossings;
  #sorted = new Int32Array(0);

  constructor(work: Work, axis: Axis) {
    this.crossings = new Crossings(work, axis);
  }

  async run(triangles: Uint32Array, window: Window, fromBefore: boolean, visit: Visit): Promise<void> {
    const { crossings } = this;
    const { axis } = crossings;
    const first = window[axis];
    const length = sideOf(window, axis);
    if (length === 1) {
      await crossings.stream(triangles, window, fromBefore, () => visit(first, crossings.rays, 0, crossings.count));
    } else if (await crossings.find(triangles, window, fromBefore, () => crossings.count <= MOST)) {
      if (crossings.count > 0) this.#visitSorted(first, length, visit);
    } else {
      const middle = first + (length >> 1);
      await this.run(triangles, withRange(window, axis, first, middle), fromBefore, visit);
      await this.run(triangles, withRange(window, axis, middle, first + length), false, visit);
    }
  }

  #visitSorted(first: number, length: number, visit: Visit): void {
    const { rays, depths, count } = this.crossings;
    if (this.#sorted.length < count) this.#sorted = new Int32Array(rays.length);
    const sorted = this.#sorted;
    const ends = new Int32Array(length + 1);
    for (let i = 0; i < count; i++) ends[depths[i] - first + 1]++;
    for (let k = 1; k < length; k++) ends[k] += ends[k - 1];
    for (let i = 0; i < count; i++) sorted[ends[depths[i] - first]++] = rays[i];
    for (let k = 0, from = 0; k < length; from = ends[k++]) {
      if (ends[k] > from) visit(first + k, sorted, from, ends[k]);
    }
  }
}
