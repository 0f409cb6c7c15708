// A piece is a region of set voxels that are connected face to face. Pieces rank by size, and equal ones by their first
// voxel in the order of `toDense`.
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import { wordCount } from '../volume/bits.js';
import { checkFieldHeldWhole, Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';
import { headerOf } from '../volume/voxel-grid.js';
import { countCavities } from './cavities.js';
import { withBits } from './result.js';
import { findRegions, forEachRun, setRegions, type Regions } from './runs.js';

const MAX_LABEL = 0xffff;

export interface PieceCounts {
  pieces: number;
  cavities: number;
}

export async function countPieces(volume: Volume, task: Task, isSurface = false): Promise<PieceCounts> {
  const { count } = await findRegions(volume, isSurface ? 'surface' : 'set', task);
  return { pieces: count, cavities: await countCavities(volume, task) };
}

export async function largestPiece(volume: Volume, task: Task): Promise<Volume> {
  const pieces = await findRegions(volume, 'set', task);
  return withBits(volume, await bitsOfPiece(pieces, await findLargest(pieces, task), task), task);
}

export async function findLargest(pieces: Regions, task: Task): Promise<number> {
  const area = pieces.dims[0] * pieces.dims[1];
  const sizes = await measurePieces(pieces, task);
  let [largest, largestSize, firstVoxel] = [0, 0, 0];
  await forEachRun(pieces, task, (piece, column, start) => {
    const voxel = column + area * start;
    if (sizes[piece] < largestSize || (sizes[piece] === largestSize && voxel > firstVoxel)) return;
    [largest, largestSize, firstVoxel] = [piece, sizes[piece], voxel];
  });
  return largest;
}

export async function bitsOfPiece(pieces: Regions, chosen: number, task: Task): Promise<Uint32Array> {
  const data = new Uint32Array(wordCount(pieces.dims));
  await setRegions(pieces, (piece) => piece === chosen, data, task);
  return data;
}

/** Labels each piece with its rank, from 1. */
export async function components(volume: Volume, task: Task): Promise<Field> {
  checkFieldHeldWhole('label', volume.dims);
  const pieces = await findRegions(volume, 'set', task);
  if (pieces.count > MAX_LABEL) {
    const problem = `${pieces.count} pieces are over the limit of ${MAX_LABEL} labels`;
    throw new VoxelError('too-large', `${problem}; use largestPiece or countPieces, or remove specks with offset`);
  }
  const data = await drawLabels(pieces, await rankPieces(pieces, task), task);
  return new Field({ ...headerOf(volume), kind: 'label', data, warnings: [...volume.warnings], stats: volume.stats });
}

/** How many voxels each has. */
export async function measurePieces(pieces: Regions, task: Task): Promise<Float64Array> {
  const sizes = new Float64Array(pieces.count);
  await forEachRun(pieces, task, (piece, _, start, end) => void (sizes[piece] += end - start));
  return sizes;
}

async function rankPieces(pieces: Regions, task: Task): Promise<Uint16Array> {
  const area = pieces.dims[0] * pieces.dims[1];
  const sizes = new Float64Array(pieces.count);
  const firstVoxels = new Float64Array(pieces.count).fill(Infinity);
  await forEachRun(pieces, task, (piece, column, start, end) => {
    sizes[piece] += end - start;
    if (column + area * start < firstVoxels[piece]) firstVoxels[piece] = column + area * start;
  });
  const order = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a] || firstVoxels[a] - firstVoxels[b]);
  const ranks = new Uint16Array(pieces.count);
  for (const [place, piece] of order.entries()) ranks[piece] = place + 1;
  return ranks;
}

/** Labels are drawn for this many columns at a time, which is a page of memory in each slice. */
const STRIP_COLUMNS = 1 << 11;

/**
 * Runs go along z and a field's rows along x, so writing run by run would miss the cache at every voxel. Instead, for a
 * strip of columns, the ends of the runs are listed by slice, and each slice is the one below it with those applied.
 */
async function drawLabels({ dims, firstRun, limits, regionOf }: Regions, labels: Uint16Array, task: Task) {
  const [nx, ny, nz] = dims;
  const data = new Uint16Array(nx * ny * nz);
  const strip = new Uint16Array(STRIP_COLUMNS);
  // Linked lists of the places in `limits`, which count from the strip's first and end with −1.
  const firstInSlice = new Int32Array(nz + 1);
  const [next, columnOf] = [0, 1].map(() => new Int32Array(Math.min(limits.length, STRIP_COLUMNS * (nz + 1))));

  function drawStrip(from: number, to: number): void {
    const base = 2 * firstRun[from];
    let [left, right] = [to - from, 0];
    firstInSlice.fill(-1);
    for (let column = 0, end = 0; column < to - from; column++) {
      for (const last = 2 * firstRun[from + column + 1] - base; end < last; end++) {
        next[end] = firstInSlice[limits[base + end]];
        firstInSlice[limits[base + end]] = end;
        columnOf[end] = column;
        left = Math.min(left, column);
        right = column + 1;
      }
    }
    const used = strip.subarray(left, right);
    for (let z = 0, openRuns = 0; z <= nz; z++) {
      for (let end = firstInSlice[z]; end >= 0; end = next[end]) {
        strip[columnOf[end]] ^= labels[regionOf[(base + end) >> 1]];
        openRuns += 1 - 2 * (end & 1);
      }
      // What stays empty is not written, so its pages of memory are never taken.
      if (openRuns > 0) data.set(used, z * nx * ny + from + left);
    }
  }

  await task.inSteps(nx * ny, STRIP_COLUMNS, (from, to) => {
    drawStrip(from, to);
    task.report(from / (nx * ny));
  });
  return data;
}
