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
  protected readonly lasts: Int32Array;

  constructor(readonly dims: Vec3) {
    this.#scale = 1 / Math.max(2, Math.ceil(Math.max(...dims) / MOST_BLOCKS));
    this.lasts = Int32Array.from(dims, (voxels) => Math.ceil(voxels * this.#scale) - 1);
  }

  /** Takes a point in voxels. One outside the grid marks the nearest block. */
  mark(x: number, y: number, z: number): void {
    const at = this.place(0, x) + this.place(1, y) + this.place(2, z);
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
  addAll({ isEmpty, marks }: Doubts): void {
    this.isEmpty &&= isEmpty;
    for (let i = 0; i < marks.length && !isEmpty; i++) this.marks[i] |= marks[i];
  }

  /** What one coordinate adds to its block's place. */
  protected place(axis: number, voxels: number): number {
    return (1 + (clamp(voxels * this.#scale, 0, this.lasts[axis]) | 0)) << (6 * axis);
  }
}
