import type { Axis, Vec3 } from '../core/types.js';
import { clamp } from '../core/vector.js';

/** Blocks along the grid's longest side, at most. */
const MOST_BLOCKS = 64;

/** The places where faces are buried, touch or are cut, in coarse blocks. Everywhere else a face is the solid's surface. */
export class Doubts {
  isEmpty = true;
  readonly #blocks: Int32Array;
  /** Blocks to a voxel. */
  readonly #scale: number;
  /** A 1 for each marked block, after a spare layer on each axis. The first query turns it into running sums. */
  readonly #counts: Int32Array;
  #isSummed = false;

  constructor(dims: Vec3) {
    this.#scale = 1 / Math.max(2, Math.ceil(Math.max(...dims) / MOST_BLOCKS));
    this.#blocks = Int32Array.from(dims, (voxels) => Math.ceil(voxels * this.#scale));
    this.#counts = new Int32Array(this.#blocks.reduce((product, blocks) => product * (blocks + 1), 1));
  }

  /** Takes a point in voxels. One outside the grid marks the nearest block. */
  mark(x: number, y: number, z: number): void {
    this.isEmpty = false;
    this.#counts[this.#at(this.#block(0, x) + 1, this.#block(1, y) + 1, this.#block(2, z) + 1)] = 1;
  }

  /** Marks a voxel, by the axes of a line along `axis`. */
  markOnLine(axis: Axis, u: number, v: number, w: number): void {
    this.mark((axis === 0 ? w : axis === 1 ? v : u) + 0.5, (axis === 0 ? u : axis === 1 ? w : v) + 0.5, (axis === 0 ? v : axis === 1 ? u : w) + 0.5);
  }

  /** Whether a box in voxels may hold a marked point. Nothing may be marked after this. */
  meets(left: number, front: number, bottom: number, right: number, back: number, top: number): boolean {
    if (this.isEmpty) return false;
    if (!this.#isSummed) this.#sum();
    const counts = this.#counts;
    const x0 = this.#block(0, left);
    const y0 = this.#block(1, front);
    const x1 = this.#block(0, right) + 1;
    const y1 = this.#block(1, back) + 1;
    const under = (z: number) =>
      counts[this.#at(x1, y1, z)] -
      counts[this.#at(x0, y1, z)] -
      counts[this.#at(x1, y0, z)] +
      counts[this.#at(x0, y0, z)];
    return under(this.#block(2, top) + 1) > under(this.#block(2, bottom));
  }

  #block(axis: number, voxels: number): number {
    return clamp(voxels * this.#scale, 0, this.#blocks[axis] - 1) | 0;
  }

  #at(x: number, y: number, z: number): number {
    return (z * (this.#blocks[1] + 1) + y) * (this.#blocks[0] + 1) + x;
  }

  #sum(): void {
    const counts = this.#counts;
    for (let axis = 0, stride = 1; axis < 3; stride *= this.#blocks[axis++] + 1) {
      const length = stride * (this.#blocks[axis] + 1);
      for (let start = 0; start < counts.length; start += length) {
        for (let i = start + stride; i < start + length; i++) counts[i] += counts[i - stride];
      }
    }
    this.#isSummed = true;
  }
}
