// Options that say where the voxels lie.
import { FLAG, isBox, oneOrThree, wholeFrom } from '../../core/checks.js';
import type { Space } from '../../core/types.js';
import type { GridOptions } from '../../grid/grid.js';
import type { FileSource } from '../../io/source.js';
import { headerOf, isVoxelGrid, SPACE, type GridFields } from '../../volume/voxel-grid.js';
import { VOXELIZING, type Rows } from './row.js';
import { numbersIn } from './three-values.js';

export interface GridChoices extends GridOptions {
  /** A `Volume`, a `Field` or a volume file, whose grid is taken whole. It goes with no other grid option. */
  like?: GridFields | FileSource;
  /**
   * With `like`, the patient axes of the mesh's coordinates. Default: what its file says, else `lps`. For an input that
   * has voxels, those of the result.
   */
  space?: Space;
}

export const GRID_ROWS = {
  size: {
    rule: ['a whole number from 1, or three of them', oneOrThree((n) => Number.isInteger(n) && n >= 1)],
    takenBy: VOXELIZING,
    text: 'numbers',
    needsMesh: true,
    value: 'N',
    group: 'grid',
    summary: 'Voxels on each axis: one number or three, up to 8192. Default: 128.',
  },
  voxelSize: {
    rule: ['a number above 0, or three of them', oneOrThree((n) => Number.isFinite(n) && n > 0)],
    takenBy: VOXELIZING,
    text: 'numbers',
    needsMesh: true,
    value: 'N',
    group: 'grid',
    summary: "A voxel's edge in mesh units, instead of `size`: one number or three.",
  },
  bounds: {
    rule: [
      '"fit", or minX, minY, minZ, maxX, maxY, maxZ with each max above its min',
      (value) => value === 'fit' || isBox(numbersIn(value)),
      numbersIn,
    ],
    takenBy: VOXELIZING,
    text: 'numbers',
    needsMesh: true,
    value: 'BOX',
    group: 'grid',
    summary:
      "The grid's box as `minX,minY,minZ,maxX,maxY,maxZ`, or `fit`. Default: the mesh's own bounds, else fitted.",
  },
  padding: {
    rule: wholeFrom(0),
    takenBy: VOXELIZING,
    text: 'numbers',
    value: 'N',
    group: 'grid',
    summary: 'Empty voxels on both sides of every axis. The grid of a volume file grows by them.',
  },
  tight: {
    rule: FLAG,
    takenBy: VOXELIZING,
    text: 'flag',
    needsMesh: true,
    group: 'grid',
    summary: 'Cuts each axis to the voxels that the mesh needs.',
  },
  like: {
    rule: [
      'a Volume, a Field or a volume file',
      (value) => typeof value === 'object' || (typeof value === 'string' && value !== ''),
      (value) => (isVoxelGrid(value) ? headerOf(value) : value),
    ],
    takenBy: VOXELIZING,
    text: 'word',
    isSource: true,
    value: 'FILE',
    group: 'grid',
    summary:
      'Takes the whole grid of a volume file, such as a scan. Voxels are resampled onto it. It goes with no other grid option.',
  },
  space: {
    rule: SPACE,
    takenBy: [...VOXELIZING, 'toMesh'],
    text: 'word',
    value: 'AXES',
    group: 'grid',
    summary:
      "A mesh's patient axes, `lps` or `ras`: of one that goes into the grid of `like`, by default what its file says or else `lps`; or of one that is made of voxels, by default theirs.",
  },
} satisfies Rows<GridChoices>;
