import { checkValue, isList, oneOf, type Rule } from '../core/checks.js';
import { quote } from '../core/error.js';
import { checkAxes } from '../core/limits.js';
import type { EngineReport, Space, Up, Vec3, Warning } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import type { NiftiForms } from './nifti-forms.js';
import { isTurned, placeGrid, type Placement } from './placement.js';

/** Where a grid's voxels lie: all that is known of a volume or a field before its first voxel. */
export interface GridHeader extends Placement {
  dims: Vec3;
  space: Space;
  up: Up;
  unit?: string;
  transform?: number[];
  nifti?: NiftiForms;
}

export interface VolumeStats extends EngineReport {
  /** The fill rule that was taken, where one was needed. */
  fill?: string;
  triangles: number;
  /** From the checked mesh to the finished voxels. */
  milliseconds: number;
}

/** What the constructors of `Volume` and `Field` both take. */
export interface GridFields {
  dims: Readonly<Vec3>;
  origin?: Readonly<Vec3>;
  voxelSize?: Readonly<Vec3>;
  /** Turns the grid. It also gives `origin` and `voxelSize`, unless those are given. */
  affine?: ArrayLike<number>;
  space?: Space;
  up?: Up;
  unit?: string;
  transform?: number[];
  nifti?: NiftiForms;
  warnings?: Warning[];
  stats?: VolumeStats;
}

const three = (what: string, test: (n: number) => boolean): Rule => [`three ${what}`, (list) => isList(list, 3, test)];

const DIMS = three('whole numbers from 1', (n) => Number.isInteger(n) && n >= 1);
const ORIGIN = three('finite numbers', Number.isFinite);
const VOXEL_SIZE = three('numbers above 0', (n) => Number.isFinite(n) && n > 0);
const AFFINE: Rule = ['16 finite numbers, column by column', (list) => isList(list, 16, Number.isFinite)];
const UP: Rule = ['y or z', (up) => up === 'y' || up === 'z'];
export const SPACE = oneOf(['lps', 'ras']);

/** Checks the grid of `fields`, fills in its defaults, and leaves out all else. */
export function headerOf(fields: GridFields): GridHeader {
  const { space = 'lps', up = 'y', unit, ...given } = { ...fields };
  const dims = checkValue<Vec3>('dims', DIMS, given.dims);
  checkAxes(`dims ${quote(dims)}`, dims, 'use a smaller grid');
  const optional = <T>(name: keyof typeof given, rule: Rule) =>
    given[name] === undefined ? undefined : checkValue<T>(name, rule, given[name]);
  const placement = placeGrid(dims, {
    origin: optional('origin', ORIGIN),
    voxelSize: optional('voxelSize', VOXEL_SIZE),
    affine: optional('affine', AFFINE),
  });
  const transform = optional<number[]>('transform', AFFINE);
  const axes = { space: checkValue<Space>('space', SPACE, space), up: checkValue<Up>('up', UP, up) };
  const isItsGrid = space === 'ras' && given.nifti?.affine.every((value, i) => value === placement.affine[i]);
  return {
    dims,
    ...placement,
    ...axes,
    unit,
    ...(transform && { transform }),
    ...(isItsGrid && { nifti: given.nifti }),
  };
}

/** The grid of `depth` slices of a grid, from slice `z` up. */
export function sliceRange(header: GridHeader, z: number, depth: number): GridHeader {
  const { dims, origin, voxelSize, affine } = header;
  const place = isTurned(header)
    ? { origin: undefined, affine: affine.map((value, i) => (i < 12 ? value : value + z * affine[i - 4])) }
    : { origin: perAxis((a) => origin[a] + (a === 2 ? z * voxelSize[a] : 0)) };
  return headerOf({ ...header, ...place, dims: [dims[0], dims[1], depth] });
}

/** What a `Volume` and a `Field` share: a grid, in the axes and units of its mesh, and how it was filled. */
export abstract class VoxelGrid implements GridHeader {
  /** Voxels on x, y and z. */
  declare readonly dims: Vec3;
  /** The grid's lowest corner, in mesh units. For a turned grid, that of the box around it. */
  declare readonly origin: Vec3;
  /** A voxel's edges, in mesh units. */
  declare readonly voxelSize: Vec3;
  /** A 4 × 4 matrix, column by column, from a voxel's indices to its centre. */
  declare readonly affine: number[];
  /** The patient axes of the coordinates, for medical files. Default: `lps`. */
  declare readonly space: Space;
  /** Which axis is up. */
  declare readonly up: Up;
  /** The unit of length, where the mesh's format names one. */
  declare readonly unit?: string;
  /** How the options moved the mesh, if they did: a 4 × 4 matrix, column by column, from its own coordinates to these. */
  declare readonly transform?: number[];
  /** How the NIfTI file that it came from, or that it is `like`, spells this grid. A NIfTI output repeats that. */
  declare readonly nifti?: NiftiForms;
  /** What may be wrong with the result, each with what to try. */
  readonly warnings: Warning[];
  /** How it was made from its mesh. One that was read from a file has none. */
  readonly stats?: VolumeStats;

  constructor(fields: GridFields) {
    Object.assign(this, headerOf(fields));
    this.warnings = fields.warnings ?? [];
    this.stats = fields.stats;
  }

  /** A voxel's centre, in mesh units. */
  toWorld(x: number, y: number, z: number): Vec3 {
    const { origin, voxelSize, affine: m } = this;
    if (isTurned(this)) return perAxis((a) => m[a] * x + m[4 + a] * y + m[8 + a] * z + m[12 + a]);
    return perAxis((a) => origin[a] + ((a === 0 ? x : a === 1 ? y : z) + 0.5) * voxelSize[a]);
  }
}

/** Whether a value is a `Volume`, a `Field` or the structured clone of one. Its content is not checked. */
export const isVoxelGrid = (value: unknown): value is GridFields & { data: unknown } =>
  typeof value === 'object' && value !== null && 'dims' in value && 'data' in value;
