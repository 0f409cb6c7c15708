import type { Window } from '../grid/window.js';
import { lowBits } from '../volume/bits.js';

/** The sum of crossings along each z column so far, and the bits that follow from it. */
export class Columns {
  /** Indexed y × nx + x. */
  readonly sums: Int32Array;
  readonly #nx: number;
  /** The bits of a sum that make it inside: the lowest for parity, else all. */
  readonly #inside: number;

  constructor(nx: number, ny: number, rule: 'parity' | 'nonzero') {
    this.sums = new Int32Array(nx * ny);
    this.#nx = nx;
    this.#inside = rule === 'parity' ? 1 : -1;
  }

  /** Fills the columns that enter `band` inside, and counts them. `data` starts at the column `offset`. */
  carry(band: Window, data: Int32Array, offset: number): number {
    const { sums } = this;
    const inside = this.#inside;
    const [a, b, c, d] = sliceMasks(band[2], band[5]);
    let filled = 0;
    for (let y = band[1]; y < band[4]; y++) {
      for (let column = y * this.#nx + band[0], end = y * this.#nx + band[3]; column < end; column++) {
        if ((sums[column] & inside) === 0) continue;
        const word = (column - offset) * 4;
        data[word] = a;
        data[word + 1] = b;
        data[word + 2] = c;
        data[word + 3] = d;
        filled++;
      }
    }
    return filled;
  }

  /** Adds crossings at slice z, flips the slices from there to `top` where inside changes, and tells how many more columns are inside. */
  cross(z: number, top: number, rays: Int32Array, from: number, to: number, data: Int32Array, offset: number): number {
    const { sums } = this;
    const inside = this.#inside;
    const [a, b, c, d] = sliceMasks(z, top);
    let entered = 0;
    for (let i = from; i < to; i++) {
      const column = rays[i] >> 1;
      const before = sums[column];
      const after = (sums[column] = before + (rays[i] & 1) * 2 - 1);
      const change = +((before & inside) === 0) - +((after & inside) === 0);
      if (change === 0) continue;
      const word = (column - offset) * 4;
      data[word] ^= a;
      data[word + 1] ^= b;
      data[word + 2] ^= c;
      data[word + 3] ^= d;
      entered += change;
    }
    return entered;
  }
}

/** The four words of a texel with the slices `from` up to `to` of one layer set. */
function sliceMasks(from: number, to: number): number[] {
  const layer = from & ~127;
  const mask = (first: number) => lowBits(to - layer - first) & ~lowBits(from - layer - first);
  return [mask(96), mask(64), mask(32), mask(0)];
}
