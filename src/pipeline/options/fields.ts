// Options that give each voxel a number.
import { checkValue, oneOf, POSITIVE } from '../../core/checks.js';
import { mention, say } from '../../core/wording.js';
import { MESH_FIELDS, type MeshField } from '../../volume/field.js';
import { badOption, MAKING_FIELDS, type Rows, type Taker } from './row.js';

export interface FieldChoices {
  /** What each voxel holds. */
  field: MeshField;
  /** Clamps distances at this many times a voxel's longest edge. Without it, the whole grid is filled. */
  band?: number;
}

export const FIELD_ROWS = {
  field: {
    rule: oneOf(MESH_FIELDS),
    takenBy: MAKING_FIELDS,
    text: 'word',
    needsMesh: true,
    value: 'KIND',
    group: 'fields',
    summary:
      'Gives each voxel a number: its `distance` to the surface, its filled `fraction`, or the `label` of its part.',
  },
  band: {
    rule: POSITIVE,
    takenBy: MAKING_FIELDS,
    text: 'numbers',
    needsMesh: true,
    value: 'N',
    group: 'fields',
    summary: 'Clamps distances at this many voxels, which is much faster than the whole grid.',
  },
} satisfies Rows<FieldChoices>;

export function checkField({ field, band }: Partial<FieldChoices>, taker: Taker): void {
  if (taker === 'voxelizeField') checkValue(mention('field'), FIELD_ROWS.field.rule, field);
  if (band === undefined || field === 'distance') return;
  if (field) throw badOption(say`{band} limits distances, and a ${field} field has none; leave it out`);
  // `applyOperations` may be given a field that was made before, with the options that made it.
  if (taker === 'convert') throw badOption(say`{band} limits distances; add {field: "distance"}`);
}
