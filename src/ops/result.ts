// What the result of an operation takes over from its input: the grid, the colours and the warnings.
import type { Task } from '../core/task.js';
import type { Warning } from '../core/types.js';
import { unitSymbol } from '../core/unit-symbol.js';
import { say, worded } from '../core/wording.js';
import { countBits, WORD_SLICES, wordIndex } from '../volume/bits.js';
import type { VoxelColors } from '../volume/colors.js';
import { voxelVolume } from '../volume/orientation.js';
import { countedVolume, type Volume } from '../volume/volume.js';
import { headerOf, type GridHeader } from '../volume/voxel-grid.js';

/** How many words, runs or numbers simple loops take on between two pauses. */
export const STEP = 1 << 18;

export const CLIPPED: Warning = {
  code: 'clipped',
  ...worded(
    say`The offset reaches beyond the grid, which cuts it off. Voxelize with more {padding} or wider {bounds}.`,
  ),
};

export const NOTHING_LEFT: Warning = {
  code: 'empty',
  message: 'No voxel is left. Check that lengths are in mesh units, and that a wall is at least a voxel thick.',
};

/** A number for a message. */
export const rounded = (value: number) => +value.toPrecision(3);

/** Says that `pieces` of so many voxels in all are gone. `why` goes on from "2 pieces were dropped". */
export function piecesDropped(pieces: number, voxels: number, grid: GridHeader, why: string): Warning {
  const symbol = unitSymbol(grid.unit);
  const volume = `${rounded(voxels * voxelVolume(grid))}${symbol ? ` ${symbol}³` : ''}`;
  const dropped = pieces === 1 ? '1 piece was dropped' : `${pieces} pieces were dropped`;
  return { code: 'pieces-dropped', message: `${dropped}, with a volume of ${volume}${why}.` };
}

/** Both lists, but for warnings of the second whose message the first has. */
export function joinWarnings(first: Warning[], second: Warning[]): Warning[] {
  return [...first, ...second.filter(({ message }) => !first.some((known) => known.message === message))];
}

export async function countSet(data: Uint32Array, task: Task): Promise<number> {
  let count = 0;
  await task.inSteps(data.length, STEP, (from, to) => void (count += countBits(data.subarray(from, to))));
  return count;
}

/** The bits of `a` that are not in `b`. */
export async function bitsWithout(a: Uint32Array, b: Uint32Array, task: Task): Promise<Uint32Array> {
  const data = new Uint32Array(a.length);
  await task.inSteps(a.length, STEP, (from, to) => {
    for (let i = from; i < to; i++) data[i] = a[i] & ~b[i];
  });
  return data;
}

/** A volume with new bits on the grid of `input`. Voxels that are still set keep their colours. */
export async function withBits(
  input: Volume,
  data: Uint32Array,
  task: Task,
  { colors = input.colors, warnings = [] }: { colors?: VoxelColors; warnings?: Warning[] } = {},
): Promise<Volume> {
  const count = await countSet(data, task);
  const found = joinWarnings(input.warnings, warnings);
  const remaining = count > 0 ? found.filter(({ code }) => code !== 'empty') : found;
  if (count === 0 && input.count > 0) remaining.push(NOTHING_LEFT);
  const kept = colors && (await colorsOfSetVoxels(colors, input, data, task));
  return countedVolume({ ...headerOf(input), data, colors: kept, warnings: remaining, stats: input.stats }, count);
}

async function colorsOfSetVoxels(colors: VoxelColors, { dims: [nx, ny] }: Volume, data: Uint32Array, task: Task) {
  const index = new Float64Array(colors.index.length);
  const rgb = new Uint32Array(index.length);
  let kept = 0;
  await task.inSteps(index.length, STEP, (from, to) => {
    for (let i = from; i < to; i++) {
      const row = Math.floor(colors.index[i] / nx);
      const z = Math.floor(row / ny);
      const word = data[wordIndex(nx, ny, colors.index[i] - row * nx, row - z * ny, z)];
      if (((word >>> (z % WORD_SLICES)) & 1) === 0) continue;
      index[kept] = colors.index[i];
      rgb[kept++] = colors.rgb[i];
    }
  });
  return { index: index.slice(0, kept), rgb: rgb.slice(0, kept) };
}
