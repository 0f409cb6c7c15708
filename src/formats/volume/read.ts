// Reads a file of any volume format: its grid alone, its bits, or its numbers.
import { VoxelError } from '../../core/error.js';
import { BEST_RATIO, explainMemory, MAX_BINARY_BYTES } from '../../core/limits.js';
import { Task } from '../../core/task.js';
import { say, wordingOf } from '../../core/wording.js';
import { headOf, isGzipped } from '../../io/bytes.js';
import { badFile } from '../../io/errors.js';
import { gunzip } from '../../io/gunzip.js';
import type { Host } from '../../io/host.js';
import { openSource } from '../open.js';
import type { SourceFile } from '../source-file.js';
import { fieldHeaderOf, type FieldStream } from '../../volume/field-stream.js';
import type { Field, FieldKind } from '../../volume/field.js';
import { labelsOf, withLabels } from '../../volume/labels.js';
import { streamVolume, type Findings } from '../../volume/stream.js';
import { Volume } from '../../volume/volume.js';
import { headerOf, type GridHeader } from '../../volume/voxel-grid.js';
import { volumeIn, withHdf5 } from '../hdf5/open.js';
import { refusedFormatOf } from '../refused.js';
import { FORMATS, formatsWith } from '../registry.js';
import { denseBytes } from './dense.js';
import { formatOf, isImageOfPair } from './detect.js';
import { settleMeaning, type Meaning } from './meaning.js';
import { checkBitsFit, type FileHeader, type LendNumbers, type OpenFile } from './reader.js';
import { channelsOf, checkOneChannel, fileSlabs, toField } from './to-field.js';
import { toMask, toVolume } from './to-volume.js';
import { X_FASTEST } from './walk.js';

/** So much of a file's start holds the header of most formats. */
const HEADER_BYTES = 1 << 20;
/** So much of a file unpacks to at least that. */
const START_BYTES = 2 * HEADER_BYTES;

export interface ReadOptions {
  /** The voxels over it are solid. */
  threshold?: number;
  /** What the numbers mean, where the file does not say. */
  kind?: FieldKind;
  /** Which of the file's arrays to read. */
  array?: string;
  /** The unit of a file that names none. */
  unit?: string;
  /** The kinds that the caller can use as numbers. Any other is read as bits. Default: all. */
  kinds?: readonly FieldKind[];
}

export async function holdsVoxels(given: SourceFile, array?: string): Promise<boolean> {
  const task = new Task('load');
  // The reader of meshes will say what is wrong with a damaged gzip.
  const format = formatOf((await unpack(given, task, HEADER_BYTES).catch(() => given)).bytes);
  if (format !== 'hdf5' || array) return format !== undefined;
  return withHdf5(await unpack(given, task), task, async (file) => !!volumeIn(file) && !file.dataset('vertices'));
}

/** The grid of a volume file. Its voxels need not be there, nor of a kind that we can read. */
export async function readGridOf(source: unknown, host: Host, signal?: AbortSignal): Promise<GridHeader> {
  const task = new Task('load', { signal });
  const gridIn = (file: SourceFile, most?: number) =>
    withFile(file, task, { most }, async ({ header }) => headerOf(header));
  const start = await openSource(source, host, task, { most: START_BYTES });
  try {
    return await gridIn(start, HEADER_BYTES);
  } catch (error) {
    // Some formats, such as a zip, can be read only as a whole.
    if (!(error instanceof VoxelError) || error.code !== 'bad-file') throw error;
    return gridIn(start.bytes.length === START_BYTES ? await openSource(source, host, task) : start);
  }
}

export async function readVolume(
  source: SourceFile,
  task: Task,
  { threshold, kind, unit, array }: ReadOptions,
): Promise<Volume> {
  if (kind === 'distance' && threshold !== undefined) {
    const message = say`{threshold} takes the voxels over it, which of distances are the outside; leave it out, or use {offset}`;
    throw new VoxelError('bad-option', message);
  }
  return withFile(source, task, { unit, array }, async (file) => {
    checkBitsFit(file.header.dims);
    const keepsBits = threshold === undefined || (threshold >= 0 && threshold < 1);
    if ('readBits' in file && keepsBits) return new Volume({ ...file.header, ...(await file.readBits()) });
    const { meaning, readNumbers } = await numbersOf(file, kind, task);
    return readNumbers((array) => toVolume(meaning, array, task, threshold));
  });
}

export function readField(source: SourceFile, task: Task, { kind, unit, array }: ReadOptions): Promise<Field> {
  return withFile(source, task, { unit, array }, async (file) => {
    const { meaning, readNumbers } = await numbersOf(file, kind, task);
    return toField(meaning, readNumbers, task);
  });
}

export function readVolumeOrField(source: SourceFile, task: Task, options: ReadOptions): Promise<Volume | Field> {
  return readVolumeOr(source, task, options, async ({ meaning, readNumbers }) => {
    const merged = await readNumbers(async (array) => channelsOf(array) > 1 && toVolume(meaning, array, task));
    return merged || toField(meaning, readNumbers, task);
  });
}

export function readVolumeOrStream(source: SourceFile, task: Task, options: ReadOptions) {
  return readVolumeOr(source, task, options, async ({ meaning, readNumbers }): Promise<FieldStream & Findings> => {
    await readNumbers(async (array) => checkOneChannel(array));
    const table = (meaning.labels ?? meaning.names) && withLabels(labelsOf(meaning));
    return {
      header: fieldHeaderOf({ ...meaning, ...headerOf(meaning), ...table }),
      warnings: meaning.warnings ?? [],
      async *slabs() {
        try {
          yield* fileSlabs(meaning, readNumbers, task);
        } catch (error) {
          throw namingFile(source, error, task);
        }
      },
    };
  });
}

