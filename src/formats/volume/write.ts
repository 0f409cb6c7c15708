import { VoxelError } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import { say } from '../../core/wording.js';
import { MemorySink, type Sink } from '../../io/sink.js';
import { streamField, type FieldHeader, type FieldStream } from '../../volume/field-stream.js';
import type { Field, FieldKind } from '../../volume/field.js';
import { streamVolume } from '../../volume/stream.js';
import type { Volume } from '../../volume/volume.js';
import { FORMATS, formatsFor, formatsWith, type FormatName, type FormatWith, type VolumeFormat } from '../registry.js';
import { NumberDoesNotFit, withType } from './dense.js';
import { isFieldStream, type VoxelStream, type WriteOptions, type Writer, type WrittenVoxels } from './writer.js';

/** Refuses a kind of field that a format cannot hold. Bits, which have no `kind`, fit every format. */
export function checkHolds(format: VolumeFormat, kind?: FieldKind): void {
  const able = formatsFor(kind);
  if (able.includes(format)) return;
  throw new VoxelError(
    'bad-option',
    `the format ${format} cannot hold a ${kind} field; use one of ${able.join(', ')}, or write a volume instead`,
  );
}

/** Writes a volume or a field to an empty sink, slab by slab. */
export async function writeVoxels(
  stream: VoxelStream,
  format: VolumeFormat,
  sink: Sink,
  task: Task,
  options: WriteOptions = {},
): Promise<WrittenVoxels | undefined> {
  if (isFieldStream(stream)) checkHolds(format, stream.header.kind);
  const write = (await FORMATS[format].writeVolume()) as Writer<VoxelStream>;
  try {
    return (await write(stream, sink, task, options)) ?? undefined;
  } catch (error) {
    // A field keeps the type of its file when its numbers are changed, and only the numbers show whether they fit.
    if (!(error instanceof NumberDoesNotFit) || !isFieldStream(stream)) throw error;
    sink.clear();
    await write(withType(stream, error.wider), sink, task, options);
  }
}

/** Writes fields of one grid to an empty sink, one after another, each as an array that is named for its kind. */
export async function writeFields(
  given: FieldStream[],
  format: VolumeFormat,
  sink: Sink,
  task: Task,
  options: WriteOptions = {},
): Promise<void> {
  checkHoldsSeveral(format, options);
  checkGoTogether(given.map(({ header }) => header));
  const write = await FORMATS[format].writeFields();
  let playing = 0;
  const watched = given.map((stream, i) => ({ header: stream.header, slabs: () => ((playing = i), stream.slabs()) }));
  try {
    await write(watched, sink, task, options);
  } catch (error) {
    if (!(error instanceof NumberDoesNotFit)) throw error;
    sink.clear();
    await writeFields(given.with(playing, withType(given[playing], error.wider)), format, sink, task, options);
  }
}

export function checkHoldsSeveral(
  format: FormatName,
  { sparse }: Pick<WriteOptions, 'sparse'>,
): asserts format is FormatWith<'writeFields'> {
  const able: FormatName[] = formatsWith('writeFields');
  if (!able.includes(format)) {
    const message = `the format ${format} holds only one field; use one of ${able.join(', ')}, or write a file for each`;
    throw new VoxelError('bad-option', message);
  }
  if (sparse) throw new VoxelError('bad-option', say`{sparse} lists the voxels of one field; write a file for each`);
}

function checkGoTogether(headers: FieldHeader[]): void {
  const count = (key: (header: FieldHeader) => unknown) => new Set(headers.map(key).filter(Boolean)).size;
  const problem = [
    count(({ kind }) => kind) < headers.length && 'each be of another kind, since that names its array',
    count(({ dims, affine, space, unit }) => `${[dims, affine, space, unit]}`) > 1 && 'have one grid',
    count(({ band }) => band) > 1 && 'have one band',
  ].find(Boolean);
  if (problem) throw new VoxelError('bad-option', `the fields of one file must ${problem}`);
}

export async function writeToMemory(
  voxels: Volume | Field | Field[],
  format: VolumeFormat,
  task: Task,
  options?: WriteOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const sink = new MemorySink();
  // The .vox writer learns the count only layer by layer, too late to refuse at once.
  if (format === 'vox' && 'count' in voxels) sink.reserve(4 * voxels.count);
  if (Array.isArray(voxels)) await writeFields(voxels.map(streamField), format, sink, task, options);
  else await writeVoxels('kind' in voxels ? streamField(voxels) : streamVolume(voxels), format, sink, task, options);
  task.report(1);
  return sink.bytes();
}
