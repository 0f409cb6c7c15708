// Numbers of no known kind become bits only if they can be a mask or labels: whole, and none negative. Of a scan or of
// distances, "all but 0" would be the whole box.
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import { say } from '../core/wording.js';
import { wordCount } from './bits.js';
import { packSlice, type Field } from './field.js';
import { Volume } from './volume.js';

const STEP = 1 << 20;

/** Whether a number cannot be of a mask or of labels. NaN can: some programs write it for the outside. */
export const isMeasurement = (value: number) => value < 0 || value % 1 > 0 || value === Infinity;

export function needsThreshold(example: number): VoxelError {
  const found = `the numbers, such as ${+example.toPrecision(7)}, are neither a mask nor labels, so which voxels are solid is not known`;
  const advice = say`give {threshold} to take those over it, as for a scan, or say what they are with {kind}: distance or fraction`;
  return new VoxelError('bad-option', say`${found}; ${advice}`);
}

export const hasNoInside = () =>
  new VoxelError('bad-option', say`unsigned distances have no inside, so no voxel is solid; keep them as numbers`);

/** Refuses a field whose solid voxels could only be guessed. */
export async function checkBecomesBits({ kind, data }: Pick<Field, 'kind' | 'data'>, task: Task): Promise<void> {
  if (kind === 'unsigned') throw hasNoInside();
  if (kind !== 'values') return;
  await task.inSteps(data.length, STEP, (from, to) => {
    for (let i = from; i < to; i++) if (isMeasurement(data[i])) throw needsThreshold(data[i]);
  });
}

/** What `field.toVolume()` gives, with pauses. */
export async function packField(field: Field, task: Task): Promise<Volume> {
  const { kind, dims } = field;
  const area = dims[0] * dims[1];
  const data = new Uint32Array(wordCount(dims));
  await task.inSteps(dims[2], 1, (z) => packSlice(kind, field.data.subarray(z * area, (z + 1) * area), dims, z, data));
  return new Volume({ ...field, data, warnings: [...field.warnings] });
}

/** The solid voxels, unless they could only be guessed. */
export async function asBits(voxels: Volume | Field, task: Task): Promise<Volume> {
  if (voxels instanceof Volume) return voxels;
  await checkBecomesBits(voxels, task);
  return packField(voxels, task);
}
