// A sparse .npz lists voxels, sorted by z, y and x: those that are set, not 0, or within the band. `coords` has their
// indices, and `values` or `colors` a row for each. An array's header needs its length, so all are gathered first, as
// runs along x, whose memory follows the surface.
import { VoxelError } from '../../core/error.js';
import { checkBytes, MAX_RESULT_BYTES } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import { say } from '../../core/wording.js';
import type { ZipEntry } from '../../io/codecs/zip-writer.js';
import { COLUMN_WORDS, LAYER_SLICES, WORD_SLICES, wordInColumn } from '../../volume/bits.js';
import type { FieldHeader, FieldStream } from '../../volume/field-stream.js';
import { isDistance } from '../../volume/field.js';
import { arrayLike, runEndsIn, type NumberArray } from '../../volume/number-types.js';
import type { VolumeStream } from '../../volume/stream.js';
import { arrayHead, descriptionOf } from '../npy/write.js';
import { bytesPerVoxel, denseBytes } from '../volume/dense.js';
import { bytesOf, isFieldStream, joinBytes, type VoxelStream } from '../volume/writer.js';

/** Numbers in a page of a `List`. A multiple of every row's width. */
const PAGE = 12 << 14;
/** Voxels between two pauses. */
const STEP = 1 << 20;
/** A run is its first voxel's x, y and z, and its length. */
const RUN = 4;

/** Numbers in pages, so that it grows without copying. */
class List {
  length = 0;
  readonly #pages: NumberArray[] = [];
  #page: NumberArray;

  /** It has the type of the array `like`. */
  constructor(like: NumberArray) {
    this.#page = like;
  }

  push(number: number): void {
    const at = this.length++ % PAGE;
    if (at === 0) {
      const advice = say`use a smaller {size} or {band}, or leave {sparse} out`;
      checkBytes('the list of voxels', this.length * this.#page.BYTES_PER_ELEMENT, MAX_RESULT_BYTES, advice);
      this.#pages.push((this.#page = arrayLike(this.#page, PAGE)));
    }
    this.#page[at] = number;
  }

  pages(): NumberArray[] {
    return this.#pages.map((page, i) => page.subarray(0, this.length - i * PAGE));
  }
}

class Runs extends List {
  voxels = 0;

  constructor() {
    super(new Uint16Array());
  }

