// What the readers of HDF5 meshes and HDF5 volumes share.
import type { Dataset, Hdf5File } from '../../io/codecs/hdf5.js';
import { messageOf, quote, VoxelError } from '../../core/error.js';
import { BEST_RATIO, checkBytes, MAX_BINARY_BYTES } from '../../core/limits.js';
import type { SourceFile } from '../source-file.js';
import type { Task } from '../../core/task.js';
import { FIELD_KINDS } from '../../volume/field.js';
import { decodeNumbers, isNumberType, type ValueType } from '../volume/values.js';

/** How much is read between two pauses. */
const STEP_BYTES = 1 << 22;

/** Lends `use` the open file, and turns the library's failures into `bad-file`. */
export async function withHdf5<T>(
  { name, bytes }: SourceFile,
  task: Task | undefined,
  use: (file: Hdf5File) => Promise<T>,
): Promise<T> {
  const { readFile } = await import('../../io/codecs/hdf5.js');
  try {
    return await readFile(bytes, use);
  } catch (error) {
    task?.signal?.throwIfAborted();
    if (error instanceof VoxelError) throw error;
    throw new VoxelError('bad-file', `${name} cannot be read as HDF5: ${explain(messageOf(error))}`, { cause: error });
  }
}

/** HDF5 reports its whole call stack, the cause last. */
function explain(report: string): string {
  if (report.includes('truncated file')) return 'it is cut off';
  if (/required filter|can't find plugin/.test(report)) return 'its compression is none of LZF and gzip';
  return [...report.matchAll(/\(\): (.*)/g)].at(-1)?.[1] ?? report.split('\n')[0];
}

/** The name of the dataset that is read unasked: `data`, or the first of several fields. */
export const volumeIn = (file: Hdf5File) =>
  file.dataset('data') ? 'data' : file.texts('kinds', FIELD_KINDS.length)?.[0];

/** A dataset of numbers that `file` must have. */
export function needDataset(file: Hdf5File, name: string, fileName: string): Dataset & ValueType {
  const dataset = file.dataset(name);
  if (!dataset) {
    throw new VoxelError('bad-file', `${fileName} has no dataset "${name}"; it holds ${quote(file.names())}`);
  }
  if (!isNumberType(dataset)) {
    throw new VoxelError('bad-file', `"${name}" in ${fileName} must hold integers or floats of up to 64 bits`);
  }
  return dataset;
}

export function valueCount({ shape }: Dataset): number {
  return shape.reduce((a, b) => a * b, 1);
}

/** Refuses a dataset that unpacks past the limit, or that its file cannot hold. A sparse one may leave chunks out. */
export function checkStored(dataset: Dataset, { name, bytes }: SourceFile, { sparse = false } = {}): void {
  const size = valueCount(dataset) * dataset.size;
  checkBytes(`"${dataset.name}" in ${name}, unpacked,`, size, MAX_BINARY_BYTES, 'split it or make it smaller');
  if (dataset.chunks ? sparse || size <= bytes.length * BEST_RATIO : size <= bytes.length) return;
  throw new VoxelError(
    'bad-file',
    `"${dataset.name}" has ${size} bytes, more than ${name} can hold in ${bytes.length}`,
  );
}

/** A dataset's bytes in order, in steps of whole chunks along its first or second `axis`. */
export async function* readInSteps(file: Hdf5File, dataset: Dataset, task: Task, axis: 0 | 1 = 0) {
  const { shape, chunks } = dataset;
  const rowBytes = shape.slice(axis + 1).reduce((a, b) => a * b, dataset.size);
  const chunkRows = chunks?.[axis] ?? 1;
  const step = chunkRows * Math.ceil(STEP_BYTES / (rowBytes * chunkRows));
  for (let outer = 0; outer < (axis ? shape[0] : 1); outer++) {
    for (let row = 0; row < shape[axis]; row += step) {
      const count = [Math.min(step, shape[axis] - row), ...shape.slice(axis + 1)];
      yield axis ? file.read(dataset, [outer, row], [1, ...count]) : file.read(dataset, [row], count);
      await task.pause();
    }
  }
}

/** The numbers in bytes of a dataset's type; none if that is no number type. */
export const toNumbers = (dataset: Dataset, bytes: Uint8Array<ArrayBuffer>) => decodeNumbers(dataset, bytes.buffer);
