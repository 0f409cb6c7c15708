// Keeps a file's numbers: whole as a field, or slab by slab as a stream.
import { checkBytes, MAX_RESULT_BYTES } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { say } from '../../core/wording.js';
import { badFile } from '../../io/errors.js';
import { pauseAt } from '../../io/collect.js';
import { slabDepth, type FieldSlab } from '../../volume/field-stream.js';
import { Field } from '../../volume/field.js';
import {
  arrayLike,
  arrayOf,
  copyExactly,
  isLong,
  typeOf,
  type NumberArray,
  type NumberType,
} from '../../volume/number-types.js';
import type { Meaning } from './meaning.js';
import type { LendNumbers, StoredArray } from './reader.js';
import { product } from './values.js';
import { Walk, wholeOf } from './walk.js';

const STEP = 1 << 20;
/** A file that is not in the order of slices is read once for every so many bytes of them. */
const WINDOW_BYTES = 1 << 28;

export const channelsOf = ({ order }: StoredArray) => order.channels?.count ?? 1;

export function checkOneChannel(array: StoredArray): void {
  if (channelsOf(array) === 1) return;
  throw badFile(say`it has ${channelsOf(array)} numbers a voxel, and a field has one; save one, or give {threshold}`);
}

/** A field is a Uint16Array or a Float32Array, as those of meshes are, wherever that keeps every number. */
function usualType({ kind, type }: Meaning): NumberType {
  return kind === 'label' || (kind === 'values' && (type === 'uint8' || type === 'uint16')) ? 'uint16' : 'float32';
}

export async function toField(meaning: Meaning, readNumbers: LendNumbers, task: Task): Promise<Field> {
  const { dims } = meaning;
  const readAs = (type: NumberType) =>
    readNumbers(async (array) => {
      checkOneChannel(array);
      const advice = 'crop it, load it as a volume, or convert it with the command, which streams it';
      const bytes = product(dims) * arrayOf(type).BYTES_PER_ELEMENT;
      checkBytes(`a field of ${dims.join(' × ')} voxels`, bytes, MAX_RESULT_BYTES, advice);
      const data = new (arrayOf(type))(product(dims));
      return (await readSlices(meaning, array, 0, data, task, (done) => pauseAt(task, done))) ? data : undefined;
    });
  const data = (await readAs(usualType(meaning))) ?? (await readAs(meaning.type));
  return new Field({ ...meaning, data: data as NumberArray });
}

/** The numbers from the bottom up, in the array of their own type. */
export async function* fileSlabs(meaning: Meaning, readNumbers: LendNumbers, task: Task): AsyncGenerator<FieldSlab> {
  const [nx, ny, nz] = meaning.dims;
  const [area, step] = [nx * ny, slabDepth(meaning.dims)];
  const Numbers = arrayOf(meaning.type);
  const inOrder = await readNumbers(async ({ order, pieces }) =>
    `${order.axes}` === '0,1,2' && pieces.length === 1 ? pieces[0].values : undefined,
  );
  if (inOrder) return yield* regroup(inOrder, meaning, new Numbers(area * Math.min(step, nz)), task);

  const slices = step * Math.ceil(WINDOW_BYTES / (step * area * Numbers.BYTES_PER_ELEMENT));
  const buffer = new Numbers(area * Math.min(slices, nz));
  for (let bottom = 0; bottom < nz; bottom += slices) {
    const window = buffer.subarray(0, area * Math.min(slices, nz - bottom));
    await readNumbers((array) => readSlices(meaning, array, bottom, window, task, () => task.pause()));
    for (let z = 0; z * area < window.length; z += step) {
      const data = window.subarray(z * area, (z + step) * area);
      yield { z: bottom + z, depth: data.length / area, data };
    }
  }
}

/** Cuts numbers that come in the order of slices into slabs as large as `slab`, which they all share. */
async function* regroup(values: AsyncIterable<NumberArray>, meaning: Meaning, slab: NumberArray, task: Task) {
  const [nx, ny, nz] = meaning.dims;
  let [z, filled] = [0, 0];
  for await (const numbers of values) {
    checkExact(meaning, numbers);
    for (let at = 0; at < numbers.length;) {
      const data = slab.subarray(0, (nz - z) * nx * ny);
      const part = numbers.subarray(at, at + data.length - filled);
      data.set(part, filled);
      at += part.length;
      if ((filled += part.length) < data.length) continue;
      const depth = data.length / (nx * ny);
      yield { z, depth, data };
      [z, filled] = [z + depth, 0];
    }
    await task.pause();
  }
}

/**
 * Fills `data` with the slices from `bottom` up, and says whether its type held them, which the file's own always does.
 * `pause` hears of the share of the file that has been read.
 */
async function readSlices(
  meaning: Meaning,
  { order, pieces }: StoredArray,
  bottom: number,
  data: NumberArray,
  task: Task,
  pause: (done: number) => Promise<void>,
): Promise<boolean> {
  const { dims } = meaning;
  const [nx, ny] = dims;
  const [axis] = order.axes;
  const stride = [1, nx, nx * ny][axis];
  const top = bottom + data.length / (nx * ny);
  // Scattered writes would fetch every page of new memory at once, which is too long a wait for an abort.
  if (stride > 1) await task.inSteps(data.length, STEP, (from, to) => data.fill(0, from, to));
  let done = 0;
  for (const { box, values } of pieces) {
    const walk = new Walk(box ?? wholeOf(dims), order);
    for await (const given of values) {
      checkExact(meaning, given);
      const numbers = typeOf(given) === typeOf(data) ? given : arrayLike(data, given.length);
      // A text may have more digits than the type that it names.
      if (numbers !== given && !copyExactly(given, numbers) && typeOf(data) !== meaning.type) return false;
      walk.pass(numbers.length, ([x, y, z]: Vec3, from, length) => {
        const [first, end] = axis === 2 ? [Math.max(0, bottom - z), Math.min(length, top - z)] : [0, length];
        if (first >= end || (axis !== 2 && (z < bottom || z >= top))) return;
        const at = x + nx * (y + ny * (z - bottom)) + first * stride;
        scatter(numbers.subarray(from + first, from + end), data, at, stride);
      });
      await pause(Math.min(1, (done += numbers.length) / product(dims)));
    }
  }
  return true;
}

function scatter(run: NumberArray, data: NumberArray, first: number, stride: number): void {
  if (stride === 1) data.set(run, first);
  else for (let i = 0; i < run.length; i++) data[first + i * stride] = run[i];
}

/** Refuses 64-bit integers that float64 has rounded. */
function checkExact({ type }: Meaning, numbers: NumberArray): void {
  if (!isLong(type)) return;
  for (let i = 0; i < numbers.length; i++) {
    if (Math.abs(numbers[i]) <= Number.MAX_SAFE_INTEGER) continue;
    throw badFile(
      say`it has whole numbers of 2⁵³ or more, which cannot be kept apart; number them anew, or give {threshold}`,
    );
  }
}
