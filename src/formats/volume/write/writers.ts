import type { VolumeFormat } from '../formats.js';
import { writeBinvox } from './binvox.js';
import { writeNpy, writeNrrd, writeVti } from './dense.js';
import { writeHdf5 } from './hdf5.js';
import { writeVox } from './vox.js';
import type { Writer } from './writer.js';

export const WRITERS: Record<VolumeFormat, Writer> = {
  hdf5: writeHdf5,
  binvox: writeBinvox,
  vox: writeVox,
  nrrd: writeNrrd,
  npy: writeNpy,
  vti: writeVti,
};
