import { VoxelError } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import { MemorySink, type Sink } from '../../io/sink.js';
import { streamField } from '../../volume/field-stream.js';
import type { Field, FieldKind } from '../../volume/field.js';
import { streamVolume } from '../../volume/stream.js';
import type { Volume } from '../../volume/volume.js';
import { FORMATS, formatsFor, type VolumeFormat } from '../registry.js';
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

export async function writeToMemory(
  voxels: Volume | Field,
  format: VolumeFormat,
  task: Task,
  options?: WriteOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const sink = new MemorySink();
  // The .vox writer learns the count only layer by layer, too late to refuse at once.
  if (format === 'vox' && 'count' in voxels) sink.reserve(4 * voxels.count);
  await writeVoxels('kind' in voxels ? streamField(voxels) : streamVolume(voxels), format, sink, task, options);
  task.report(1);
  return sink.bytes();
}
