// Reads a file of any volume format: its grid alone, its bits, or its numbers.
import { VoxelError } from '../../core/error.js';
import { BEST_RATIO, MAX_BINARY_BYTES } from '../../core/limits.js';
import { Task } from '../../core/task.js';
import type { Warning } from '../../core/types.js';
import { headOf, viewOf } from '../../io/bytes.js';
import { collect } from '../../io/collect.js';
import { inflate } from '../../io/deflate.js';
import type { Host } from '../../io/host.js';
import { openSource } from '../open.js';
import type { SourceFile } from '../source-file.js';
import type { Field } from '../../volume/field.js';
import { streamVolume } from '../../volume/stream.js';
import { Volume } from '../../volume/volume.js';
import { headerOf, type GridHeader } from '../../volume/voxel-grid.js';
import { withHdf5 } from '../hdf5/open.js';
import { FORMATS, formatsWith } from '../registry.js';
import { denseBytes } from './dense.js';
import { formatOf, isGzipped } from './detect.js';
import { checkBitsFit, type OpenFile, type StoredArray } from './reader.js';
import { fitsField, toField } from './to-field.js';
import { toVolume } from './to-volume.js';
import { product } from './values.js';
import { X_FASTEST } from './walk.js';

/** So much of a file's start holds the header of most formats. */
const HEADER_BYTES = 1 << 20;
/** So much of a file unpacks to at least that. */
const START_BYTES = 2 * HEADER_BYTES;

const ALL_SOLID: Warning = {
  code: 'not-binary',
  message:
    'The file does not say what its numbers mean, and none is 0, so every voxel counts as solid. ' +
    'Give a threshold, or keep distances in a format that names them, such as .vti or HDF5.',
};

export async function holdsVoxels(given: SourceFile): Promise<boolean> {
  const task = new Task('load');
  // The reader of meshes will say what is wrong with a damaged gzip.
  const format = formatOf((await unpack(given, task, HEADER_BYTES).catch(() => given)).bytes);
  if (format !== 'hdf5') return format !== undefined;
  return withHdf5(await unpack(given, task), task, async (file) => !!file.dataset('data') && !file.dataset('vertices'));
}

/** The grid of a volume file. Its voxels need not be there, nor of a kind that we can read. */
export async function readGridOf(source: unknown, host: Host, signal?: AbortSignal): Promise<GridHeader> {
  const task = new Task('load', { signal });
  const gridIn = (file: SourceFile, most?: number) =>
    withFile(file, task, async ({ header }) => headerOf(header), most);
  const start = await openSource(source, host, task, { most: START_BYTES });
  try {
    return await gridIn(start, HEADER_BYTES);
  } catch (error) {
    // Some formats, such as a zip, can be read only as a whole.
    if (!(error instanceof VoxelError) || error.code !== 'bad-file') throw error;
    return gridIn(start.bytes.length === START_BYTES ? await openSource(source, host, task) : start);
  }
}

export function readVolume(source: SourceFile, task: Task, threshold?: number): Promise<Volume> {
  return withFile(source, task, async (file) => {
    checkBitsFit(file.header.dims);
    const keepsBits = threshold === undefined || (threshold >= 0 && threshold < 1);
    if ('readBits' in file && keepsBits) return new Volume({ ...file.header, ...(await file.readBits()) });
    return (await withNumbers(file, task, (array) => toVolume(file.header, array, task, { threshold }))).volume;
  });
}

export function readField(source: SourceFile, task: Task): Promise<Field> {
  return withFile(source, task, (file) => withNumbers(file, task, (array) => toField(file.header, array, task)));
}

export function readVolumeOrField(source: SourceFile, task: Task): Promise<Volume | Field> {
  return withFile(source, task, async (file) => {
    const { header } = file;
    checkBitsFit(header.dims);
    if ('readBits' in file) return new Volume({ ...header, ...(await file.readBits()) });
    let warnings: Warning[] = [];
    const volume = await file.readNumbers(async (array) => {
      const fits = fitsField(header, array);
      if (fits && header.kind) return undefined;
      const { volume, isMask } = await toVolume(header, array, task, { survey: true });
      if (volume.count === product(header.dims)) warnings = [ALL_SOLID];
      return fits && !isMask ? undefined : volume;
    });
    return volume ?? file.readNumbers((array) => toField({ ...header, warnings }, array, task));
  });
}

/** Lends `use` a file's numbers. Those of packed bits are 0 and 1. */
async function withNumbers<T>(file: OpenFile, task: Task, use: (array: StoredArray) => Promise<T>): Promise<T> {
  if ('readNumbers' in file) return file.readNumbers(use);
  const { header, readBits } = file;
  async function* values() {
    yield* denseBytes(streamVolume(new Volume({ ...header, ...(await readBits()) })), task);
  }
  return use({ type: { kind: 'uint', size: 1 }, order: X_FASTEST, pieces: [{ values: values() }] });
}

/** Lends `use` the open file, and has every error name it. Of a gzipped file, about `most` bytes are unpacked. */
async function withFile<T>(given: SourceFile, task: Task, use: (file: OpenFile) => Promise<T>, most?: number) {
  try {
    const file = await unpack(given, task, most);
    const format = formatOf(file.bytes);
    if (!format) throw new VoxelError('unknown-format', `${file.name} ${whyUnknown(file.bytes)}`);
    const open = await FORMATS[format].readVolume();
    const result = await use(await open(file, task));
    task.report(1);
    return result;
  } catch (error) {
    task.signal?.throwIfAborted();
    if (!(error instanceof VoxelError)) throw error;
    // A grid that Volume or Field refuses came from the file, not from the caller.
    const code = error.code === 'bad-option' ? 'bad-file' : error.code;
    const message = error.message.includes(given.name) ? error.message : `${given.name}: ${error.message}`;
    throw new VoxelError(code, message, { cause: error.cause });
  }
}

function whyUnknown(bytes: Uint8Array): string {
  const head = headOf(bytes);
  if (bytes.length === 0) return 'is empty';
  if (/<(!doctype html|html)/i.test(head)) return 'is an HTML page; check the URL';
  if (head.startsWith(' BDV')) return 'is an OpenVDB file, which can be written but not read';
  if (head.includes('DICM')) return 'is a DICOM file; convert its series to NIfTI or NRRD';
  const labels = formatsWith('readVolume').map((name) => FORMATS[name].label);
  return `is not an ${labels.slice(0, -1).join(', ')} or ${labels.at(-1)} volume`;
}

/** The file inside a gzipped one, or at least its first `most` bytes. Any other file stays as it is. */
async function unpack(file: SourceFile, task: Task, most = Infinity): Promise<SourceFile> {
  const { name, bytes } = file;
  if (!isGzipped(bytes)) return file;
  async function* chunks() {
    let left = most;
    for await (const chunk of inflate(bytes, 'gzip')) {
      yield chunk;
      if ((left -= chunk.length) <= 0) return;
    }
  }
  // A gzip ends with its unpacked size, unless it is cut off.
  const noted = bytes.length < 4 ? 0 : viewOf(bytes).getUint32(bytes.length - 4, true);
  const size = Math.min(noted, most, BEST_RATIO * bytes.length, MAX_BINARY_BYTES);
  return { ...file, bytes: await collect(name, size, chunks(), task) };
}
