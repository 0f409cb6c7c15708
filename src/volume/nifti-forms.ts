// A NIfTI file places its grid twice, by a qform and an sform, and programs differ in which they take. A grid that came
// from such a file keeps both, so that a mask written on it lies on the scan in every program.
import type { Warning } from '../core/types.js';

/** The numbers of the header, as they were. */
export interface NiftiForms {
  /** The grid that they stand for. They are dropped from any other. */
  affine: number[];
  /** Of the qform, then of the sform. */
  formCodes: number[];
  pixdim: number[];
  qform: number[];
  sform: number[];
  /** How far apart the two forms put a corner of the grid, at most, in voxels. */
  voxelsApart: number;
}

/** Rounding to float32, and the shear that a scanner's rounded directions leave, stay under this. */
const NOTICEABLE_VOXELS = 0.1;

export function formWarnings(forms: NiftiForms | undefined): Warning[] {
  if (!forms || !(forms.voxelsApart > NOTICEABLE_VOXELS)) return [];
  const found = `the NIfTI file's qform and sform lie up to ${+forms.voxelsApart.toPrecision(2)} voxels apart`;
  const taken = 'the sform was taken, as nibabel does, where ITK and 3D Slicer may take the qform';
  return [{ code: 'forms-differ', message: `${found}; ${taken}. A NIfTI output keeps both` }];
}
