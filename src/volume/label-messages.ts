import { quote } from '../core/error.js';
import type { Warning } from '../core/types.js';
import { say, worded } from '../core/wording.js';
import type { Label } from './labels.js';

/** So many parts are named in a message. */
const MOST_LISTED = 50;

export function listLabels(parts: Label[]): string {
  const shown = parts.slice(0, MOST_LISTED).map(({ value, name }) => (name ? `${value} ${quote(name)}` : `${value}`));
  return [...shown, ...(parts.length > MOST_LISTED ? ['…'] : [])].join(', ');
}

export function missingParts(parts: Label[]): Warning[] {
  if (parts.length === 0) return [];
  const said = say`No voxel has the label of ${listLabels(parts)}. It is empty, outside the grid, finer than it, or covered by a later part.`;
  return [{ code: 'missing-parts', ...worded(said) }];
}
