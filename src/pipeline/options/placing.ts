// Options that move the mesh before its grid is found.
import { FLAG, isList, oneOf, oneOrThree } from '../../core/checks.js';
import type { Up, Vec3 } from '../../core/types.js';
import { UNIT_SYMBOLS } from '../../core/unit-symbol.js';
import { listed, VOXELIZING, type Rows } from './row.js';
import { numbersIn } from './three-values.js';

export interface PlacingOptions {
  /** A 4 × 4 column-major matrix, applied to the mesh first. It drops the mesh's own `bounds`. */
  transform?: ArrayLike<number>;
  /** Scales the mesh about the origin. With `normalize`, one number comes after that, so 0.5 gives [−0.5, 0.5]³. */
  scale?: number | Vec3;
  /** Turns the mesh about the x axis, then y, then z, in degrees. */
  rotate?: Vec3;
  /** Centres the mesh and fits it into [−1, 1]³. It then has no unit. */
  normalize?: boolean;
  /** The unit of an input that names none, such as `millimeter` or `mm`. With `like`, a mesh is turned into that grid's unit. */
  unit?: string;
  /** Which axis is up, for the camera and .vox files. It turns no voxel. */
  up?: Up;
}

/** Each unit by its name and by its symbol. */
const UNITS = new Map([...UNIT_SYMBOLS].flatMap(([name, symbol]) => [name, symbol].map((typed) => [typed, name])));
UNITS.set('um', 'micron');

export const PLACING_ROWS = {
  transform: {
    rule: ['16 finite numbers, column by column', (value) => isList(numbersIn(value), 16, Number.isFinite), numbersIn],
    takenBy: VOXELIZING,
    text: 'numbers',
    needsMesh: true,
    value: 'MATRIX',
    group: 'placing',
    summary:
      'A 4 × 4 matrix as 16 numbers, column by column, applied to the mesh first. It drops the bounds that the mesh names.',
  },
  scale: {
    rule: ['a number above 0, or three of them', oneOrThree((n) => Number.isFinite(n) && n > 0)],
    takenBy: VOXELIZING,
    text: 'numbers',
    needsMesh: true,
    value: 'N',
    group: 'placing',
    summary:
      'Scales the mesh about the origin, by one number or three. The unit stays, so a print grows. With `normalize`, one number comes after that.',
  },
  rotate: {
    rule: ['three angles in degrees, as in 90,0,0', (value) => isList(value, 3, Number.isFinite)],
    takenBy: VOXELIZING,
    text: 'numbers',
    needsMesh: true,
    value: 'X,Y,Z',
    group: 'placing',
    summary:
      'Turns it about the fixed x axis, then y, then z, in degrees, by the right-hand rule. Quarter turns are exact.',
  },
  normalize: {
    rule: FLAG,
    takenBy: VOXELIZING,
    text: 'flag',
    // Every element has a method of this name.
    only: 'command',
    needsMesh: true,
    group: 'placing',
    summary: 'Centres it and fits it into [-1, 1]³. It then has no unit.',
  },
  unit: {
    rule: [
      `one of ${[...UNITS.keys()].join(', ')}`,
      (value) => UNITS.has(value as string),
      (value) => UNITS.get(value as string),
      [...UNIT_SYMBOLS.values()],
    ],
    takenBy: VOXELIZING,
    text: 'word',
    value: 'UNIT',
    group: 'placing',
    summary: `The unit of an input that names none: ${listed([...UNIT_SYMBOLS.values()])}. With \`like\`, a mesh that has a unit is turned into that grid's.`,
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
