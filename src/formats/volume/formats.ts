// Light enough for the page's thread: it imports no reader or writer.
import { quote, VoxelError } from '../../error.js';

/** Each format's name for people, and its extensions, the usual one first. */
export const VOLUME_FORMATS = {
  hdf5: { label: 'HDF5', extensions: ['.h5', '.hdf5'] },
  binvox: { label: 'binvox', extensions: ['.binvox'] },
  vox: { label: 'MagicaVoxel', extensions: ['.vox'] },
  nrrd: { label: 'NRRD', extensions: ['.nrrd'] },
  npy: { label: 'NumPy', extensions: ['.npy'] },
  vti: { label: 'VTK image', extensions: ['.vti'] },
};

export type VolumeFormat = keyof typeof VOLUME_FORMATS;

export function checkVolumeFormat(format: unknown): VolumeFormat {
  if (typeof format === 'string' && Object.hasOwn(VOLUME_FORMATS, format)) return format as VolumeFormat;
  const known = Object.keys(VOLUME_FORMATS).join(', ');
  throw new VoxelError('bad-option', `format must be one of ${known}, not ${quote(format)}`);
}
