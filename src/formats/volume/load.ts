// The way in to volume files. Every file is asked whether it is one, so the readers load on first use.
import type { Task } from '../../core/task.js';
import { isGzipped } from '../../io/bytes.js';
import type { SourceFile } from '../source-file.js';
import { formatOf, isImageOfPair } from './detect.js';
import type { ReadOptions } from './read.js';

const readers = () => import('./read.js');

/** Whether a file holds voxels, by its content. An HDF5 or a gzipped file may hold a mesh instead. */
export async function isVolumeFile(file: SourceFile, array?: string): Promise<boolean> {
  if (isImageOfPair(file)) return true;
  const format = formatOf(file.bytes);
  return format === 'hdf5' || isGzipped(file.bytes) ? (await readers()).holdsVoxels(file, array) : format !== undefined;
}

export async function readVolumeFile(file: SourceFile, task: Task, options: ReadOptions = {}) {
  return (await readers()).readVolume(file, task, options);
}

export async function readFieldFile(file: SourceFile, task: Task, options: ReadOptions = {}) {
  return (await readers()).readField(file, task, options);
}

/** A `Volume` for a mask, for several numbers a voxel, or with a threshold. Otherwise a `Field`. */
export async function readVoxelFile(file: SourceFile, task: Task, options: ReadOptions = {}) {
  return (await readers()).readVolumeOrField(file, task, options);
}

/** A `Volume` for a mask or with a threshold. Otherwise a stream of the numbers, which may be too many for a `Field`. */
export async function streamVoxelFile(file: SourceFile, task: Task, options: ReadOptions = {}) {
  return (await readers()).readVolumeOrStream(file, task, options);
}
