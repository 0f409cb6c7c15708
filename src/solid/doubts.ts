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
    this.mark(
      (axis === 0 ? w : axis === 1 ? v : u) + 0.5,
      (axis === 0 ? u : axis === 1 ? w : v) + 0.5,
      (axis === 0 ? v : axis === 1 ? u : w) + 0.5,
    );
  }

  /** Whether a box in voxels may lie within a voxel of a marked point. Nothing may be marked after this. */
  areNear(box: Float64Array): boolean {
    if (this.isEmpty) return false;
    if (!this.#isSummed) this.#sum();
    const counts = this.#counts;
    const low = this.#at(this.#block(0, box[0] - 1), this.#block(1, box[1] - 1), 0);
    const x = this.#block(0, box[3] + 1) + 1 - this.#block(0, box[0] - 1);
    const y = this.#at(0, this.#block(1, box[4] + 1) + 1 - this.#block(1, box[1] - 1), 0);
    const bottom = low + this.#at(0, 0, this.#block(2, box[2] - 1));
    const top = low + this.#at(0, 0, this.#block(2, box[5] + 1) + 1);
    return (
      counts[top + x + y] - counts[top + x] - counts[top + y] + counts[top] >
      counts[bottom + x + y] - counts[bottom + x] - counts[bottom + y] + counts[bottom]
    );
  }

  /** Writes a 1 for each column of a row that may pass that near, and counts them. */
  markColumns(y: number, row: Uint8Array): number {
    const box = Float64Array.of(0, y, 0, 0, y + 1, Infinity);
    let count = 0;
    for (let x = 0; x < row.length; x++) {
      box[3] = (box[0] = x) + 1;
      count += row[x] = +this.areNear(box);
    }
    return count;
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
