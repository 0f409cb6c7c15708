// From one volume file to another. With nothing to do in between, its numbers pass as a stream, and may be of any size.
import { withoutUndefined } from '../core/objects.js';
import { Task } from '../core/task.js';
import { openSource } from '../formats/open.js';
import { isVolumeFile, streamVoxelFile } from '../formats/volume/load.js';
import type { Host } from '../io/host.js';
import { Volume } from '../volume/volume.js';
import { Loaded, readFile, type ReadOptions } from './read.js';
import type { NumberStream } from './sample.js';

/** The options that change no number. */
const PASSIVE = ['kind', 'array', 'unit', 'up', 'root', 'engine', 'threads', 'signal', 'onProgress'];

export const onlyPassesOn = (options: object) =>
  Object.keys(withoutUndefined(options)).every((name) => PASSIVE.includes(name));

/** The numbers of a volume file, unread. Any other file is read, for `run`. */
export async function readOrPassOn(host: Host, source: string, options: ReadOptions): Promise<Loaded | NumberStream> {
  const task = new Task('load', options);
  const file = await openSource(source, host, task, options);
  if (!(await isVolumeFile(file, options.array))) return readFile(host, file, options, task);
  const voxels = await streamVoxelFile(file, task, options);
  if (voxels instanceof Volume) return new Loaded(voxels, file.name);
  return { ...voxels, header: { ...voxels.header, up: options.up ?? voxels.header.up } };
}
