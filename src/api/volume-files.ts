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

export function encodeVolume(_: Runtime, options: EncodeOptions & { format: VolumeFormat }, given: Volume | Field) {
  const voxels = isField(given) ? new Field(given) : new Volume(given);
  return encodeFile(voxels, options.format, new Task('voxelize', options), options);
}

export async function loadVolume({ host }: Runtime, options: LoadVolumeOptions, source: FileSource): Promise<Volume> {
  const task = new Task('load', options);
  return readVolumeFile(await openSource(source, host, task), task, options);
}

export async function loadField({ host }: Runtime, options: LoadFieldOptions, source: FileSource): Promise<Field> {
  const task = new Task('load', options);
  return readFieldFile(await openSource(source, host, task), task, options);
}
