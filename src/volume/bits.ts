// Sizes, masks and counts for the packed bits of a volume.
import { checkBytes, MAX_RESULT_BYTES } from '../core/limits.js';
import type { Vec3 } from '../core/types.js';
import { onlyFor, say } from '../core/wording.js';
import { COLUMN_WORDS, firstSliceOf, LAYER_BITS, LAYER_SLICES, WORD_SLICES, wordInColumn } from './bit-layout.js';

export * from './bit-layout.js';

export function layerCount(dims: Vec3): number {
  return Math.ceil(dims[2] / LAYER_SLICES);
}

export function layerWords(dims: Vec3): number {
  return dims[0] * dims[1] * COLUMN_WORDS;
}

export function wordCount(dims: Vec3): number {
  return layerCount(dims) * layerWords(dims);
}

/** The word that holds voxel (x, y, z), as its bit z & 31. */
export function wordIndex(nx: number, ny: number, x: number, y: number, z: number): number {
  return (((z >> LAYER_BITS) * ny + y) * nx + x) * COLUMN_WORDS + wordInColumn(z);
}

/** A word with its lowest `count` bits set; `count` may lie outside 0 to 32. */
export function lowBits(count: number): number {
  return count <= 0 ? 0 : count >= 32 ? -1 : ~(-1 << count);
}

/** For each n from 0 to 128, the texel with its lowest n slices set. */
export const SLICES_BELOW = Int32Array.from({ length: (LAYER_SLICES + 1) * COLUMN_WORDS }, (_, i) =>
  lowBits(Math.floor(i / COLUMN_WORDS) - firstSliceOf(i % COLUMN_WORDS)),
);

/** Refuses a volume that is too large to hold whole. */
export function checkHeldWhole(dims: Vec3): void {
  const advice = say`use a smaller {size}${onlyFor('code', ', voxelizeLayers')}${onlyFor(['code', 'page'], ' or the command line')}`;
  checkBytes(`a volume of ${dims.join(' × ')} voxels`, wordCount(dims) * 4, MAX_RESULT_BYTES, advice);
}

export function popCount(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** ORs `length` words of `more` into `data`, and counts the new bits. Where `more` is empty, `data` is not touched. */
export function uniteWords(data: Int32Array, at: number, more: Int32Array, from: number, length: number): number {
  let added = 0;
  for (let i = 0; i < length; i++) {
    const word = more[from + i];
    if (word === 0) continue;
    added += popCount(word & ~data[at + i]);
    data[at + i] |= word;
  }
  return added;
}

export function countBits(data: Uint32Array): number {
  const words = new Int32Array(data.buffer, data.byteOffset, data.length);
  let count = 0;
  for (let i = 0; i < words.length; i += COLUMN_WORDS) {
    if ((words[i] | words[i + 1] | words[i + 2] | words[i + 3]) === 0) continue;
    count += popCount(words[i]) + popCount(words[i + 1]) + popCount(words[i + 2]) + popCount(words[i + 3]);
  }
  return count;
}

/** Whether the last layer has a bit at z ≥ nz. */
export function hasBitsAbove(dims: Vec3, data: Uint32Array): boolean {
  const slices = dims[2] % LAYER_SLICES;
  if (slices === 0) return false;
  const [a, b, c, d] = [0, 1, 2, 3].map((word) => ~lowBits(slices - firstSliceOf(word)));
  for (let i = data.length - layerWords(dims); i < data.length; i += COLUMN_WORDS) {
    if ((data[i] & a) | (data[i + 1] & b) | (data[i + 2] & c) | (data[i + 3] & d)) return true;
  }
  return false;
}

/** Yields the voxels set as [x, y, z]: x fastest, then y, then z. It reads each word once, not once a slice. */
export function* setVoxels([nx, ny, nz]: Vec3, data: Uint32Array): Generator<Vec3, void> {
  const columns = new Uint32Array(nx * ny);
  for (let bottom = 0; bottom < nz; bottom += WORD_SLICES) {
    const first = wordIndex(nx, ny, 0, 0, bottom);
    let used = 0;
    for (let column = 0; column < nx * ny; column++) if (data[first + column * COLUMN_WORDS]) columns[used++] = column;
    for (let z = bottom; z < Math.min(nz, bottom + WORD_SLICES); z++) {
      for (let i = 0; i < used; i++) {
        const column = columns[i];
        if ((data[first + column * COLUMN_WORDS] >>> (z & 31)) & 1) yield [column % nx, Math.floor(column / nx), z];
      }
    }
  }
}
