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
import { headerOf } from '../volume/voxel-grid.js';

const WORDS_PER_STEP = 1 << 18;

/** Plays a field's stream, and gives what `Field.toVolume` would, unless that would be a guess. */
export async function solidOf(source: FieldStream & Partial<Findings>, task: Task): Promise<Volume> {
  const { stream, solid } = recordSolid(source, task);
  for await (const { data } of stream.slabs()) await checkBecomesBits({ kind: source.header.kind, data }, task);
  return solid();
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

/** Passes a stream on, and notes its solid voxels on the way. Call `solid` once it has been played. */
export function recordSolid(source: FieldStream & Partial<Findings>, task: Task) {
  const { header } = source;
  const area = header.dims[0] * header.dims[1];
  checkHeldWhole(header.dims);
  const data = new Uint32Array(wordCount(header.dims));
  const stream: FieldStream = {
    header,
    async *slabs() {
      for await (const slab of source.slabs()) {
        for (let i = 0; i < slab.depth; i++) {
          const slice = slab.data.subarray(i * area, (i + 1) * area);
          if (header.kind === 'distance' && slice instanceof Float32Array)
            packNegative(slice, header.dims, slab.z + i, data);
          else packSlice(header.kind, slice, header.dims, slab.z + i, data);
          await task.pause();
        }
        yield slab;
      }
    },
  };
  async function solid(): Promise<Volume> {
    let count = 0;
    await task.inSteps(data.length, WORDS_PER_STEP, (from, to) => void (count += countBits(data.subarray(from, to))));
    const { warnings = [], stats } = source;
    return countedVolume({ ...headerOf(header), data, warnings: [...warnings], stats }, count);
  }
  return { stream, solid };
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
