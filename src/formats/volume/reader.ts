// What the readers of all volume formats share.
import { quote, VoxelError } from '../../core/error.js';
import { checkAxes, checkBytes, MAX_RESULT_BYTES } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import type { Vec3, Warning } from '../../core/types.js';
import { unitNamed } from '../../core/units.js';
import { say } from '../../core/wording.js';
import { badFile } from '../../io/errors.js';
import type { SourceFile } from '../source-file.js';
import { wordCount } from '../../volume/bits.js';
import type { VoxelColors } from '../../volume/colors.js';
import { FIELD_KINDS, isDistance, type FieldInit } from '../../volume/field.js';
import type { GridFields } from '../../volume/voxel-grid.js';
import { labelsIn } from './notes.js';
import type { NumberArray, ValueType } from './values.js';
import type { VoxelBox, Order } from './walk.js';

/**
 * Reads a file's header, and leaves its voxels for later. Its messages may leave out the file's name.
 * `array` picks one, in a format that holds several.
 */
export type VolumeReader = (file: SourceFile, task: Task, array?: string) => Promise<OpenFile>;

/** A file has either packed bits or numbers. It has a `kind` if it says what its numbers mean. */
export type OpenFile = { header: FileHeader } & (
  { readBits(): Promise<{ data: Uint32Array; colors?: VoxelColors }> } | { readNumbers: LendNumbers }
);

/** Each call starts at the first number. Values that come x fastest, in one piece, may be read after `use` has ended. */
export type LendNumbers = <T>(use: (array: StoredArray) => Promise<T>) => Promise<T>;

export interface FileHeader extends GridFields, Partial<Pick<FieldInit, 'kind' | 'labels' | 'names' | 'band'>> {
  dims: Vec3;
  /** The unit that programs take if the file names none, and the user neither. */
  usualUnit?: string;
}

/** A file's numbers, in the order in which it has them. */
export interface StoredArray {
  type: ValueType;
  order: Order;
  /** Together they cover the grid. One without a `box` is all of it. */
  pieces: { box?: VoxelBox; values: AsyncIterable<NumberArray> }[];
  /** What they do not keep of the file. */
  warnings?: Warning[];
}

/** Holds a header's dims to the limit of an axis. */
export function checkDims(given: ArrayLike<number>): Vec3 {
  const dims = Array.from(given) as Vec3;
  if (dims.length !== 3 || !dims.every((length) => Number.isInteger(length) && length >= 1)) {
    throw badFile(`a volume's size must be three whole numbers from 1, not ${quote(dims)}`);
  }
  checkAxes(`a volume of ${dims.join(' × ')} voxels`, dims, 'crop or split it');
  return dims;
}

/** Refuses a file whose bits are too many to hold, before anything is allocated. */
export function checkBitsFit(dims: Vec3): void {
  checkBytes(`a volume of ${dims.join(' × ')} voxels`, wordCount(dims) * 4, MAX_RESULT_BYTES, 'crop or split it');
}

/** The `count` finite numbers of a header's field, apart by spaces or commas. */
export function numbersIn(field: string, text: string | undefined, count?: number): number[] {
  if (text === undefined) throw badFile(`the header has no ${field}`);
  const numbers = (text.match(/[^\s,()]+/g) ?? []).map(Number);
  if (numbers.length === (count ?? numbers.length) && numbers.every(Number.isFinite)) return numbers;
  throw badFile(`${field} must be ${count === 1 ? 'a number' : `${count ?? 'some'} numbers`}, not ${quote(text)}`);
}

type Notes = Partial<Record<'up' | 'space' | 'unit' | 'kind' | 'band' | 'names' | 'labels', unknown>>;

/** What we note in a file beside its grid. Other programs may use the same words, so what makes no sense is left out. */
export function readNotes(notes: Notes): Omit<FileHeader, 'dims'> {
  const kind = FIELD_KINDS.find((known) => known === notes.kind);
  const band = Number(notes.band);
  const { names, unit } = notes;
  return {
    up: (['y', 'z'] as const).find((known) => known === notes.up),
    space: (['lps', 'ras'] as const).find((known) => known === notes.space),
    unit: typeof unit === 'string' && unit ? unitNamed(unit) : undefined,
    kind,
    band: isDistance(kind) && band > 0 && band < Infinity ? band : undefined,
    names: kind && Array.isArray(names) && names.every((name) => typeof name === 'string') ? names : undefined,
    labels: kind && labelsIn(notes.labels),
  };
}

/** Those notes of a file of several arrays that tell of the one of this `kind`. */
export const notesOfArray = (notes: Notes, kind?: string): Notes => ({
  ...notes,
  kind,
  ...(kind !== 'label' && { names: undefined, labels: undefined }),
});

export const noSuchArray = (name: string, names: string[]) =>
  new VoxelError('bad-option', say`{array} is ${quote(name)}, and its arrays are ${quote(names)}`);

/** The `affine` of a grid, from the centre of its first voxel and the step along each of its axes. */
export function affineOf(centre: number[], steps: number[][]): number[] {
  // A right angle that went through a cosine leaves about 1e-16, which must not make the grid a turned one.
  const cleaned = (step: number[]) => {
    const noise = 1e-12 * Math.max(...step.map(Math.abs));
    return step.map((value) => (Math.abs(value) <= noise ? 0 : value));
  };
  return [...steps.flatMap((step) => [...cleaned(step), 0]), ...centre, 1];
}

/** The steps of a grid whose axes are those of space. */
export const straightSteps = (spacing: number[]) =>
  spacing.map((length, axis) => [0, 1, 2].map((a) => (a === axis ? length : 0)));
