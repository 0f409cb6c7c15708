// The kinds of field. A run that makes only bits needs these, and loads no `Field`.
import { checkBytes, MAX_RESULT_BYTES } from '../core/limits.js';
import type { Vec3 } from '../core/types.js';
import { onlyFor, say } from '../core/wording.js';

/** The fields that can be made from a mesh. */
export const MESH_FIELDS = ['distance', 'unsigned', 'fraction', 'label'] as const;
/** With those that are found in another of them. */
export const MADE_FIELDS = [...MESH_FIELDS, 'thickness'] as const;
export const FIELD_KINDS = [...MADE_FIELDS, 'values'] as const;

export type MeshField = (typeof MESH_FIELDS)[number];
export type MadeField = (typeof MADE_FIELDS)[number];
/** `values` are numbers from a file that does not say what they mean. */
export type FieldKind = (typeof FIELD_KINDS)[number];

/** Whether a kind's numbers are distances, with a sign or without. */
export const isDistance = (kind?: string) => kind === 'distance' || kind === 'unsigned';

/** The typed array that holds a kind of field. */
export const arrayFor = (kind: FieldKind) => (kind === 'label' ? Uint16Array : Float32Array);

/** Refuses a field that is too large to hold whole. */
export function checkFieldHeldWhole(kind: FieldKind, dims: Vec3): void {
  const bytes = dims[0] * dims[1] * dims[2] * arrayFor(kind).BYTES_PER_ELEMENT;
  const advice = say`use a smaller {size} or {tight: true}${onlyFor(['code', 'page'], ', or the command line, which streams it to a file')}`;
  checkBytes(`a ${kind} field of ${dims.join(' × ')} voxels`, bytes, MAX_RESULT_BYTES, advice);
}
