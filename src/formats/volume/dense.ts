// A volume or a field as a number for each voxel: x fastest, then y, then z, little-endian. A bit is a byte, 0 or 1.
import type { Task } from '../../core/task.js';
import { deflate } from '../../io/deflate.js';
import type { Sink } from '../../io/sink.js';
import { COLUMN_WORDS, LAYER_SLICES, WORD_SLICES, wordInColumn } from '../../volume/bits.js';
import type { FieldStream } from '../../volume/field-stream.js';
import { arrayOf, copyExactly, isLong, typeOf, type NumberArray, type NumberType } from '../../volume/number-types.js';
import type { VolumeStream } from '../../volume/stream.js';
import { bytesOf, isFieldStream, type VoxelHeader, type VoxelStream } from './writer.js';

/** The most bytes that are handled between two pauses. */
const STEP = 1 << 20;

export type DenseArray = NumberArray;

export const denseType = ({ kind, type }: VoxelHeader): NumberType =>
  kind === undefined ? 'uint8' : (type ?? (kind === 'label' ? 'uint16' : 'float32'));

export const bytesPerVoxel = (header: VoxelHeader) => arrayOf(denseType(header)).BYTES_PER_ELEMENT;

export const withType = (stream: FieldStream, type: NumberType): FieldStream => ({
  header: { ...stream.header, type },
  slabs: () => stream.slabs(),
});

/** Stops a writer whose stream has a number that its header's type cannot hold. All fit the type `wider`. */
export class NumberDoesNotFit extends Error {
  constructor(readonly wider: NumberType) {
    super(`a number needs the type ${wider}`);
  }
}

export const denseSize = (header: VoxelHeader) => header.dims.reduce((a, b) => a * b, bytesPerVoxel(header));

/** The bytes of all voxels, after `head`. A chunk is overwritten when the next one is asked for. */
export async function* denseBytes(stream: VoxelStream, task: Task, head?: Uint8Array): AsyncGenerator<Uint8Array> {
  if (head) yield head;
  if (!isFieldStream(stream)) return yield* unpackBits(stream, task);
  const type = denseType(stream.header);
  const step = STEP / bytesPerVoxel(stream.header);
  const converted = new (arrayOf(type))(step);
  for await (const { data } of stream.slabs()) {
    for (let at = 0; at < data.length; at += step) {
      const numbers = data.subarray(at, at + step);
      if (isLong(type)) yield bytesOf(toLongs(numbers, type));
      else if (typeOf(numbers) === type) yield bytesOf(numbers);
      else if (copyExactly(numbers, converted)) yield bytesOf(converted.subarray(0, numbers.length));
      else throw new NumberDoesNotFit(typeOf(numbers));
      await task.pause();
    }
  }
}

/** Numbers as 64-bit integers, each in two halves. */
export function toLongs(numbers: NumberArray, type: NumberType): Int32Array {
  const halves = new Int32Array(2 * numbers.length);
  for (let i = 0; i < numbers.length; i++) {
    const value = numbers[i];
    if (!Number.isSafeInteger(value) || (value < 0 && type === 'uint64')) throw new NumberDoesNotFit('float64');
    halves[2 * i] = value;
    halves[2 * i + 1] = Math.floor(value / 2 ** 32);
  }
  return halves;
}

/** Appends `head` and all voxels to a file, as they are or in one gzip stream. */
export async function writeDense(
  stream: VoxelStream,
  sink: Sink,
  task: Task,
  { head, gzip }: { head?: Uint8Array; gzip?: boolean },
): Promise<void> {
  const chunks = denseBytes(stream, task, head);
  if (gzip) return deflate(chunks, 'gzip', (packed) => sink.write(packed));
  sink.reserve(sink.size + (head?.length ?? 0) + denseSize(stream.header));
  for await (const chunk of chunks) sink.write(chunk);
}

/** The bytes of all voxels in blocks of `size`, of which only the last may be shorter. They share one buffer. */
export async function* denseBlocks(stream: VoxelStream, size: number, task: Task) {
  const block = new Uint8Array(Math.min(size, denseSize(stream.header)));
  let filled = 0;
  for await (const chunk of denseBytes(stream, task)) {
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, at + block.length - filled);
      block.set(part, filled);
      at += part.length;
      filled = (filled + part.length) % block.length;
      if (filled === 0) yield block;
    }
  }
  if (filled > 0) yield block.subarray(0, filled);
}

export interface DenseSlab {
  z: number;
  depth: number;
  data: DenseArray;
}

/** All voxels in slabs of `depth` slices, of which only the last may be thinner. They share one buffer. */
export async function* denseSlabs(stream: VoxelStream, depth: number, task: Task): AsyncGenerator<DenseSlab> {
  const [nx, ny] = stream.header.dims;
  const type = denseType(stream.header);
  const Numbers = arrayOf(type);
  // These are numbers to compute with, and not yet a file's bytes.
  if (isLong(type) && isFieldStream(stream)) stream = withType(stream, 'float64');
  let z = 0;
  for await (const block of denseBlocks(stream, depth * nx * ny * Numbers.BYTES_PER_ELEMENT, task)) {
    const data = new Numbers(block.buffer, 0, block.length / Numbers.BYTES_PER_ELEMENT);
    yield { z, depth: data.length / (nx * ny), data };
    z += depth;
  }
}

async function* unpackBits(stream: VolumeStream, task: Task): AsyncGenerator<Uint8Array> {
  const [nx, ny, nz] = stream.header.dims;
  // Eight slices as a byte for each column. Read as words, it gives four voxels of a slice by one shift and mask.
  const eight = new Int32Array(Math.ceil((nx * ny) / 4));
  const slice = new Int32Array(Math.min(STEP / 4, eight.length));
  for await (const { index, data } of stream.slabs()) {
    for (let z = 0; z < Math.min(LAYER_SLICES, nz - index * LAYER_SLICES); z++) {
      if (z % 8 === 0) await task.inSteps(nx * ny, STEP, (from, to) => takeEight(data, z, bytesOf(eight), from, to));
      for (let word = 0; word < eight.length; word += slice.length) {
        takeSlice(eight.subarray(word, word + slice.length), z % 8, slice);
        yield bytesOf(slice).subarray(0, nx * ny - 4 * word);
        await task.pause();
      }
    }
  }
}

function takeEight(data: Uint32Array, z: number, eight: Uint8Array, from: number, to: number): void {
  const [word, shift] = [wordInColumn(z), z % WORD_SLICES];
  for (let column = from; column < to; column++) eight[column] = data[column * COLUMN_WORDS + word] >>> shift;
}

function takeSlice(eight: Int32Array, bit: number, slice: Int32Array): void {
  for (let i = 0; i < eight.length; i++) slice[i] = (eight[i] >> bit) & 0x01010101;
}
