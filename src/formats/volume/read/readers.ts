import { VoxelError } from '../../../error.js';
import type { SourceFile } from '../../../source/open.js';
import type { Task } from '../../../task.js';
import { Volume } from '../../../volume/volume.js';
import type { VolumeFormat } from '../formats.js';
import { readBinvox } from './binvox.js';
import { readHdf5Volume } from './hdf5.js';
import { readNpy } from './npy.js';
import { readNrrd } from './nrrd.js';
import type { VolumeReader } from './reader.js';
import { readVox } from './vox.js';
import { readVti } from './vti.js';

const READERS: Record<VolumeFormat, VolumeReader> = {
  hdf5: readHdf5Volume,
  binvox: readBinvox,
  vox: readVox,
  nrrd: readNrrd,
  npy: readNpy,
  vti: readVti,
};

export async function readVolume(file: SourceFile, format: VolumeFormat, task: Task): Promise<Volume> {
  try {
    const volume = new Volume(await READERS[format](file, task));
    task.report(1);
    return volume;
  } catch (error) {
    task.signal?.throwIfAborted();
    if (!(error instanceof VoxelError)) throw error;
    // A field that Volume refuses came from the file, not from the caller.
    const code = error.code === 'bad-option' ? 'bad-file' : error.code;
    const message = error.message.includes(file.name) ? error.message : `${file.name}: ${error.message}`;
    throw new VoxelError(code, message, { cause: error.cause });
  }
}
