import { quote, VoxelError } from './error.js';
import { checkAxes } from './limits.js';
import type { TaskOptions } from './task.js';
import type { Box, Up, Vec3 } from './types.js';

export const FILLS = ['auto', 'nonzero', 'parity', 'vote'] as const;
export const SURFACES = ['conservative', 'thin', 'shell', 'depth'] as const;
export const ENGINES = ['auto', 'gpu', 'cpu'] as const;
export const MESH_FORMATS = ['hdf5', 'stl', 'obj', 'ply', 'off', 'gltf', '3mf'] as const;
export const DEFAULT_SIZE = 128;

export type Fill = (typeof FILLS)[number];
export type Surface = (typeof SURFACES)[number];
export type EngineChoice = (typeof ENGINES)[number];
export type MeshFormat = (typeof MESH_FORMATS)[number];

export interface LoadOptions extends TaskOptions {
  /** The file's format. Default: found from the content and the name. */
  format?: MeshFormat;
  /** Read colours, materials and textures, and give each outer voxel its colour. */
  color?: boolean;
}

export interface VoxelizeOptions extends LoadOptions {
  /** Voxels on each axis. Default: 128. */
  size?: number | Vec3;
  /** A voxel's edge in mesh units, instead of `size`. */
  voxelSize?: number | Vec3;
  /** The grid's box. Default: the mesh's own `bounds`, else fitted to the mesh. */
  bounds?: Box | 'fit';
  /** Empty voxels on both sides of every axis. */
  padding?: number;
  /** Cut each axis to the voxels that the mesh needs. */
  tight?: boolean;
  /** A 4 × 4 column-major matrix, applied to the mesh first. It drops the mesh's own `bounds`. */
  transform?: ArrayLike<number>;
  /** Which axis is up, for the camera and .vox files. It turns no voxel. */
  up?: Up;
  /** Set the voxels whose centre is inside. Default: true, unless `surface` is given. */
  solid?: boolean;
  /** What counts as inside. Default: `auto`. */
  fill?: Fill;
  /** Which surface voxels to set. Default: `conservative`, unless the result is solid. */
  surface?: Surface;
  /** Default: `auto`, which is WebGL2 on real hardware and otherwise the CPU. */
  engine?: EngineChoice;
}

/** What an option must be, in words, and the test for it. */
export type Rule = [expected: string, test: (value: unknown) => boolean];

const isList = (value: unknown, length: number, test: (item: number) => boolean): boolean =>
  typeof value === 'object' &&
  (value as ArrayLike<unknown>).length === length &&
  Array.from(value as ArrayLike<unknown>).every((item) => typeof item === 'number' && test(item));

const oneOrThree = (test: (item: number) => boolean) => (value: unknown) =>
  typeof value === 'number' ? test(value) : isList(value, 3, test);

export const oneOf = (choices: readonly string[]): Rule => [
  `one of ${choices.join(', ')}`,
  (value) => choices.includes(value as string),
];

export const FLAG: Rule = ['true or false', (value) => typeof value === 'boolean'];

/** Whether `value` is six finite numbers whose sides are all above 0. */
export function isBox(value: unknown): value is Box {
  const box = value as Box;
  return isList(value, 6, Number.isFinite) && [0, 1, 2].every((a) => box[a + 3] > box[a]);
}

const LOAD_RULES: Record<keyof LoadOptions, Rule> = {
  format: oneOf(MESH_FORMATS),
  color: FLAG,
  signal: ['an AbortSignal', (value) => typeof (value as AbortSignal).throwIfAborted === 'function'],
  onProgress: ['a function', (value) => typeof value === 'function'],
};

const VOXELIZE_RULES: Record<keyof VoxelizeOptions, Rule> = {
  size: ['a whole number from 1, or three of them', oneOrThree((n) => Number.isInteger(n) && n >= 1)],
  voxelSize: ['a number above 0, or three of them', oneOrThree((n) => Number.isFinite(n) && n > 0)],
  bounds: [
    '"fit", or minX, minY, minZ, maxX, maxY, maxZ with each max above its min',
    (value) => value === 'fit' || isBox(value),
  ],
  padding: ['a whole number from 0', (value) => Number.isInteger(value) && (value as number) >= 0],
  tight: FLAG,
  transform: ['16 finite numbers, column by column', (value) => isList(value, 16, Number.isFinite)],
  up: oneOf(['y', 'z']),
  solid: FLAG,
  fill: oneOf(FILLS),
  surface: oneOf(SURFACES),
  engine: oneOf(ENGINES),
  ...LOAD_RULES,
};

/** Holds `options` to `rules`, and returns a copy without the `null` and `undefined` ones. */
export function checkAgainst<T extends object>(rules: Record<keyof T, Rule>, options: unknown): T {
  if (options === undefined || options === null) return {} as T;
  if (typeof options !== 'object' || Array.isArray(options)) {
    throw new VoxelError('bad-option', `options must be an object, not ${quote(options)}`);
  }
  const checked: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(', ');
      throw new VoxelError('bad-option', `${quote(name)} is not an option; the options are ${known}`);
    }
    if (value === undefined || value === null) continue;
    const [expected, test] = rules[name as keyof T];
    if (!test(value)) throw new VoxelError('bad-option', `${name} must be ${expected}, not ${quote(value)}`);
    checked[name] = typeof value === 'object' && 'length' in value ? Array.from(value as ArrayLike<number>) : value;
  }
  return checked as T;
}

export function checkLoadOptions(options: unknown): LoadOptions {
  return checkAgainst<LoadOptions>(LOAD_RULES, options);
}

/** Finds every mistake that needs no mesh, so that it shows before any loading. */
export function checkOptions(unchecked: unknown): VoxelizeOptions {
  const options = checkAgainst<VoxelizeOptions>(VOXELIZE_RULES, unchecked);
  const { size, voxelSize, bounds, padding = 0, tight } = options;
  if (size !== undefined && voxelSize !== undefined) {
    throw new VoxelError('bad-option', 'size and voxelSize both set the resolution; give only one');
  }
  if (Array.isArray(bounds) && (padding || tight)) {
    const name = padding ? 'padding' : 'tight';
    throw new VoxelError('bad-option', `${name} fits the grid to the mesh, and a bounds box fixes it; give only one`);
  }
  if (voxelSize === undefined) {
    const dims = triple(size ?? DEFAULT_SIZE);
    const named = `size ${quote(size ?? DEFAULT_SIZE)}`;
    checkAxes(named, dims, 'use a smaller size');
    if (Math.min(...dims) <= 2 * padding) {
      throw new VoxelError('bad-option', `padding ${padding} leaves no voxel of ${named}; use less padding`);
    }
  }
  return options;
}

export function triple(value: number | Vec3): Vec3 {
  return typeof value === 'number' ? [value, value, value] : [value[0], value[1], value[2]];
}
