// The first stage for sources that hold voxels.
import type { Task } from '../core/task.js';
import type { SourceFile } from '../formats/source-file.js';
import { isVolumeFile, readVoxelFile } from '../formats/volume/load.js';
import { hasOperations } from '../ops/operations.js';
import { Field, FIELD_KINDS, isField, type FieldKind } from '../volume/field.js';
import { Volume, type VolumeFields } from '../volume/volume.js';
import type { ReadOptions } from './read.js';

/** In a browser, voxels arrive as structured clones. */
export function asVoxels(source: object): Volume | Field {
  if (source instanceof Volume || source instanceof Field) return source;
  return isField(source) ? new Field(source) : new Volume(source as VolumeFields);
}

/** A file's voxels, if it holds any. */
export async function readVoxels(
  file: SourceFile,
  options: ReadOptions,
  task: Task,
): Promise<Volume | Field | undefined> {
  if (!(await isVolumeFile(file, options.array))) return undefined;
  // What is made of the numbers shows only in `join`.
  if (options.only ?? options.labels ?? options.field ?? options.eachPart)
    return readVoxelFile(file, task, { ...options, kinds: undefined });
  if (options.style === 'smooth' && options.threshold !== undefined) {
    // The mesh lies between the grey values, if the file has any.
    const greys = await readVoxelFile(file, task, { ...options, threshold: undefined, kinds: ['values', 'fraction'] });
    if (greys instanceof Field) return greys;
  }
  // Labels that meet an operation are read as they are, so that `join` can tell whether bits would lose them.
  const labels = hasOperations(options) ? (options.kinds ?? FIELD_KINDS).filter(mayBeLabels) : [];
  return readVoxelFile(file, task, { ...options, kinds: [...usableKinds(options), ...labels] });
}

export const mayBeLabels = (kind: FieldKind) => kind === 'label' || kind === 'values';

/** The kinds of field that can pass through the later stages as numbers. */
export function usableKinds({ kinds = FIELD_KINDS, style, ...options }: ReadOptions): FieldKind[] {
  const survives = (kind: FieldKind) =>
    kind === 'distance' || (mayBeLabels(kind) && !options.invert) || !hasOperations(options);
  const isMeshed = (kind: FieldKind) =>
    kind === 'label' || (style === 'smooth' && (kind === 'distance' || kind === 'fraction'));
  return kinds.filter((kind) => survives(kind) && (!style || isMeshed(kind)));
}
