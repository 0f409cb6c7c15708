// From voxels to blocks. In Minecraft y is up, so a z-up (x, y, z) becomes (x, z, ny − 1 − y).
import { Palette } from '../../color/palette.js';
import { checkBytes, MAX_RESULT_BYTES } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { say } from '../../core/wording.js';
import { COLUMN_WORDS, LAYER_SLICES, wordIndex } from '../../volume/bits.js';
import { placeOf } from '../../volume/colors.js';
import type { Layer, VolumeStream } from '../../volume/stream.js';
import type { WrittenVoxels } from '../volume/writer.js';
import { blocksOf, type Block } from './block.js';

/** Of Java Edition 1.16.5. Later versions upgrade what they load, but an earlier one may refuse it. */
export const DATA_VERSION = 2586;
const AIR: Block = { id: 'minecraft:air', properties: {}, state: 'minecraft:air', rgb: 0 };

export interface Build {
  /** Along Minecraft's x, y and z. */
  size: Vec3;
  /** Air, and then the blocks that are used, the commonest first. */
  blocks: Block[];
  /** How many there are of each. */
  counts: number[];
  /** From the bottom up, each block's place in `blocks`, with x fastest. A floor is overwritten by the next. */
  floors(): AsyncIterable<Uint16Array>;
  /** What there is to tell, once the floors have been played. */
  findings(): WrittenVoxels;
}

/**
 * A voxel becomes the block nearest to its colour. One without a colour, as on the inside, becomes the block that is
 * commonest among the others, or else the table's first.
 */
export async function planBuild(stream: VolumeStream, task: Task, table = blocksOf()): Promise<Build> {
  const { dims, up } = stream.header;
  const [nx, ny, nz] = dims;
  const size: Vec3 = up === 'z' ? [nx, nz, ny] : dims;
  // The game holds the whole box, air too, in one array.
  checkBytes(
    `a schematic of ${size.join(' × ')} blocks`,
    nx * ny * nz,
    MAX_RESULT_BYTES - 1,
    say`use {tight: true}, or a smaller {size}`,
  );
  const { nearest } = new Palette(table.map(({ rgb }) => rgb));
  // A table may give one block several colours.
  const firstOf = table.map(({ state }) => table.findIndex((other) => other.state === state));

  const layers: Layer[] = [];
  const used = new Float64Array(table.length);
  let uncolored = 0;
  for await (const layer of stream.slabs()) {
    layers.push({ ...layer, data: layer.data.slice() });
    uncolored += layer.count;
    const { index, rgb } = layer.colors ?? { index: [], rgb: [] };
    await task.inSteps(rgb.length, 1 << 15, (from, to) => {
      for (let i = from; i < to; i++) {
        const row = Math.floor(index[i] / nx);
        const z = Math.floor(row / ny);
        if (((layer.data[wordIndex(nx, ny, index[i] % nx, row % ny, z)] >>> z) & 1) === 0) continue;
        used[firstOf[nearest(rgb[i])]]++;
        uncolored--;
      }
    });
  }
  const order = [...table.keys()].sort((a, b) => used[b] - used[a]);
  used[order[0]] += uncolored;
  const kept = order.filter((entry) => used[entry] > 0);
  const numberOf = Uint16Array.from(firstOf, (entry) => 1 + kept.indexOf(entry));
  const total = layers.reduce((sum, { count }) => sum + count, 0);

  /** Tells whether the row has a block. */
  function fillRow(row: Uint16Array, y: number, z: number): boolean {
    const { data, colors } = layers[Math.floor(z / LAYER_SLICES)];
    const slice = z % LAYER_SLICES;
    const first = wordIndex(nx, ny, 0, y, slice);
    let any = 0;
    for (let x = 0; x < nx; x++) any |= row[x] = (data[first + COLUMN_WORDS * x] >>> slice) & 1;
    if (!any || !colors) return any > 0;
    const start = nx * (y + ny * slice);
    for (let i = placeOf(colors, start); colors.index[i] < start + nx; i++) {
      row[colors.index[i] - start] &&= numberOf[nearest(colors.rgb[i])];
    }
    return true;
  }

  let [lowest, highest] = [Infinity, -Infinity];
  async function* floors() {
    const [width, height, length] = size;
    const floor = new Uint16Array(width * length);
    for (let y = 0; y < height; y++) {
      await task.inSteps(length, 256, (from, to) => {
        for (let z = from; z < to; z++) {
          const row = floor.subarray(z * width, (z + 1) * width);
          if (up === 'z' ? fillRow(row, length - 1 - z, y) : fillRow(row, y, z))
            [lowest, highest] = [Math.min(lowest, y), y];
        }
      });
      task.report(y / height);
      yield floor;
    }
  }

  return {
    size,
    blocks: [AIR, ...kept.map((entry) => table[entry])],
    counts: [nx * ny * nz - total, ...kept.map((entry) => used[entry])],
    floors,
    findings: () => ({
      blocks: Object.fromEntries(kept.map((entry) => [table[entry].state, used[entry]])),
      height: Math.max(0, highest + 1 - lowest),
    }),
  };
}

/** The same voxels, in the colours of the blocks that they become. */
export function inBlockColors(stream: VolumeStream, table = blocksOf()): VolumeStream {
  const { colors: blockColors, nearest } = new Palette(table.map(({ rgb }) => rgb));
  return {
    header: stream.header,
    async *slabs() {
      for await (const { colors, ...layer } of stream.slabs()) {
        yield { ...layer, colors: colors && { ...colors, rgb: colors.rgb.map((rgb) => blockColors[nearest(rgb)]) } };
      }
    },
  };
}
