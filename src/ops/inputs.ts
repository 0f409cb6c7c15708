// The work of the public operations: it checks their inputs, which in a browser arrive as structured clones.
import { quote, VoxelError } from '../core/error.js';
import { Task, type TaskOptions } from '../core/task.js';
import { collectField } from '../volume/field-stream.js';
import { Field, isField } from '../volume/field.js';
import { Volume, type VolumeFields } from '../volume/volume.js';
import { isVoxelGrid } from '../volume/voxel-grid.js';
import { combineFields, combineVolumes, type Combination } from './combine.js';
import { played } from './distance-field.js';
import { offsetField, offsetVolume } from './offset.js';
import { hollowField, hollowVolume } from './wall.js';

export function checkVoxels(name: string, input: unknown): Volume | Field {
  if (input instanceof Volume || input instanceof Field) return input;
  if (isField(input)) return new Field(input);
  if (isVoxelGrid(input)) return new Volume(input as VolumeFields);
  throw new VoxelError('bad-option', `${name} takes voxels, not ${quote(input)}; await voxelize or loadVolume first`);
}

export function checkVolume(name: string, input: unknown): Volume {
  const voxels = checkVoxels(name, input);
  if (voxels instanceof Volume) return voxels;
  throw new VoxelError('bad-option', `${name} takes a Volume, not a Field; call its toVolume first`);
}

/** Runs `work` as one task, whose progress goes from 0 to 1. */
export async function asTask<T>(options: TaskOptions, work: (task: Task) => Promise<T>): Promise<T> {
  const task = new Task('voxelize', options);
  task.report(0);
  const result = await work(task);
  await task.pause(1);
  return result;
}

export async function moveSurface(name: 'offset' | 'hollow', given: unknown, length: number, task: Task) {
  const input = checkVoxels(name, given);
  if (input instanceof Volume) return (name === 'offset' ? offsetVolume : hollowVolume)(input, length, task);
  return collectField(await (name === 'offset' ? offsetField : hollowField)(distancesIn(name, input), length, task));
}

export async function combine(how: Combination, first: unknown, second: unknown, task: Task): Promise<Volume | Field> {
  const [a, b] = [checkVoxels(how, first), checkVoxels(how, second)];
  if (a instanceof Volume && b instanceof Volume) return combineVolumes(how, a, b, task);
  if (a instanceof Field && b instanceof Field) {
    return collectField(combineFields(how, distancesIn(how, a), distancesIn(how, b), task));
  }
  const problem = `${how} takes a Volume beside a Volume, not a Field`;
  throw new VoxelError('bad-option', `${problem}; call its toVolume first, or give two distance fields`);
}

function distancesIn(name: string, field: Field) {
  if (field.kind === 'distance') return played(field);
  throw new VoxelError('bad-option', `${name} needs distances, not a ${field.kind} field; call its toVolume first`);
}
