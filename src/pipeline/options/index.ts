// Every option, once, in a file for each topic. The checks, the command's flags and help, the tag's attributes and the
// manual's tables all come from these rows.
import { checkAgainst, type Rule } from '../../core/checks.js';
import type { TaskOptions } from '../../core/task.js';
import type { LoadOptions } from '../../formats/mesh/load.js';
import type { Operations } from '../../ops/operations.js';
import { COLOR_ROWS, implyColor, type ColorOptions } from './color.js';
import { checkField, FIELD_ROWS, type FieldChoices } from './fields.js';
import { FILE_ROWS, type EncodeOptions, type LoadFieldOptions, type LoadVolumeOptions } from './files.js';
import { checkGrid, checkLike } from './grid-conflicts.js';
import { GRID_ROWS, type GridChoices } from './grid.js';
import { MESH_ROWS, type MeshingOptions } from './meshes.js';
import { checkPiece, OPERATION_ROWS } from './operations.js';
import { PART_ROWS, type PartChoices } from './parts.js';
import { PLACING_ROWS, type PlacingOptions } from './placing.js';
import type { Option, Taker } from './row.js';
import { TASK_ROWS } from './task.js';
import type { Box3Like, Matrix4Like } from './three-values.js';
import { VOXEL_ROWS, type VoxelOptions } from './voxels.js';

export type { EncodeOptions, LoadFieldOptions, LoadVolumeOptions, Option, Taker };

export const OPTIONS = {
  ...GRID_ROWS,
  ...PLACING_ROWS,
  ...VOXEL_ROWS,
  ...COLOR_ROWS,
  ...FIELD_ROWS,
  ...PART_ROWS,
  ...OPERATION_ROWS,
  ...MESH_ROWS,
  ...FILE_ROWS,
  ...TASK_ROWS,
};

/** Each refuses options that pass their own rules, but do not go together, or sets those that others imply. */
const CROSS_CHECKS: ((options: ConvertOptions & EncodeOptions, taker: Taker) => void)[] = [
  implyColor,
  checkLike,
  checkGrid,
  checkField,
  checkPiece,
];

export type OptionName = keyof typeof OPTIONS;

export interface VoxelizeOptions
  extends LoadOptions, GridChoices, PlacingOptions, VoxelOptions, ColorOptions, Pick<PartChoices, 'only'> {}

export interface FieldOptions extends VoxelizeOptions, FieldChoices, PartChoices {}

export interface OperationOptions extends Partial<FieldOptions>, Operations {}

export interface ToMeshOptions
  extends TaskOptions, MeshingOptions, Pick<GridChoices, 'space'>, Pick<LoadVolumeOptions, 'threshold'> {}

export interface ConvertOptions extends Omit<OperationOptions, 'field'>, ToMeshOptions, LoadVolumeOptions {
  /** What each voxel holds. A list gives `fields`, all on one grid. */
  field?: FieldOptions['field'] | FieldOptions['field'][];
}

export interface OptionsOf extends Record<Taker, TaskOptions> {
  loadMesh: LoadOptions;
  loadVolume: LoadVolumeOptions;
  loadField: LoadFieldOptions;
  voxelize: VoxelizeOptions;
  voxelizeField: FieldOptions;
  applyOperations: OperationOptions;
  toMesh: ToMeshOptions;
  convert: ConvertOptions;
  encodeVolume: EncodeOptions;
}

/** Options as a caller may give them: also with three.js's objects, which the check turns into numbers. */
export type Given<Options extends VoxelizeOptions> = Omit<Options, 'bounds' | 'transform'> & {
  /** The grid's box, also as a three.js `Box3`. Default: the mesh's own `bounds`, else fitted to the mesh. */
  bounds?: Options['bounds'] | Box3Like;
  /** A 4 × 4 column-major matrix or a three.js `Matrix4`, applied to the mesh first. It drops the mesh's own `bounds`. */
  transform?: Options['transform'] | Matrix4Like;
};

export const optionRows = () => Object.entries(OPTIONS) as [OptionName, Option][];

export const isTakenBy = (taker: Taker, { takenBy }: Partial<Pick<Option, 'takenBy'>>) =>
  takenBy === 'all' || Boolean(takenBy?.includes(taker));

/** Finds every mistake that needs no mesh, so that it shows before any loading. It returns a copy of the options. */
export function checkOptions<T extends Taker>(taker: T, given: unknown): OptionsOf[T] {
  const rows = optionRows().filter(([, row]) => isTakenBy(taker, row));
  const rules = Object.fromEntries(rows.map(([name, { rule }]) => [name, rule])) as Record<keyof OptionsOf[T], Rule>;
  const options = checkAgainst<OptionsOf[T]>(rules, given);
  for (const check of CROSS_CHECKS) check(options, taker);
  return options;
}
