// Options that pick the parts of a mesh or the labels of a label map, and number them.
import { MAKING_FIELDS, VOXELIZING, type Rows } from './row.js';

export interface PartChoices {
  /** Keeps these parts or labels, by name or number. */
  only?: (string | number)[];
  /** The label of each part, in order, or of each item of `only`. Parts may share one. */
  labels?: number[];
}

const listOf = (value: unknown): unknown[] => (typeof value === 'object' ? Array.from(value as []) : [value]);

const each = (test: (item: unknown) => unknown) => (value: unknown) =>
  listOf(value).length > 0 && listOf(value).every(test);

export const PART_ROWS = {
  only: {
    rule: [
      'a list of names or whole numbers',
      each((item) => Number.isInteger(item) || (item && `${item}` === item)),
      listOf,
    ],
    takenBy: VOXELIZING,
    text: 'words',
    repeats: true,
    value: 'PARTS',
    group: 'fields',
    summary: 'Keeps these parts or labels, by name or number, as in `liver,5`.',
  },
  labels: {
    rule: ['a list of whole numbers from 1 to 65535', each((item) => item && (Number(item) & 0xffff) === item), listOf],
    takenBy: MAKING_FIELDS,
    text: 'numbers',
    value: 'N,N',
    group: 'fields',
    summary: 'The label of each part, in order, or of each item of `only`. Parts may share one.',
  },
} satisfies Rows<PartChoices>;
