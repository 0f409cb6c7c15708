// Options that move the mesh before its grid is found.
import { isList, oneOf } from '../../core/checks.js';
import type { Up } from '../../core/types.js';
import { VOXELIZING, type Rows } from './row.js';
import { numbersIn } from './three-values.js';

export interface PlacingOptions {
  /** A 4 × 4 column-major matrix, applied to the mesh first. It drops the mesh's own `bounds`. */
  transform?: ArrayLike<number>;
  /** Which axis is up, for the camera and .vox files. It turns no voxel. */
  up?: Up;
}

export const PLACING_ROWS = {
  transform: {
    rule: ['16 finite numbers, column by column', (value) => isList(numbersIn(value), 16, Number.isFinite), numbersIn],
    takenBy: VOXELIZING,
    text: 'numbers',
    needsMesh: true,
    value: 'MATRIX',
    group: 'placing',
    summary: 'A 4 × 4 matrix as 16 numbers, column by column, applied to the mesh first.',
  },
  up: {
    rule: oneOf(['y', 'z']),
    takenBy: VOXELIZING,
    text: 'word',
    value: 'AXIS',
    group: 'placing',
    summary:
      'Which axis is up, `y` or `z`, for pictures and files. It turns no voxel. Default: z for STL and 3MF, else y.',
  },
} satisfies Rows<PlacingOptions>;
