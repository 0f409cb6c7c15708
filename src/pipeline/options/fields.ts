// Options that give each voxel a number.
import { checkValue, oneOf, POSITIVE } from '../../core/checks.js';
import { mention, say } from '../../core/wording.js';
import { isDistance, MADE_FIELDS, type MadeField } from '../../volume/field.js';
import { badOption, MAKING_FIELDS, type Rows, type Taker } from './row.js';

export interface FieldChoices {
  /** What each voxel holds. */
  field: MadeField;
  /** Clamps distances at this many times a voxel's longest edge. Without it, the whole grid is filled. */
  band?: number;
}

const isKind = (value: unknown) => MADE_FIELDS.includes(value as MadeField);

/** The kinds that `field` asks for: none, one or several. */
export const kindsOf = (field?: MadeField | MadeField[]): MadeField[] => [field ?? []].flat();

export const FIELD_ROWS = {
  field: {
    rule: [
      `one of ${MADE_FIELDS.join(', ')}, or a list of them`,
      (value) =>
        isKind(value) ||
        (Array.isArray(value) &&
          value.length > 0 &&
          value.every((kind, i) => isKind(kind) && value.indexOf(kind) === i)),
      undefined,
      MADE_FIELDS,
    ],
    takenBy: MAKING_FIELDS,
    text: 'words',
    value: 'KIND',
    group: 'fields',
    summary:
      'Gives each voxel a number: its `distance` to the surface, the same `unsigned`, its filled `fraction`, the `thickness` of its wall, or the `label` of its part. A list, as in `label,distance`, gives a file with an array of each.',
  },
  band: {
    rule: POSITIVE,
    takenBy: MAKING_FIELDS,
    text: 'numbers',
    value: 'N',
    group: 'fields',
    summary: 'Clamps distances at this many voxels, which is much faster than the whole grid.',
  },
} satisfies Rows<FieldChoices>;

export function checkField({ field, band }: { field?: MadeField | MadeField[]; band?: number }, taker: Taker): void {
  if (Array.isArray(field) && taker !== 'convert')
    throw badOption(say`${taker} gives one {field}; for a list, use convert`);
  if (taker === 'voxelizeField') checkValue(mention('field'), oneOf(MADE_FIELDS), field);
  if (band === undefined || kindsOf(field).some(isDistance)) return;
  if (field) throw badOption(say`{band} limits distances, and a ${String(field)} field has none; leave it out`);
  // `applyOperations` may be given a field that was made before, with the options that made it.
  if (taker === 'convert') throw badOption(say`{band} limits distances; add {field: "distance"}`);
}
