// Options that work on the solid. Their types and their order are in src/ops.
import { FINITE, FLAG, POSITIVE } from '../../core/checks.js';
import type { Operations } from '../../ops/operations.js';
import { OPERATING, type Rows } from './row.js';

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
  largest: {
    rule: FLAG,
    takenBy: OPERATING,
    text: 'flag',
    group: 'operations',
    summary: 'Keeps only the largest piece.',
  },
  hollow: {
    rule: POSITIVE,
    takenBy: OPERATING,
    text: 'numbers',
    value: 'WALL',
    group: 'operations',
    summary: 'Empties the inside, leaving a wall this thick in mesh units.',
  },
} satisfies Rows<Operations>;
