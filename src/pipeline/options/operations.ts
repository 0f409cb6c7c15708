// Options that work on the solid. Their types and their order are in src/ops.
import { FINITE, FLAG, isList, POSITIVE } from '../../core/checks.js';
import { say } from '../../core/wording.js';
import type { Operations } from '../../ops/operations.js';
import { conflict, OPERATING, type Rows } from './row.js';

const isSource = (value: unknown) => Boolean(value) && (typeof value === 'object' || typeof value === 'string');

export const OPERATION_ROWS = {
  offset: {
    rule: FINITE,
    takenBy: OPERATING,
    text: 'numbers',
    value: 'D',
    group: 'operations',
    summary: 'Grows the solid by this length in mesh units, or shrinks it if negative.',
  },
  fillCavities: {
    rule: FLAG,
    takenBy: OPERATING,
    text: 'flag',
    group: 'operations',
    summary: 'Fills every empty space that has no way out.',
  },
  invert: {
    rule: FLAG,
    takenBy: OPERATING,
    text: 'flag',
    group: 'operations',
    summary: 'Swaps solid and empty within the grid, as for a fluid.',
  },
  largest: {
    rule: FLAG,
    takenBy: OPERATING,
    text: 'flag',
    group: 'operations',
    summary: 'Keeps only the largest piece.',
  },
  pieceAt: {
    rule: ['a point as three numbers', (value) => isList(value, 3, Number.isFinite)],
    takenBy: OPERATING,
    text: 'numbers',
    value: 'X,Y,Z',
    group: 'operations',
    summary: 'Keeps only the piece that holds this point.',
  },
  hollow: {
    rule: POSITIVE,
    takenBy: OPERATING,
    text: 'numbers',
    value: 'WALL',
    group: 'operations',
    summary: 'Empties the inside, leaving a wall this thick in mesh units.',
  },
  drain: {
    rule: POSITIVE,
    takenBy: OPERATING,
    text: 'numbers',
    value: 'D',
    group: 'operations',
    summary: 'Bores holes of this diameter out of each cavity: one at its lowest point, and one for air.',
  },
  subtract: {
    rule: ['a mesh or a list of them', (value) => [value].flat().every(isSource)],
    takenBy: OPERATING,
    text: 'word',
    repeats: true,
    isSource: true,
    value: 'FILE',
    group: 'operations',
    summary: 'Cuts this mesh out, last. It may be given several times.',
  },
} satisfies Rows<Operations>;

export function checkPiece({ largest, pieceAt }: Operations): void {
  if (largest && pieceAt) throw conflict(say`{largest} and {pieceAt} both choose the piece to keep`);
}
