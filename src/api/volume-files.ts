import { Task } from '../core/task.js';
import type { VolumeFormat } from '../formats/registry.js';
import { encodeFile } from '../formats/volume/encode.js';
import { readFieldFile, readVolumeFile } from '../formats/volume/load.js';
import { openSource } from '../formats/open.js';
import type { FileSource } from '../io/source.js';
import { Field, isField } from '../volume/field.js';
import { Volume } from '../volume/volume.js';
import type { EncodeOptions, LoadFieldOptions, LoadVolumeOptions } from '../pipeline/options/index.js';
import type { Runtime } from '../pipeline/runtime.js';

/** With `isList`, the inputs are the fields of one file, however few. */
export async function encodeVolume(
  { host }: Runtime,
  options: EncodeOptions & { format: VolumeFormat; isList: boolean },
  ...inputs: (Volume | Field)[]
) {
  const checked = inputs.map((given) => (isField(given) ? new Field(given) : new Volume(given)));
  const voxels = options.isList ? (checked as Field[]) : checked[0];
  const task = new Task('voxelize', options);
  const { blockTable } = options;
  const table = blockTable ? await import('../formats/minecraft/block-table.js') : undefined;
  const blocks = await table?.readBlockTable(blockTable, host, options.signal);
  return encodeFile(voxels, options.format, task, { ...options, blocks });
}

export async function loadVolume({ host }: Runtime, options: LoadVolumeOptions, source: FileSource): Promise<Volume> {
  const task = new Task('load', options);
  return readVolumeFile(await openSource(source, host, task), task, options);
}

export async function loadField({ host }: Runtime, options: LoadFieldOptions, source: FileSource): Promise<Field> {
  const task = new Task('load', options);
  return readFieldFile(await openSource(source, host, task), task, options);
}
