import type { Axis, Vec3 } from '../core/types.js';
import { clamp } from '../core/vector.js';

/** Blocks along the grid's longest side, at most. */
const MOST_BLOCKS = 63;

/** The places where faces are buried, touch or are cut, in coarse blocks. Everywhere else a face is the solid's surface. */
export class Doubts {
  isEmpty = true;
  /** A bit for each marked block. Each axis has 64 places, of which the first is spare. */
  readonly marks = new Int32Array(2 ** 13);
  /** Blocks to a voxel, and the last block on each axis. */
  readonly #scale: number;
  readonly #lasts: Int32Array;
  /** At the same places, how many are marked up to there on all axes. The first query finds them. */
  #sums?: Int32Array;

  constructor(readonly dims: Vec3) {
    this.#scale = 1 / Math.max(2, Math.ceil(Math.max(...dims) / MOST_BLOCKS));
    this.#lasts = Int32Array.from(dims, (voxels) => Math.ceil(voxels * this.#scale) - 1);
  }

  /** Takes a point in voxels. One outside the grid marks the nearest block. */
  mark(x: number, y: number, z: number): void {
    const at = this.#place(0, x) + this.#place(1, y) + this.#place(2, z);
    this.marks[at >> 5] |= 1 << at;
    this.isEmpty = false;
  }

  /** Marks a voxel, by the axes of a line along `axis`. */
  markOnLine(axis: Axis, u: number, v: number, w: number): void {
    if (axis === 2) this.mark(u + 0.5, v + 0.5, w + 0.5);
    else if (axis === 0) this.mark(w + 0.5, u + 0.5, v + 0.5);
    else this.mark(v + 0.5, w + 0.5, u + 0.5);
  }

  /** The others may come from another thread. */
  addAll({ isEmpty, marks }: Doubts): this {
    this.isEmpty &&= isEmpty;
    for (let i = 0; i < marks.length && !isEmpty; i++) this.marks[i] |= marks[i];
    return this;
  }

  /** Whether a box in voxels may lie within a voxel of a marked point. Nothing may be marked after this. */
  areNear(box: Float64Array): boolean {
    if (this.isEmpty) return false;
    const sums = (this.#sums ??= this.#sum());
    const left = this.#place(0, box[0] - 1) - 1;
    const right = this.#place(0, box[3] + 1);
    const front = this.#place(1, box[1] - 1) - 64;
    const back = this.#place(1, box[4] + 1);
    const bottom = this.#place(2, box[2] - 1) - 64 * 64;
    const top = this.#place(2, box[5] + 1);
    return (
      sums[top + back + right] - sums[top + back + left] - sums[top + front + right] + sums[top + front + left] >
      sums[bottom + back + right] -
        sums[bottom + back + left] -
        sums[bottom + front + right] +
        sums[bottom + front + left]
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

  /** What one coordinate adds to its block's place. */
  #place(axis: number, voxels: number): number {
    return (1 + (clamp(voxels * this.#scale, 0, this.#lasts[axis]) | 0)) << (6 * axis);
  }

  #sum(): Int32Array {
    const sums = new Int32Array(64 * 64 * (this.#lasts[2] + 2));
    for (let z = 1; z <= this.#lasts[2] + 1; z++) {
      for (let y = 1; y <= this.#lasts[1] + 1; y++) {
        for (let row = 64 * (64 * z + y), at = row + 1, inRow = 0; at <= row + this.#lasts[0] + 1; at++) {
          inRow += (this.marks[at >> 5] >>> at) & 1;
          sums[at] = inRow + sums[at - 64] + sums[at - 64 * 64] - sums[at - 65 * 64];
        }
      }
    }
    return sums;
  }
}
