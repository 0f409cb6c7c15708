import type { Task } from '../../core/task.js';
import type { Field } from '../../volume/field.js';
import type { Volume } from '../../volume/volume.js';
import type { VolumeFormat } from '../registry.js';
import type { WriteOptions } from './writer.js';

/** The bytes of a file that holds a volume or a field. The writers load on first use. */
export async function encodeFile(
  voxels: Volume | Field | Field[],
  format: VolumeFormat,
  task: Task,
  options?: WriteOptions,
) {
  return (await import('./write.js')).writeToMemory(voxels, format, task, options);
}