  add(x: number, y: number, z: number, length: number): void {
    this.push(x);
    this.push(y);
    this.push(z);
    this.push(length);
    this.voxels += length;
  }
}

type Arrays = Record<string, ZipEntry['content']>;

export async function sparseArrays(stream: VoxelStream, task: Task): Promise<Arrays> {
  const arrays = await (isFieldStream(stream) ? ofField(stream, task) : ofVolume(stream, task));
  return {
    ...arrays,
    dims: joinBytes([arrayHead('<i8', [3]), bytesOf(BigInt64Array.from(stream.header.dims, BigInt))]),
  };
}

/** `inside` has the runs of voxels that are inside and beyond the band, so that the file keeps every sign. */
async function ofField(stream: FieldStream, task: Task): Promise<Arrays> {
  const { header } = stream;
  const [nx, ny] = header.dims;
  const [listed, inside] = [new Runs(), new Runs()];
  let values = new List(new Float32Array());
  for await (const { z, depth, data } of stream.slabs()) {
    if (values.length === 0) values = new List(data);
    const beyond = unlistedValue(header, data);
    const endOfRun = runEndsIn(data);
    await task.inSteps(depth * ny, Math.ceil(STEP / nx), (from, to) => {
      for (let row = from; row < to; row++) {
        const [first, last] = [row * nx, (row + 1) * nx];
        for (let at = first, end; at < last; at = end) {
          const isListed = Math.abs(data[at]) !== beyond;
          if (!isListed) end = endOfRun(at, last);
          else for (end = at; end < last && Math.abs(data[end]) !== beyond; end++) values.push(data[end]);
          const runs = isListed ? listed : data[at] < 0 ? inside : undefined;
          runs?.add(at - first, row % ny, z + Math.floor(row / ny), end - at);
        }
      }
    });
  }
  async function* slabs() {
    for (const data of values.pages()) yield { z: 0, depth: 1, data };
  }
  const head = arrayHead(descriptionOf(header), [values.length]);
  return {
    coords: coordsOf(listed, task),
    values: {
      size: head.length + values.length * bytesPerVoxel(header),
      chunks: denseBytes({ header, slabs }, task, head),
    },
    ...(header.kind === 'distance' && { inside: tableOf('<u2', inside, RUN, task) }),
  };
}

/** The band, as the numbers round it, or else 0. */
function unlistedValue({ kind, band }: FieldHeader, data: NumberArray): number {
  if (!isDistance(kind)) return 0;
  if (band !== undefined) return data instanceof Float64Array ? band : Math.fround(band);
  throw new VoxelError('bad-option', say`{sparse} lists the distances within a band, and these have none; set {band}`);
}

/** Where only some voxels have a colour, the others are black, and `colored` tells them apart. */
async function ofVolume(stream: VolumeStream, task: Task): Promise<Arrays> {
  const [nx, ny, nz] = stream.header.dims;
  const listed = new Runs();
  const [channels, colored] = [new List(new Uint8Array()), new List(new Uint8Array())];
  const columns = new Uint32Array(nx * ny);
  let coloredCount = 0;
  for await (const { index, data, count, colors } of stream.slabs()) {
    const bottom = index * LAYER_SLICES;
    let [used, nextColor] = [0, 0];
    const listColors = (first: number, length: number) => {
      for (let voxel = first; colors && voxel < first + length; voxel++) {
        while (colors.index[nextColor] < voxel) nextColor++;
        if (colors.index[nextColor] !== voxel) continue;
        padColors(listed.voxels + voxel - first);
        for (let shift = 16; shift >= 0; shift -= 8) channels.push(colors.rgb[nextColor] >> shift);
        colored.push(1);
        coloredCount++;
      }
    };
    for (let z = 0; count > 0 && z < Math.min(LAYER_SLICES, nz - bottom); z++) {
      const [word, bit] = [wordInColumn(z), 1 << (z % WORD_SLICES)];
      // Only the columns that have a voxel in these 32 slices are looked at again.
      if (bit === 1) {
        used = 0;
        for (let column = 0; column < nx * ny; column++)
          if (data[column * COLUMN_WORDS + word]) columns[used++] = column;
      }
      for (let i = 0; i < used;) {
        const first = columns[i];
        let length = 0;
        while ((first % nx) + length < nx && data[(first + length) * COLUMN_WORDS + word] & bit) length++;
        i += Math.max(1, length);
        if (length === 0) continue;
        listColors(first + z * nx * ny, length);
        listed.add(first % nx, Math.floor(first / nx), bottom + z, length);
      }
      await task.pause();
    }
  }
  const coords = coordsOf(listed, task);
  if (coloredCount === 0) return { coords };
  padColors(listed.voxels);
  const colors = tableOf('|u1', channels, 3, task);
  return { coords, colors, ...(coloredCount < listed.voxels && { colored: tableOf('|b1', colored, 1, task) }) };

  function padColors(rows: number): void {
    while (colored.length < rows) colored.push(0);
    while (channels.length < 3 * rows) channels.push(0);
  }
}

function tableOf(description: string, list: List, width: number, task: Task): ZipEntry['content'] {
  const head = arrayHead(description, width > 1 ? [list.length / width, width] : [list.length], 'C');
  const pages = list.pages().map(bytesOf);
  async function* chunks() {
    for (const bytes of [head, ...pages]) yield task.pause().then(() => bytes);
  }
  return { size: pages.reduce((size, { length }) => size + length, head.length), chunks: chunks() };
}

/** As int32, which sparse convolutions take. Column by column, they pack to a fraction of what rows would. */
function coordsOf(runs: Runs, task: Task): ZipEntry['content'] {
  const head = arrayHead('<i4', [runs.voxels, 3]);
  async function* chunks() {
    yield head;
    const column = new Int32Array(PAGE);
    let at = 0;
    for (let axis = 0; axis < 3; axis++) {
      const step = axis === 0 ? 1 : 0;
      for (const page of runs.pages()) {
        for (let run = 0; run < page.length; run += RUN) {
          const length = page[run + 3];
          if (at + length > column.length) {
            yield bytesOf(column.subarray(0, at));
            await task.pause();
            at = 0;
          }
          for (let i = 0; i < length; i++) column[at++] = page[run + axis] + i * step;
        }
      }
    }
    yield bytesOf(column.subarray(0, at));
  }
  return { size: head.length + 12 * runs.voxels, chunks: chunks() };
}
