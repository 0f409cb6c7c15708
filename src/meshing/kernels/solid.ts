// Notes the inside voxels of the slices as a volume holds them: in a word for each column and each 32 slices.
import { dims } from './frame';
import { List } from './list';
import { firstWordOf, slice, sliceBits, wordBelow } from './marching-cubes';

/** For each column, the word that holds the last slice. Its bits above that slice repeat the slice's own. */
export const solidWords = new List<i32>();

/** For some rows of the last slice. Only the voxels that differ from those below them take any work. */
export function noteSolid(from: i32, to: i32): void {
  if (slice == 0 && from == 0) solidWords.reset(dims[0] * dims[1]);
  if (slice % 32 == 0) for (let i = from * dims[0]; i < to * dims[0]; i++) solidWords[i] = solidWords[i] >> 31;
  for (let y = from; y < to; y++) {
    // The first bit of a row is that of the border.
    for (let x = -1, word = firstWordOf(y); x < dims[0]; x += 32, word++) {
      for (let changed = sliceBits[word] ^ wordBelow(word); changed; changed &= changed - 1) {
        const column = y * dims[0] + x + i32(ctz(changed));
        solidWords[column] = solidWords[column] ^ (-1 << (slice % 32));
      }
    }
  }
}
