// A Sponge schematic of version 2, which WorldEdit reads from 7.0 on. Each block is a varint: seven bits a byte, lowest first.
import { Int16, Int32 } from 'nbtify';
import type { Writer } from '../volume/writer.js';
import { DATA_VERSION, planBuild } from './build.js';
import { writeNbt } from './nbt.js';

/** The numbers from this one on take a second byte. A table is too short for a third. */
const TWO_BYTES = 0x80;

export const writeSchem: Writer = async (stream, sink, task, options) => {
  const { size, blocks, counts, floors, findings } = await planBuild(stream, task, options?.blocks);
  const [width, height, length] = size;
  const root = {
    Version: new Int32(2),
    DataVersion: new Int32(DATA_VERSION),
    Width: new Int16(width),
    Height: new Int16(height),
    Length: new Int16(length),
    Offset: new Int32Array(3),
    PaletteMax: new Int32(blocks.length),
    Palette: Object.fromEntries(blocks.map(({ state }, number) => [state, new Int32(number)])),
    BlockEntities: [],
    BlockData: new Int8Array(),
  };

  async function* varints() {
    const bytes = new Uint8Array(2 * width * length);
    for await (const floor of floors()) {
      let at = 0;
      for (let i = 0; i < floor.length; i++) {
        if (floor[i] >= TWO_BYTES) bytes[at++] = floor[i] | TWO_BYTES;
        bytes[at++] = floor[i] >= TWO_BYTES ? floor[i] >> 7 : floor[i];
      }
      yield bytes.subarray(0, at);
    }
  }
  const byteCount = counts.reduce((sum, count, number) => sum + count * (number < TWO_BYTES ? 1 : 2), 0);
  await writeNbt('Schematic', root, { depth: 1, length: byteCount, bytes: varints() }, sink);
  return findings();
};
