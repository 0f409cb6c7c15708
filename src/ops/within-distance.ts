// Finds the voxels within a distance of any source voxel. It is the exact Euclidean distance transform of Felzenszwalb
// and Huttenlocher, done a slice at a time, so that it holds no more than a few numbers for each column:
//   along z, the nearest source of each column is read from the bits;
//   along x, the lower envelope of parabolas gives the squared distance within the plane of x and z;
//   along y, what is left of the distance covers some rows to either side, which two sweeps pass on.
import type { Task } from '../core/task.js';
import { inPieces, spansOf, type Span } from '../core/threads/in-pieces.js';
import type { Kernel } from '../core/threads/kernel.js';
import { COLUMN_WORDS, lowBits, WORD_SLICES, wordIndex } from '../volume/bits.js';
import type { Volume } from '../volume/volume.js';
import { ROUNDING, RowEnvelope } from './row-envelope.js';

/** More slices than any grid has. */
const FAR = 1 << 20;
const VOXELS_PER_STEP = 1 << 18;
const VOXELS_PER_MILLISECOND = 1e5;

/** To grow, the sources are the set voxels. To shrink, they are the empty ones and all beyond the grid. */
interface Sources extends Pick<Volume, 'dims' | 'voxelSize' | 'data'> {
  radius: number;
  shrinks: boolean;
}

/** The bits of a volume that has grown or shrunk by `radius`. */
export async function growOrShrink(volume: Volume, radius: number, shrinks: boolean, task: Task): Promise<Uint32Array> {
  const { dims, voxelSize } = volume;
  const [nx, ny, nz] = dims;
  const work = {
    name: 'withinDistance' as const,
    kernel: withinDistanceKernel,
    input: { dims, voxelSize, data: volume.data, radius, shrinks },
    pieces: spansOf(nz, WORD_SLICES),
    milliseconds: (nx * ny * nz) / VOXELS_PER_MILLISECOND,
  };
  const data = new Uint32Array(volume.data.length);
  let bottom = 0;
  for await (const reached of inPieces(work, task)) {
    const first = wordIndex(nx, ny, 0, 0, bottom);
    const flip = shrinks ? lowBits(nz - bottom) : 0;
    await task.inSteps(nx * ny, VOXELS_PER_STEP, (from, to) => {
      for (let column = from; column < to; column++) data[first + column * COLUMN_WORDS] = reached[column] ^ flip;
    });
    bottom += WORD_SLICES;
  }
  return data;
}

/** For the slices of one word, gives each column's word of the voxels that are within the radius of a source. */
export const withinDistanceKernel: Kernel<Sources, Span, Int32Array> = async (sources, task) => {
  const { dims, voxelSize, radius, shrinks } = sources;
  const [nx, ny] = dims;
  const columns = new ColumnSources(sources);
  const envelope = new RowEnvelope(dims, voxelSize, radius, shrinks);
  const gaps = new Int32Array(nx);
  // For each voxel of a slice, how many rows it covers to either side, or −1 if it is not within the distance itself.
  const reach = new Int16Array(nx * ny);
  const carried = new Int32Array(nx);
  const fromBorder = shrinks ? envelope.fullReach : -1;
  const rowsPerStep = Math.ceil(VOXELS_PER_STEP / nx);

  return async ([bottom, top]) => {
    const reached = new Int32Array(nx * ny);
    await task.inSteps(nx * ny, VOXELS_PER_STEP / WORD_SLICES, (from, to) => columns.load(bottom, from, to));
    for (let bit = 0; bit < top - bottom; bit++) {
      carried.fill(fromBorder);
      await task.inSteps(ny, rowsPerStep, (from, to) => {
        for (let y = from; y < to; y++) {
          columns.measure(bit, y * nx, gaps);
          envelope.findReach(gaps, reach, y * nx);
          carryUp(reach, y * nx, carried);
        }
      });
      carried.fill(fromBorder);
      await task.inSteps(ny, rowsPerStep, (from, to) => {
        for (let y = ny - 1 - from; y >= ny - to; y--) carryDown(reach, y * nx, carried, reached, 1 << bit);
      });
    }
    return reached;
  };
};

/** Gives a row the reach of the row before it, less one, where that is more than its own. */
function carryUp(reach: Int16Array, first: number, carried: Int32Array): void {
  for (let x = 0; x < carried.length; x++) reach[first + x] = carried[x] = larger(carried[x] - 1, reach[first + x]);
}

/** The same in the other direction, which sets `bit` in `reached` wherever there is any reach. */
function carryDown(reach: Int16Array, first: number, carried: Int32Array, reached: Int32Array, bit: number): void {
  for (let x = 0; x < carried.length; x++) {
    const left = larger(carried[x] - 1, reach[first + x]);
    carried[x] = left;
    reached[first + x] |= bit & ~(left >> 31);
  }
}

/** Without a branch, which a long offset would make hard to predict. */
const larger = (a: number, b: number) => a - ((a - b) & ((a - b) >> 31));

/** The sources of each column: a word for the 32 slices at hand, and the nearest one below and above those. */
class ColumnSources {
  readonly #sources: Sources;
  readonly #words: Int32Array;
  /** Both count from the word's first slice. */
  readonly #below: Int32Array;
  readonly #above: Int32Array;

  constructor(sources: Sources) {
    const columns = sources.dims[0] * sources.dims[1];
    this.#sources = sources;
    [this.#words, this.#below, this.#above] = [0, 1, 2].map(() => new Int32Array(columns));
  }

  /** Reads some columns around the word that starts at the slice `bottom`, as far as the radius goes. */
  load(bottom: number, from: number, to: number): void {
    const { dims, voxelSize, data, radius, shrinks } = this.#sources;
    const [nx, ny, nz] = dims;
    const flip = shrinks ? -1 : 0;
    const range = Math.min(nz, Math.floor((radius * ROUNDING) / voxelSize[2])) + WORD_SLICES;
    for (let column = from; column < to; column++) {
      let below = shrinks ? -1 : -FAR;
      for (let z = bottom - WORD_SLICES; z > below && z >= Math.max(0, bottom - range); z -= WORD_SLICES) {
        const word = data[wordIndex(nx, ny, column, 0, z)] ^ flip;
        if (word) below = z + 31 - Math.clz32(word);
      }
      let above = shrinks ? nz : FAR;
      for (let z = bottom + WORD_SLICES; z < above && z < Math.min(nz, bottom + range); z += WORD_SLICES) {
        const word = data[wordIndex(nx, ny, column, 0, z)] ^ flip;
        if (word) above = z + 31 - Math.clz32(word & -word);
      }
      this.#words[column] = data[wordIndex(nx, ny, column, 0, bottom)] ^ flip;
      this.#below[column] = below - bottom;
      this.#above[column] = above - bottom;
    }
  }

  /** For a row of columns, how many slices it is from one of the word's to the nearest source. */
  measure(bit: number, firstColumn: number, gaps: Int32Array): void {
    const words = this.#words;
    const below = this.#below;
    const above = this.#above;
    for (let x = 0, column = firstColumn; x < gaps.length; x++, column++) {
      const upward = words[column] >> bit;
      if (upward & 1) {
        gaps[x] = 0;
        continue;
      }
      const downward = words[column] << (31 - bit);
      const up = upward ? 31 - Math.clz32(upward & -upward) : above[column] - bit;
      const down = downward ? Math.clz32(downward) : bit - below[column];
      gaps[x] = up < down ? up : down;
    }
  }
}
