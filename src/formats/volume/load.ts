import { VoxelError } from '../../error.js';
import type { SourceFile } from '../../source/open.js';
import type { Task } from '../../task.js';
import type { Volume } from '../../volume/volume.js';
import { isHdf5, withHdf5 } from '../hdf5.js';
import { headOf } from '../mesh/bytes.js';
import type { VolumeFormat } from './formats.js';

/** A lone byte above 127 reads as U+FFFD. */
const SIGNATURES: [VolumeFormat, RegExp][] = [
  ['binvox', /^#binvox/],
  ['vox', /^VOX /],
  ['nrrd', /^NRRD0/],
  ['npy', /^\uFFFDNUMPY/],
  ['vti', /^\s*(?:<[?!][^>]*>\s*)*<VTKFile\s[^>]*\btype\s*=\s*["']ImageData/],
];

function formatOf(bytes: Uint8Array): VolumeFormat | undefined {
  const head = headOf(bytes);
  return SIGNATURES.find(([, start]) => start.test(head))?.[0] ?? (isHdf5(bytes) ? 'hdf5' : undefined);
}

/** Whether a file holds voxels, by its content. An HDF5 file may hold a mesh instead. */
export async function isVolumeFile(file: SourceFile): Promise<boolean> {
  const format = formatOf(file.bytes);
  if (format !== 'hdf5') return format !== undefined;
  return withHdf5(file, undefined, async (hdf5) => !!hdf5.dataset('data') && !hdf5.dataset('vertices'));
}

export async function readVolumeFile(file: SourceFile, task: Task): Promise<Volume> {
  const format = formatOf(file.bytes);
  if (!format) {
    const page = /<(!doctype html|html)/i.test(headOf(file.bytes)) && 'is an HTML page; check the URL';
    const cause =
      file.bytes.length === 0 ? 'is empty' : page || 'is not an HDF5, binvox, .vox, NRRD, .npy or .vti volume';
    throw new VoxelError('unknown-format', `${file.name} ${cause}`);
  }
  const { readVolume } = await import('./read/readers.js');
  return readVolume(file, format, task);
}
