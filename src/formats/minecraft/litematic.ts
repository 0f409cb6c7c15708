// Litematica's schematic of version 5, with one region. Its blocks are one string of bits, lowest first, cut into
// big-endian longs. A block may lie across two of them.
import { Int32 } from 'nbtify';
import type { Writer } from '../volume/writer.js';
import { DATA_VERSION, planBuild } from './build.js';
import { writeNbt } from './nbt.js';

const NAME = 'voxel-view';

const xyz = (values: number[]) => ({ x: new Int32(values[0]), y: new Int32(values[1]), z: new Int32(values[2]) });

export const writeLitematic: Writer = async (stream, sink, task, options) => {
  const { size, blocks, counts, floors, findings } = await planBuild(stream, task, options?.blocks);
  const volume = size[0] * size[1] * size[2];
  // The reader derives this from the palette's length.
  const bits = Math.max(2, 32 - Math.clz32(blocks.length - 1));
  const root = {
    Version: new Int32(5),
    MinecraftDataVersion: new Int32(DATA_VERSION),
    Metadata: {
      Name: NAME,
      Author: '',
      Description: '',
      RegionCount: new Int32(1),
      TotalVolume: new Int32(volume),
      TotalBlocks: new Int32(volume - counts[0]),
      EnclosingSize: xyz(size),
      // No date, so that the same voxels give the same bytes.
      TimeCreated: 0n,
      TimeModified: 0n,
    },
    Regions: {
      [NAME]: {
        Position: xyz([0, 0, 0]),
        Size: xyz(size),
        BlockStatePalette: blocks.map(({ id, state, properties }) => ({
          Name: id,
          ...(state !== id && { Properties: properties }),
        })),
        Entities: [],
        TileEntities: [],
        PendingBlockTicks: [],
        PendingFluidTicks: [],
        BlockStates: new BigInt64Array(),
      },
    },
  };
  const bytes = packLongs(floors(), bits, size[0] * size[2]);
  await writeNbt('', root, { depth: 3, length: Math.ceil((volume * bits) / 64), bytes }, sink);
  return findings();
};

async function* packLongs(floors: AsyncIterable<Uint16Array>, bits: number, area: number) {
  // Byte n of the string goes to n ^ 7, which turns each long around. An unfinished long stays at the start.
  const bytes = new Uint8Array(Math.ceil((area * bits) / 8) + 16);
  let [at, waiting, waitingBits] = [0, 0, 0];
  for await (const floor of floors) {
    for (let i = 0; i < floor.length; i++) {
      waiting |= floor[i] << waitingBits;
      for (waitingBits += bits; waitingBits >= 8; waitingBits -= 8, waiting >>= 8) bytes[at++ ^ 7] = waiting;
    }
    const finished = at - (at % 8);
    if (finished > 0) yield bytes.subarray(0, finished);
    bytes.copyWithin(0, finished, finished + 8);
    at -= finished;
  }
  if (at === 0 && waitingBits === 0) return;
  for (; at < 8; waiting = 0) bytes[at++ ^ 7] = waiting;
  yield bytes.subarray(0, 8);
}
