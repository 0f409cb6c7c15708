import { cutAlong, sideOf, type VoxelWindow } from '../grid/window.js';
import { COLUMN_WORDS, LAYER_SLICES, SLICES_BELOW } from '../volume/bits.js';
import type { ChangeList, Pass, Work } from '../grid/engine.js';
import { bandsOf, bandOrigin } from './bands.js';
import { rowOf, signOf, sliceOf, xOf } from './crossing-code.js';
import { claimPage, pageTable } from './pages.js';
import { Rays } from './rays.js';

/** Fills by the crossings below each centre. It writes only columns that have a voxel, so empty memory is never touched. */
export async function solidPass(rule: 'parity' | 'nonzero', work: Work): Promise<Pass> {
  const rays = await Rays.along(2, work);
  const columns = new Columns(work.dims[0], work.dims[1], rule);
  /** How many columns of each band are inside. */
  const inside = bandsOf(work, work.window).map(() => 0);
  return {
    async draw(layer, data) {
      const nextBand = await rays.bands(rays.nextLayer(layer));
      columns.count = 0;
      columns.pages = pageTable(data);
      for (let i = 0; i < inside.length; i++) {
        const band = nextBand();
        if (inside[i] > 0) columns.carry(band.window, data);
        await rays.inOrder(band, (codes, from, to) => {
          inside[i] += columns.cross(
            codes,
            from,
            to,
            bandOrigin(work, band.window),
            ((layer[5] - 1) % LAYER_SLICES) + 1,
            data,
          );
        });
        await work.task.pause();
      }
      return columns.count;
    },
    async listChanges(list) {
      const { window } = work;
      for (const layer of cutAlong(window, 2, LAYER_SLICES)) {
        const nextBand = await rays.bands(rays.nextLayer(layer));
        for (let i = 0; i < inside.length; i++) {
          const band = nextBand();
          const firstRow = bandOrigin(work, band.window);
          await rays.inOrder(band, (codes, from, to) => {
            inside[i] += columns.list(codes.subarray(from, to), firstRow, layer[2] & -LAYER_SLICES, window, list);
          });
          await work.task.pause();
        }
      }
      if (inside.some((count) => count > 0)) columns.endAll(window, list);
    },
  };
}

/** The sum of crossings along each z column so far, and the bits that follow from it. */
class Columns {
  /** Voxels set. */
  count = 0;
  /** Of the layer being drawn. */
  pages: Uint8Array = new Uint8Array(0);
  /** Indexed y × nx + x. */
  readonly #sums: Int32Array;
  readonly #nx: number;
  /** The bits of a sum that make it inside: the lowest for parity, else all. */
  readonly #inside: number;

  constructor(nx: number, ny: number, rule: 'parity' | 'nonzero') {
    this.#sums = new Int32Array(nx * ny);
    this.#nx = nx | 0;
    this.#inside = rule === 'parity' ? 1 : -1;
  }

  /**
   * Fills the columns that are already inside at the bottom of `band`. It can fill from the layer's first slice: only
   * the window's lowest layer may start higher, and there no column is inside yet.
   */
  carry(band: VoxelWindow, data: Int32Array): void {
    const sums = this.#sums;
    const inside = this.#inside;
    const [a, b, c, d] = SLICES_BELOW.subarray(sideOf(band, 2) * COLUMN_WORDS, sideOf(band, 2) * COLUMN_WORDS + 4);
    let filled = 0;
    for (let y = band[1] | 0; y < band[4]; y++) {
      for (let column = (y * this.#nx + band[0]) | 0, end = (y * this.#nx + band[3]) | 0; column < end; column++) {
        if ((sums[column] & inside) === 0) continue;
        data[column * COLUMN_WORDS] = a;
        data[column * COLUMN_WORDS + 1] = b;
        data[column * COLUMN_WORDS + 2] = c;
        data[column * COLUMN_WORDS + 3] = d;
        filled++;
      }
    }
    this.count += filled * sideOf(band, 2);
  }

  /** Adds crossings in order. Where inside changes, it flips the slices from there to `top`. It tells how many more columns are inside. */
  cross(codes: Int32Array, from: number, to: number, firstRow: number, top: number, data: Int32Array): number {
    const sums = this.#sums;
    const inside = this.#inside;
    const nx = this.#nx;
    const pages = this.pages;
    const below = SLICES_BELOW;
    const a = below[top * COLUMN_WORDS];
    const b = below[top * COLUMN_WORDS + 1];
    const c = below[top * COLUMN_WORDS + 2];
    const d = below[top * COLUMN_WORDS + 3];
    let entered = 0;
    let added = 0;
    for (let i = from; i < to; i++) {
      const code = codes[i];
      const column = Math.imul(firstRow + rowOf(code), nx) + xOf(code);
      const before = sums[column];
      const after = (sums[column] = before + signOf(code));
      const change = +((before & inside) === 0) - +((after & inside) === 0);
      if (change === 0) continue;
      const z = sliceOf(code);
      claimPage(data, pages, column * COLUMN_WORDS);
      data[column * COLUMN_WORDS] ^= a ^ below[z * COLUMN_WORDS];
      data[column * COLUMN_WORDS + 1] ^= b ^ below[z * COLUMN_WORDS + 1];
      data[column * COLUMN_WORDS + 2] ^= c ^ below[z * COLUMN_WORDS + 2];
      data[column * COLUMN_WORDS + 3] ^= d ^ below[z * COLUMN_WORDS + 3];
      entered += change;
      added += Math.imul(change, top - z);
    }
    this.count += added;
    return entered;
  }

  /** The same into a list, for the layer that starts at slice `bottom`. */
  list(codes: Int32Array, firstRow: number, bottom: number, window: VoxelWindow, list: ChangeList): number {
    const sums = this.#sums;
    const inside = this.#inside;
    const width = sideOf(window, 0) | 0;
    const corner = (window[1] * width + window[0]) | 0;
    let entered = 0;
    for (let i = 0; i < codes.length; i++) {
      const code = codes[i];
      const y = firstRow + rowOf(code);
      const column = Math.imul(y, this.#nx) + xOf(code);
      const before = sums[column];
      const change = +((before & inside) === 0) - +(((sums[column] = before + signOf(code)) & inside) === 0);
      if (change !== 0) list.addChange(Math.imul(y, width) + xOf(code) - corner, bottom + sliceOf(code), change > 0);
      entered += change;
    }
    return entered;
  }

  /** Ends the runs that reach the window's top. */
  endAll(window: VoxelWindow, list: ChangeList): void {
    for (let y = window[1], column = 0; y < window[4]; y++) {
      for (let x = window[0]; x < window[3]; x++, column++) {
        if (this.#sums[y * this.#nx + x] & this.#inside) list.addChange(column, window[5], false);
      }
    }
  }
}
