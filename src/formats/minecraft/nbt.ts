import { write } from 'nbtify';
import { viewOf } from '../../io/bytes.js';
import { deflate } from '../../io/deflate.js';
import type { Sink } from '../../io/sink.js';

/** The array of blocks, which is too large to hand to the library in one call. */
interface LastArray {
  /** How many compounds it lies in, with the root. */
  depth: number;
  /** In its own elements. */
  length: number;
  bytes: AsyncIterable<Uint8Array>;
}

/** Writes a gzipped NBT file. The very last tag of `root` is an empty array, which gets the content of `array`. */
export async function writeNbt(rootName: string, root: object, array: LastArray, sink: Sink): Promise<void> {
  const file = await write(root, { rootName, endian: 'big', compression: null });
  // It ends with the array's length in four bytes, and then a byte that closes each compound.
  const end = file.length - array.depth;
  viewOf(file).setInt32(end - 4, array.length);
  async function* chunks() {
    yield file.subarray(0, end);
    yield* array.bytes;
    yield file.subarray(end);
  }
  await deflate(chunks(), 'gzip', (packed) => sink.write(packed));
}
