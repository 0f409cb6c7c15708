// The way in to volume files. It is part of the worker's first script, so the readers load on first use.
import type { Task } from '../../core/task.js';
import type { SourceFile } from '../source-file.js';
import { formatOf, isGzipped } from './detect.js';

const readers = () => import('./read.js');

/** Whether a file holds voxels, by its content. An HDF5 or a gzipped file may hold a mesh instead. */
export async function isVolumeFile(file: SourceFile): Promise<boolean> {
  const format = formatOf(file.bytes);
  return format === 'hdf5' || isGzipped(file.bytes) ? (await readers()).holdsVoxels(file) : format !== undefined;
}

export async function readVolumeFile(file: SourceFile, task: Task, { threshold }: { threshold?: number } = {}) {
  return (await readers()).readVolume(file, task, threshold);
}

export async function readFieldFile(file: SourceFile, task: Task) {
  return (await readers()).readField(file, task);
}

/** A `Field` if the file names a kind, or if bits would lose some of its numbers. Otherwise a `Volume`. */
export async function readVoxelFile(file: SourceFile, task: Task) {
  return (await readers()).readVolumeOrField(file, task);
}
