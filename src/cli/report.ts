// What the command tells about a conversion.
import { messageOf, VoxelError } from '../core/error.js';
import type { Space, Vec3, Warning } from '../core/types.js';
import { unitSymbol } from '../core/unit-symbol.js';
import { reword } from '../core/wording.js';
import type { VoxelHeader } from '../formats/volume/writer.js';
import type { Measures } from '../measure/measures.js';
import { asFlag } from '../pipeline/options/text.js';
import type { FieldKind } from '../volume/field.js';
import { isTurned } from '../volume/placement.js';
import type { VolumeStats } from '../volume/voxel-grid.js';
import { CommandError } from './command-error.js';
import type { Flags } from './flags.js';

interface GridReport {
  dims: Vec3;
  origin: Vec3;
  voxelSize: Vec3;
  up: string;
  unit?: string;
  transform?: number[];
  affine?: number[];
  space?: Space;
  field?: FieldKind;
  names?: string[];
}

/** As `--json` prints it. */
export interface Report extends GridReport {
  /** Of a file with several. `field` and `count` are then those of the first. */
  fields?: FieldKind[];
  /** The voxels set, or for a field those that are solid. */
  count: number;
  pieces?: number;
  cavities?: number;
  /** Of a mesh output. */
  triangles?: number;
  /** Of an output with `{name}`. `count` and `triangles` are then those of all. */
  files?: { path: string; name: string; label: number; triangles?: number }[];
  /** Of a schematic: how many of each block are needed, the commonest first. */
  blocks?: Record<string, number>;
  measures?: Measures;
  warnings: Warning[];
  stats?: VolumeStats;
}

export interface Failure {
  error: { code: string; message: string };
}

export type Outcome = Report | Failure;

/** The message of anything thrown, with its options as flags. */
export const inFlags = (thrown: unknown) =>
  thrown instanceof VoxelError ? reword(thrown, 'command', asFlag) : messageOf(thrown);

export const warningInFlags = (warning: Warning): Warning => ({
  code: warning.code,
  message: reword(warning, 'command', asFlag),
  ...(warning.share !== undefined && { share: warning.share }),
});

export function failureOf(error: unknown): Failure {
  const code = error instanceof VoxelError || error instanceof CommandError ? error.code : 'unexpected';
  return { error: { code, message: inFlags(error) } };
}

export function gridReport(header: VoxelHeader, { like }: Flags): GridReport {
  const { dims, origin, voxelSize, up, unit, transform, affine, space, kind, names } = header;
  return {
    dims,
    origin,
    voxelSize,
    up,
    unit,
    transform,
    ...((like || isTurned(header)) && { affine, space }),
    field: kind,
    names,
  };
}

const counted = (count: number, one: string, many: string) => `${count} ${count === 1 ? one : many}`;

/** A voxel's size comes with its unit, since that is the unit of every length among the options. */
export function summaryOf({
  count,
  dims,
  voxelSize,
  unit,
  field,
  fields,
  files,
  triangles,
  pieces,
  cavities = 0,
}: Report): string {
  const edges = voxelSize.map((edge) => +edge.toPrecision(4));
  const lengths = (values: number[]) => `${values.join(' × ')} ${unitSymbol(unit) ?? 'units'}`;
  const edge = lengths(new Set(edges).size > 1 ? edges : [edges[0]]);
  const grid = `${dims.join(' × ')} (${lengths(dims.map((n, axis) => +(n * voxelSize[axis]).toPrecision(4)))}, in voxels of ${edge})`;
  const kinds = fields ? `the fields ${fields.join(', ')}` : `${field === 'unsigned' ? 'an' : 'a'} ${field} field`;
  const solid = field === 'unsigned' ? '' : `, with ${count} solid voxels`;
  const voxels = field ? `${kinds} of ${grid}${solid}` : `${count} voxels set of ${grid}`;
  const mesh =
    (files ? `${counted(files.length, 'file', 'files')}, ` : '') +
    (triangles === undefined ? '' : `${triangles} triangles, from `);
  if (pieces === undefined) return mesh + voxels;
  return `${mesh}${voxels}; ${counted(pieces, 'piece', 'pieces')}, ${counted(cavities, 'cavity', 'cavities')}`;
}

/** The blocks to gather, one a line. */
export function blockLines({ blocks = {} }: Report): string[] {
  const width = String(Math.max(...Object.values(blocks))).length;
  return Object.entries(blocks).map(([name, count]) => `  ${String(count).padStart(width)} ${name}`);
}

export const warningLines = ({ warnings }: Pick<Report, 'warnings'>) =>
  warnings.map(({ code, message }) => `warning (${code}): ${message}`);
