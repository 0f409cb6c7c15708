// Which formats the toolbar offers for a result.
import { FORMATS, formatsFor, formatsWith, type Trait } from '../formats/registry.js';
import type { OutputFormat, SceneContent, SceneOptions } from '../protocol/scene.js';
import { hasOperation } from './run-input.js';

/** What those who make each kind of result mostly want. */
const LIKELIEST = {
  print: ['3mf', 'stl', 'glb'],
  art: ['vox', 'glb', 'schem', 'litematic', 'ply'],
  scan: ['nifti', 'nrrd', 'mha', 'glb', 'stl'],
  numbers: ['vti', 'npz', 'npy', 'vdb', 'hdf5', 'stl', '3mf'],
  bits: ['vox', 'npy', 'binvox', 'hdf5', 'stl', '3mf'],
};

/** The kinds of field that have a surface to make a mesh of. */
const MESHED_KINDS = ['distance', 'fraction', 'label'];

export const isMeshFormat = (format: OutputFormat) => 'writeMesh' in FORMATS[format];

/** The formats that hold a result, the likeliest first, and last those that would bend its grid or drop its colours. */
export function formatsToOffer({ volume, field, stage }: SceneContent, options: SceneOptions): OutputFormat[] {
  const meshes = !field || MESHED_KINDS.includes(field.kind) ? formatsWith('writeMesh') : [];
  const likeliest: string[] = LIKELIEST[purposeOf()];
  const isUnequal = Math.max(...volume.voxelSize) > 1.001 * Math.min(...volume.voxelSize);
  const rank = (format: OutputFormat) => {
    const lacks = (trait: Trait) => !FORMATS[format].holds?.includes(trait);
    const loses = (volume.colors && lacks('colors')) || (isUnequal && !isMeshFormat(format) && lacks('unequal-sides'));
    return (likeliest.indexOf(format) + 1 || likeliest.length + 1) + (loses ? likeliest.length + 1 : 0);
  };
  return [...formatsFor(field?.kind), ...meshes].sort((a, b) => rank(a) - rank(b));

  function purposeOf(): keyof typeof LIKELIEST {
    if (options.style) return 'print';
    if (stage.stance.isPatient) return 'scan';
    if (field) return 'numbers';
    if (volume.colors) return 'art';
    return hasOperation(options) ? 'print' : 'bits';
  }
}
