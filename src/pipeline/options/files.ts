// Options of reading and writing files.
import { FINITE, FLAG, oneOf } from '../../core/checks.js';
import type { TaskOptions } from '../../core/task.js';
import { say } from '../../core/wording.js';
import type { LoadOptions } from '../../formats/mesh/load.js';
import { FORMATS, formatsWith, type FormatName } from '../../formats/registry.js';
import type { ColorOptions } from './color.js';
import { badOption, listed, READING_MESHES, READING_VOLUMES, type Rows } from './row.js';

const FILE_KINDS = ['distance', 'fraction', 'label', 'values'] as const;

type FileKind = (typeof FILE_KINDS)[number];

export interface LoadFieldOptions extends TaskOptions {
  /** What a file's numbers mean, where it does not say. */
  kind?: FileKind;
  /** Which array of a .vti, .npz or HDF5 file to read. */
  array?: string;
}

export interface LoadVolumeOptions extends LoadFieldOptions {
  /** Sets the voxels whose value is over it. Default: those that are solid by their kind, or of a mask, all but 0. */
  threshold?: number;
}

export interface EncodeOptions extends TaskOptions, Pick<ColorOptions, 'blockTable'> {
  /** Packs a format that can be packed, such as NIfTI, NRRD or .vti. Any other is refused. */
  compress?: boolean;
  /** Has a .npz list the voxels that are set, or within the band, as `coords` with their `values`. */
  sparse?: boolean;
}

export const FILE_ROWS = {
  format: {
    rule: oneOf(formatsWith('readMesh')),
    takenBy: READING_MESHES,
    text: 'word',
    value: 'NAME',
    group: 'files',
    summary: `The mesh's format: ${listed(formatsWith('readMesh'))}. Default: found from the content and the name.`,
  },
  root: {
    rule: ['the path of a folder', (value) => typeof value === 'string' && value !== ''],
    takenBy: READING_MESHES,
    text: 'word',
    only: 'command',
    value: 'DIR',
    group: 'files',
    summary:
      "The folder within which a mesh's textures, materials and buffers may lie. Default: the mesh's own, or for the command the current one if it holds the mesh.",
  },
  threshold: {
    rule: FINITE,
    takenBy: [...READING_VOLUMES, 'toMesh'],
    text: 'numbers',
    value: 'N',
    group: 'files',
    summary:
      'For a volume file, sets the voxels whose value is over this. A smooth mesh lies where the values pass it.',
  },
  kind: {
    rule: oneOf(FILE_KINDS),
    takenBy: ['loadField', ...READING_VOLUMES],
    text: 'word',
    value: 'KIND',
    group: 'files',
    summary: `What a volume file's numbers mean, where it does not say: ${listed(FILE_KINDS)}.`,
  },
  array: {
    rule: ['the name of an array', (value) => typeof value === 'string' && value !== ''],
    takenBy: ['loadField', ...READING_VOLUMES],
    text: 'word',
    value: 'NAME',
    group: 'files',
    summary: 'Which array of a .vti, .npz or HDF5 file to read. Default: the first of several fields.',
  },
  sparse: {
    rule: FLAG,
    takenBy: ['encodeVolume'],
    text: 'flag',
    only: 'command',
    group: 'files',
    summary: 'Has a .npz list the voxels that are set, or within the `band`, so that its size follows the surface.',
  },
  compress: {
    rule: FLAG,
    takenBy: ['encodeVolume'],
    text: 'flag',
    only: 'command',
    group: 'files',
    summary: 'Packs the file. A format that cannot be packed is refused.',
  },
} satisfies Rows<Omit<LoadOptions & LoadVolumeOptions & EncodeOptions, keyof TaskOptions | keyof ColorOptions>>;

/** Refuses `compress` and `sparse` for a format that cannot do that. */
export function checkPacks(format: FormatName, { compress, sparse }: EncodeOptions): void {
  if (sparse && format !== 'npz') throw badOption(say`{sparse} is for .npz files; leave it out, or write one`);
  if (!compress || FORMATS[format].packed) return;
  const able = formatsWith('writeVolume').filter((name) => FORMATS[name].packed);
  const labels = able.map((name) => FORMATS[name].label).join(', ');
  throw badOption(say`{compress} cannot pack ${FORMATS[format].label}; leave it out, or choose one of ${labels}`);
}
