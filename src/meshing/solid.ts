// The solid voxels of a field, as a volume.
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { checkBecomesBits } from '../volume/as-bits.js';
import { say } from '../core/wording.js';
import { checkHeldWhole, COLUMN_WORDS, countBits, WORD_SLICES, wordCount, wordIndex } from '../volume/bits.js';
import { packSlice, type Field } from '../volume/field.js';
import type { FieldStream } from '../volume/field-stream.js';
import type { Findings } from '../volume/stream.js';
import { countedVolume, type Volume } from '../volume/volume.js';
import { headerOf, type GridHeader } from '../volume/voxel-grid.js';

const WORDS_PER_STEP = 1 << 18;

/** Plays a field's stream, and gives what `Field.toVolume` would, unless that would be a guess. */
export async function solidOf(source: FieldStream & Partial<Findings>, task: Task): Promise<Volume> {
  const { header } = source;
  const area = header.dims[0] * header.dims[1];
  const bits = emptyBitsFor(header);
  for await (const { z, depth, data } of source.slabs()) {
    for (let i = 0; i < depth; i++) {
      const slice = data.subarray(i * area, (i + 1) * area);
      if (header.kind === 'distance' && slice instanceof Float32Array) packNegative(slice, header.dims, z + i, bits);
      else packSlice(header.kind, slice, header.dims, z + i, bits);
      await task.pause();
    }
    await checkBecomesBits({ kind: header.kind, data }, task);
  }
  return solidFrom(bits, source, task);
}

export function emptyBitsFor({ dims }: GridHeader): Uint32Array {
  checkHeldWhole(dims);
  return new Uint32Array(wordCount(dims));
}

/** The volume of some bits, with the grid and the findings of the stream that they were taken from. */
export async function solidFrom(
  data: Uint32Array,
  source: FieldStream & Partial<Findings>,
  task: Task,
): Promise<Volume> {
  let count = 0;
  await task.inSteps(data.length, WORDS_PER_STEP, (from, to) => void (count += countBits(data.subarray(from, to))));
  const { header, warnings = [], stats } = source;
  return countedVolume({ ...headerOf(header), data, warnings: [...warnings], stats }, count);
}

/** The voxels whose number is over a threshold. */
export async function voxelsOver(field: Field, threshold: number, task: Task): Promise<Volume> {
  if (field.kind === 'distance') {
    throw new VoxelError(
      'bad-option',
      say`{threshold} takes the voxels over it, which of distances are the outside; leave it out, or use {offset}`,
    );
  }
  return voxelsWhere(field, (value) => value > threshold, task);
}

export async function voxelsWhere(field: Field, isSet: (value: number) => boolean, task: Task): Promise<Volume> {
  const [nx, ny, nz] = field.dims;
  const { data: numbers, warnings } = field;
  const data = new Uint32Array(wordCount(field.dims));
  let count = 0;
  for (let z = 0; z < nz; z++) {
    for (let i = 0, word = wordIndex(nx, ny, 0, 0, z); i < nx * ny; i++, word += COLUMN_WORDS) {
      if (!isSet(numbers[z * nx * ny + i])) continue;
      data[word] |= 1 << (z % WORD_SLICES);
      count++;
    }
    await task.pause();
  }
  return countedVolume({ ...headerOf(field), data, warnings: [...warnings] }, count);
}

/** As `packSlice`. Most of a distance field is outside, and four numbers with no sign bit among them are passed over at once. */
function packNegative(slice: Float32Array, [nx, ny]: Vec3, z: number, bits: Uint32Array): void {
  const words = new Int32Array(slice.buffer, slice.byteOffset, slice.length);
  const first = wordIndex(nx, ny, 0, 0, z);
  const bit = 1 << (z % WORD_SLICES);
  for (let at = 0; at < slice.length; at += 4) {
    const end = Math.min(slice.length, at + 4);
    if (end === at + 4 && (words[at] | words[at + 1] | words[at + 2] | words[at + 3]) >= 0) continue;
    for (let i = at; i < end; i++) if (slice[i] < 0) bits[first + i * COLUMN_WORDS] |= bit;
  }
}