/** A volume if a threshold is given or bits are all that the file has, and else what `keep` makes of its numbers. */
function readVolumeOr<T>(
  source: SourceFile,
  task: Task,
  options: ReadOptions,
  keep: (numbers: Numbers) => Promise<T>,
): Promise<Volume | T> {
  if (options.threshold !== undefined) return readVolume(source, task, options);
  return withFile(source, task, options, async (file) => {
    checkBitsFit(file.header.dims);
    if ('readBits' in file && !options.kind) return new Volume({ ...file.header, ...(await file.readBits()) });
    const { meaning, readNumbers } = await numbersOf(file, options.kind, task);
    if (options.kinds?.includes(meaning.kind) === false) return readNumbers((array) => toVolume(meaning, array, task));
    const mayBeMask = meaning.kind === 'values' && !options.kind;
    const mask = mayBeMask ? await readNumbers((array) => toMask(meaning, array, task)) : undefined;
    return mask ?? keep({ meaning, readNumbers });
  });
}

interface Numbers {
  meaning: Meaning;
  readNumbers: LendNumbers;
}

/** The numbers of packed bits are 0 and 1. */
async function numbersOf(file: OpenFile, kind: FieldKind | undefined, task: Task): Promise<Numbers> {
  const readNumbers = 'readNumbers' in file ? file.readNumbers : unpacking(file.header, file.readBits, task);
  return { meaning: await settleMeaning(file.header, readNumbers, kind, task), readNumbers };
}

function unpacking(header: FileHeader, readBits: () => Promise<{ data: Uint32Array }>, task: Task): LendNumbers {
  async function* values() {
    yield* denseBytes(streamVolume(new Volume({ ...header, ...(await readBits()) })), task);
  }
  return (use) => use({ type: { kind: 'uint', size: 1 }, order: X_FASTEST, pieces: [{ values: values() }] });
}

/** A grid that `Volume` or `Field` would refuse came from the file, not from the caller. */
function gridOf(header: FileHeader): GridHeader {
  try {
    return headerOf(header);
  } catch (error) {
    throw error instanceof VoxelError && error.code === 'bad-option' ? badFile(error.message) : error;
  }
}

/** Lends `use` the open file, and has every error name it. Of a gzipped file, about `most` bytes are unpacked. */
async function withFile<T>(
  given: SourceFile,
  task: Task,
  { most, unit, array }: ReadOptions & { most?: number },
  use: (file: OpenFile) => Promise<T>,
) {
  try {
    const file = await unpack(isImageOfPair(given) ? await headerBeside(given) : given, task, most);
    const format = formatOf(file.bytes);
    if (!format) throw new VoxelError('unknown-format', `${file.name} ${whyUnknown(file.bytes)}`);
    if (array && !FORMATS[format].writeFields) {
      throw new VoxelError('bad-option', say`${FORMATS[format].label} has only one array; leave {array} out`);
    }
    const opened = await (await FORMATS[format].readVolume())(file, task, array);
    gridOf(opened.header);
    opened.header.unit ??= unit ?? opened.header.usualUnit;
    const result = await use(opened);
    task.report(1);
    return result;
  } catch (error) {
    throw namingFile(given, error, task);
  }
}

/** The `.hdr` of an `.img`, to which it hands the values that have been read already. */
async function headerBeside(image: SourceFile): Promise<SourceFile> {
  const name = image.name.replace(/img(?=(\.gz)?$)/i, 'hdr');
  const bytes = await image.sibling(name);
  return { ...image, name, bytes, sibling: async (ref) => (ref === image.name ? image.bytes : image.sibling(ref)) };
}

function namingFile({ name }: SourceFile, caught: unknown, task: Task): unknown {
  const error = explainMemory(caught);
  task.signal?.throwIfAborted();
  if (!(error instanceof VoxelError) || error.message.includes(name)) return error;
  return new VoxelError(error.code, say`${name}: ${wordingOf(error)}`, { cause: error.cause });
}

function whyUnknown(bytes: Uint8Array): string {
  const head = headOf(bytes);
  if (bytes.length === 0) return 'is empty';
  if (/<(!doctype html|html)/i.test(head)) return 'is an HTML page; check the URL';
  if (head.startsWith(' BDV')) return 'is an OpenVDB file, which can be written but not read';
  const refused = refusedFormatOf(bytes);
  if (refused) return refused;
  const labels = formatsWith('readVolume').map((name) => FORMATS[name].label);
  return `is not an ${labels.slice(0, -1).join(', ')} or ${labels.at(-1)} volume`;
}

/** The file inside a gzipped one, or at least its first `most` bytes. Any other file stays as it is. */
async function unpack(file: SourceFile, task: Task, most = Infinity): Promise<SourceFile> {
  const { name, bytes } = file;
  if (!isGzipped(bytes)) return file;
  // A header tells sooner than unpacking does that the numbers are too many.
  if (most === Infinity && BEST_RATIO * bytes.length > MAX_BINARY_BYTES) {
    const start = { ...file, bytes: await gunzip(name, bytes, task, HEADER_BYTES) };
    if (formatOf(start.bytes) === 'nifti' && start.bytes.length === HEADER_BYTES) {
      await withFile(
        start,
        new Task('load'),
        {},
        async (opened) => 'readNumbers' in opened && opened.readNumbers(async () => {}),
      ).catch((error) => error.code === 'too-large' && Promise.reject(error));
    }
  }
  return { ...file, bytes: await gunzip(name, bytes, task, most) };
}
