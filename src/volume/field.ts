import { checkValue, oneOf, POSITIVE, type Rule } from '../core/checks.js';
import { quote, VoxelError } from '../core/error.js';
import type { Vec3 } from '../core/types.js';
import { wordCount, wordIndex } from './bits.js';
import { FIELD_KINDS, isDistance, type FieldKind } from './field-kinds.js';
import { LABELS, labelsOf, withLabels, type Label, type LabelTable } from './labels.js';
import { NUMBER_TYPES, runEndsIn, typeOf, type NumberArray, type NumberType } from './number-types.js';
import { Volume } from './volume.js';
import { VoxelGrid, type GridFields } from './voxel-grid.js';

export * from './field-kinds.js';

/** Fields of meshes are a Uint16Array of labels, or else a Float32Array. A file's numbers may need a wider array. */
export type FieldData = NumberArray;

/** What the constructor of `Field` takes. */
export interface FieldInit extends GridFields, LabelTable {
  kind: FieldKind;
  data: FieldData;
  type?: NumberType;
  band?: number;
}

const NAMES: Rule = ['a list of strings', (names) => Array.isArray(names) && names.every((n) => typeof n === 'string')];

/** A grid with a number for each voxel, in the axes and units of its mesh. */
export class Field extends VoxelGrid {
  /** What the numbers mean. */
  readonly kind: FieldKind;
  /** x fastest, then y, then z. */
  readonly data: FieldData;
  /** The type in which files store the numbers, as long as they fit it. One that was read from a file has that file's. */
  readonly type?: NumberType;
  /** The value, name and colour of each label that is known, sorted by value. */
  readonly labels?: Label[];
  /** Label n is `names[n - 1]`. Absent if a label is negative or over 65535. */
  readonly names?: string[];
  /** The magnitude at which distances are clamped, in mesh units. Absent: they are not clamped. */
  readonly band?: number;

  /** Wraps numbers, without copying them. It also takes a field's structured clone. */
  constructor(init: FieldInit) {
    super(init);
    const { kind, data, type, labels, names, band } = init;
    const [nx, ny, nz] = this.dims;
    if (!typeOf(data) || data.length !== nx * ny * nz) {
      const expected = `a Float32Array, a Uint16Array or another typed array of ${nx * ny * nz} numbers`;
      throw new VoxelError('bad-option', `data must be ${expected} for dims ${quote(this.dims)}`);
    }
    this.kind = checkValue('kind', oneOf(FIELD_KINDS), kind);
    this.data = data;
    if (type !== undefined) this.type = checkValue('type', oneOf(NUMBER_TYPES), type);
    if (labels !== undefined) checkValue('labels', LABELS, labels);
    if (names !== undefined) checkValue('names', NAMES, names);
    if (labels ?? names) Object.assign(this, withLabels(labelsOf(init)));
    if (band !== undefined) this.band = checkValue('band', POSITIVE, band);
  }

  /** A voxel's number. Outside the grid there is nothing: 0, or for a distance `band`, or else Infinity. */
  get(x: number, y: number, z: number): number {
    const [nx, ny, nz] = this.dims;
    const inGrid = x >= 0 && y >= 0 && z >= 0 && x < nx && y < ny && z < nz;
    if (inGrid) return this.data[(x | 0) + nx * ((y | 0) + ny * (z | 0))];
    return isDistance(this.kind) ? (this.band ?? Infinity) : 0;
  }

  /** The solid voxels: those with a distance under 0, a fraction over 1/2, any label, or any value but 0. */
  toVolume(): Volume {
    const { kind, data, dims } = this;
    const bits = new Uint32Array(wordCount(dims));
    const area = dims[0] * dims[1];
    for (let z = 0; z < dims[2]; z++) packSlice(kind, data.subarray(z * area, (z + 1) * area), dims, z, bits);
    return new Volume({ ...this, data: bits, warnings: [...this.warnings] });
  }
}

const EMPTY_RANGES: Partial<Record<FieldKind, number[]>> = {
  distance: [0, Infinity],
  // It has no inside.
  unsigned: [-Infinity, Infinity],
  fraction: [-Infinity, 0.5],
};

/** A voxel is solid if its number lies outside this range, which NaN does not. */
export const emptyRange = (kind: FieldKind) => EMPTY_RANGES[kind] ?? [0, 0];

/** How many of a field's numbers stand for a solid voxel. */
export function countSolid(kind: FieldKind, data: FieldData): number {
  const [low, high] = emptyRange(kind);
  if (kind === 'unsigned') return 0;
  const endOfRun = runEndsIn(data);
  let count = 0;
  for (let i = 0, end; i < data.length; i = end) {
    end = data[i] === data[i + 1] ? endOfRun(i, data.length) : i + 1;
    if (data[i] < low || data[i] > high) count += end - i;
  }
  return count;
}

/** Sets the solid voxels of one slice of a field, as slice `z` of a volume's `bits`. */
export function packSlice(kind: FieldKind, slice: FieldData, [nx, ny]: Vec3, z: number, bits: Uint32Array): void {
  const first = wordIndex(nx, ny, 0, 0, z);
  const stride = wordIndex(nx, ny, 1, 0, z) - first;
  const bit = 1 << (z & 31);
  const [low, high] = emptyRange(kind);
  for (let i = 0; i < slice.length; i++) if (slice[i] < low || slice[i] > high) bits[first + i * stride] |= bit;
}

/** Whether a value is a `Field` or the structured clone of one. Its content is not checked. */
export const isField = (value: unknown): value is FieldInit =>
  typeof value === 'object' && value !== null && 'dims' in value && 'data' in value && 'kind' in value;
