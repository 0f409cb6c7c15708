// A sparse .npz, as write-sparse.ts describes it. Its rows may be in any order, and of any type of number.
import { quote } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { badFile } from '../../io/errors.js';
import { wordCount, wordIndex } from '../../volume/bits.js';
import type { VoxelColors } from '../../volume/colors.js';
import { arrayLike, arrayOf, type NumberArray } from '../../volume/number-types.js';
import { storedArrayOf } from '../npy/read.js';
import type { FileHeader, OpenFile, StoredArray } from '../volume/reader.js';
import { numberTypeOf, product } from '../volume/values.js';
import { X_FASTEST } from '../volume/walk.js';
import type { Archive } from './arrays.js';

const STEP = 1 << 18;

/** An array of the shape (rows, width). */
interface Table {
  rows: number;
  type: StoredArray['type'];
  numbers: NumberArray;
  get(row: number, column: number): number;
}

export function openSparse(archive: Archive, header: FileHeader, task: Task): OpenFile {
  if (!archive.has('values')) return { header, readBits: () => bitsOf(archive, header.dims, task) };
  let listed: ReturnType<typeof listOf> | undefined;
  return {
    header,
    async readNumbers(use) {
      const list = await (listed ??= listOf(archive, header.dims, task));
      return use({ type: list.values.type, order: X_FASTEST, pieces: [{ values: spread(list, header) }] });
    },
  };
}

async function tableOf(archive: Archive, name: string, width: number, rows?: number): Promise<Table> {
  const array = await archive.read(name);
  const { shape, isFortran } = array;
  const length = shape[0];
  if (shape.length > 2 || (shape[1] ?? 1) !== width || length !== (rows ?? length) || !(length >= 0)) {
    throw badFile(`its array "${name}" must have the shape (${rows ?? 'N'}, ${width}), not ${quote(shape)}`);
  }
  const { type, order, pieces } = storedArrayOf(array);
  if (order.channels?.count !== 1) throw badFile(`its array "${name}" must not be complex`);
  const numbers = new (arrayOf(numberTypeOf(type)))(length * width);
  let at = 0;
  for await (const values of pieces[0].values) numbers.set(values, (at += values.length) - values.length);
  const [down, across] = isFortran ? [1, length] : [width, 1];
  return { rows: length, type, numbers, get: (row, column) => numbers[row * down + column * across] };
}

/** x + nx × (y + ny × z) of each row. */
async function placesOf({ rows, get }: Table, [nx, ny, nz]: Vec3, task: Task): Promise<Float64Array> {
  const places = new Float64Array(rows);
  await task.inSteps(rows, STEP, (from, to) => {
    for (let row = from; row < to; row++) {
      const [x, y, z] = [get(row, 0), get(row, 1), get(row, 2)];
      if (!(x >>> 0 === x && y >>> 0 === y && z >>> 0 === z && x < nx && y < ny && z < nz)) {
        throw badFile(`it lists the voxel ${quote([x, y, z])}, which is none of ${nx} × ${ny} × ${nz}`);
      }
      places[row] = x + nx * (y + ny * z);
    }
  });
  return places;
}

async function bitsOf(archive: Archive, dims: Vec3, task: Task): Promise<{ data: Uint32Array; colors?: VoxelColors }> {
  const coords = await tableOf(archive, 'coords', 3);
  const { rows, get } = coords;
  const places = await placesOf(coords, dims, task);
  const data = new Uint32Array(wordCount(dims));
  await task.inSteps(rows, STEP, (from, to) => {
    for (let i = from; i < to; i++)
      data[wordIndex(dims[0], dims[1], get(i, 0), get(i, 1), get(i, 2))] |= 1 << get(i, 2);
  });
  if (!archive.has('colors')) return { data };
  const channels = await tableOf(archive, 'colors', 3, rows);
  const colored = archive.has('colored') ? await tableOf(archive, 'colored', 1, rows) : undefined;
  const channel = (row: number, i: number) => (channels.get(row, i) * (channels.type.kind === 'float' ? 255 : 1)) & 255;
  const [index, rgb] = [places, new Uint32Array(rows)];
  let count = 0;
  await task.inSteps(rows, STEP, (from, to) => {
    for (let row = from; row < to; row++) {
      if (colored?.get(row, 0) === 0) continue;
      index[count] = places[row];
      rgb[count++] = (channel(row, 0) << 16) | (channel(row, 1) << 8) | channel(row, 2);
    }
  });
  return { data, colors: { index: index.slice(0, count), rgb: rgb.slice(0, count) } };
}

/** Rows by their voxels, and the order that sorts them. */
async function sortedPlaces(table: Table, dims: Vec3, task: Task) {
  const places = await placesOf(table, dims, task);
  const order = new Uint32Array(places.length);
  let isSorted = true;
  await task.inSteps(places.length, 4 * STEP, (from, to) => {
    for (let i = from; i < to; i++) isSorted &&= places[i] >= (places[i - 1] ?? 0);
    for (let i = from; i < to; i++) order[i] = i;
  });
  return { places, order: isSorted ? order : order.sort((a, b) => places[a] - places[b]) };
}

async function listOf(archive: Archive, dims: Vec3, task: Task) {
  const coords = await tableOf(archive, 'coords', 3);
  const runs = archive.has('inside') ? await tableOf(archive, 'inside', 4) : undefined;
  return {
    ...(await sortedPlaces(coords, dims, task)),
    values: await tableOf(archive, 'values', 1, coords.rows),
    inside: runs && { ...(await sortedPlaces(runs, dims, task)), lengthOf: (row: number) => runs.get(row, 3) },
  };
}

/** The numbers of all voxels, x fastest. */
async function* spread(list: Awaited<ReturnType<typeof listOf>>, { dims, band = 0 }: FileHeader) {
  const { places, order, values, inside } = list;
  const memory = arrayLike(values.numbers, dims[0] * Math.ceil(STEP / dims[0]));
  for (let first = 0, next = 0, run = 0; first < product(dims); first += memory.length) {
    const rows = memory.subarray(0, product(dims) - first).fill(band);
    for (const end = first + rows.length; inside && inside.places[inside.order[run]] < end; run++) {
      const start = inside.places[inside.order[run]] - first;
      rows.fill(-band, start, start + Math.max(0, inside.lengthOf(inside.order[run])));
    }
    for (; places[order[next]] < first + rows.length; next++)
      rows[places[order[next]] - first] = values.numbers[order[next]];
    yield rows;
  }
}
