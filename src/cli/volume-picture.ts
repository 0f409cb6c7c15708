import type { Setting } from '../preview/numbers.js';
import { renderStill } from '../preview/still.js';
import type { Task } from '../core/task.js';
import type { RgbaImage, Vec3 } from '../core/types.js';
import { LAYER_SLICES, wordCount, wordIndex } from '../volume/bits.js';
import { joinColors, type VoxelColors } from '../volume/colors.js';
import type { Layer } from '../volume/stream.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { Volume } from '../volume/volume.js';

/** More voxels on a side than this would not show in the picture. */
const LONGEST_SIDE = 1024;

/** Draws a volume whose layers pass by. A large one is kept smaller, with a voxel set where any that it joins is. */
export class VolumePicture {
  readonly #header: GridHeader;
  /** Each kept voxel joins 2^shift on every axis. */
  readonly #shift: number;
  readonly #dims: Vec3;
  readonly #data: Uint32Array;
  readonly #colors: VoxelColors[] = [];

  constructor(header: GridHeader) {
    this.#header = header;
    this.#shift = Math.max(0, Math.ceil(Math.log2(Math.max(...header.dims) / LONGEST_SIDE)));
    this.#dims = header.dims.map((length) => Math.ceil(length / 2 ** this.#shift)) as Vec3;
    this.#data = new Uint32Array(wordCount(this.#dims));
  }

  async add({ index, data, count, colors }: Layer, task: Task): Promise<void> {
    const [nx, ny] = this.#header.dims;
    const [width, height] = this.#dims;
    const shift = this.#shift;
    if (shift === 0) this.#data.set(data, index * data.length);
    await task.inSteps(shift > 0 && count > 0 ? ny : 0, 64, (from, to) => {
      for (let y = from; y < to; y++) {
        for (let bottom = 0; bottom < LAYER_SLICES; bottom += 32) {
          const z = (index * LAYER_SLICES + bottom) >> shift;
          const [source, target] = [wordIndex(nx, ny, 0, y, bottom), wordIndex(width, height, 0, y >> shift, z)];
          for (let x = 0; x < nx; x++) {
            const word = data[source + 4 * x];
            if (word) this.#data[target + 4 * (x >> shift)] |= shrink(word | 0, shift) << (z & 31);
          }
        }
      }
    });
    if (colors) this.#colors[index] = shift ? await this.#shrinkColors(colors, task) : colors;
  }

  /** A square picture of `pixels` a side. */
  async render(pixels: number, task: Task, setting: Setting = {}): Promise<RgbaImage> {
    const { voxelSize } = this.#header;
    const [width, height] = this.#dims;
    const volume = new Volume({
      ...this.#header,
      dims: this.#dims,
      data: this.#data,
      voxelSize: voxelSize.map((size) => size * 2 ** this.#shift) as Vec3,
      colors: this.#colors.length
        ? joinColors(this.#colors, width * height * (LAYER_SLICES >> this.#shift))
        : undefined,
    });
    return renderStill(volume, undefined, setting, pixels, task);
  }

  /** A kept voxel takes the colour of the last one that it joins. */
  async #shrinkColors({ index, rgb }: VoxelColors, task: Task): Promise<VoxelColors> {
    const [nx, ny] = this.#header.dims;
    const [width, height] = this.#dims;
    const shift = this.#shift;
    const kept = new Map<number, number>();
    await task.inSteps(index.length, 1 << 16, (from, to) => {
      for (let i = from; i < to; i++) {
        const row = Math.floor(index[i] / nx);
        const [x, y, z] = [index[i] - row * nx, row % ny, Math.floor(row / ny)];
        kept.set((x >> shift) + width * ((y >> shift) + height * (z >> shift)), rgb[i]);
      }
    });
    const sorted = Float64Array.from(kept.keys()).sort();
    return { index: sorted, rgb: Uint32Array.from(sorted, (voxel) => kept.get(voxel) ?? 0) };
  }
}

/** Halves a word `times` times: each two bits become their OR, and move together to its low end. */
function shrink(word: number, times: number): number {
  for (let i = 0; i < times; i++) {
    word = (word | (word >>> 1)) & 0x55555555;
    word = (word | (word >>> 1)) & 0x33333333;
    word = (word | (word >>> 2)) & 0x0f0f0f0f;
    word = (word | (word >>> 4)) & 0x00ff00ff;
    word = (word | (word >>> 8)) & 0x0000ffff;
  }
  return word;
}
