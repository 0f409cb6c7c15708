// The table that `--measure` prints.
import { unitSymbol } from '../core/unit-symbol.js';
import { MILLIMETERS } from '../core/units.js';
import { perAxis } from '../core/vector.js';
import type { Measures } from '../measure/measures.js';
import { print } from './terminal.js';

/** Digits beyond these are past the accuracy of any measure. */
const DIGITS = 5;

export function printMeasures(whole: Measures): void {
  const { unit, parts = [] } = whole;
  const symbol = unitSymbol(unit);
  const millimetres = MILLIMETERS.get(unit ?? '');
  const titled = (title: string, power = '') => (symbol ? `${title} (${symbol}${power})` : title);
  // All lengths have the same decimals, so that a centroid of 1e-9 reads as 0.
  const longest = Math.max(...sizeOf(whole)) || 1;
  const decimals = Math.min(100, Math.max(0, DIGITS - 1 - Math.floor(Math.log10(longest))));
  const length = (value: number) => +value.toFixed(decimals);
  const amount = (value: number) => String(value >= 10 ** DIGITS ? Math.round(value) : +value.toPrecision(DIGITS));

  type Row = Measures & { name: string; label?: number };
  const columns: [title: string, cell: (row: Row) => string, isShown: unknown, isText?: true][] = [
    ['label', ({ label }) => String(label ?? ''), parts.length],
    ['name', ({ name }) => name, parts.length, true],
    [titled('volume', '³'), ({ volume }) => amount(volume), true],
    ['volume (ml)', ({ volume }) => amount((volume * (millimetres ?? 0) ** 3) / 1000), millimetres],
    [titled('area', '²'), ({ area }) => amount(area), true],
    [titled('size'), (row) => sizeOf(row).map(length).join(' × '), true, true],
    [titled('centroid'), ({ centroid }) => centroid.map(length).join(', '), true, true],
  ];
  const rows: Row[] = [...parts, { ...whole, name: 'all' }];
  const cells = columns
    .filter(([, , isShown]) => isShown)
    .map(([title, cell, , isText]) => {
      const texts = [title, ...rows.map(cell)];
      const width = texts.reduce((widest, text) => Math.max(widest, text.length), 0);
      return texts.map((text) => (isText ? text.padEnd(width) : text.padStart(width)));
    });
  for (const line of cells[0].keys())
    print(
      'stdout',
      cells
        .map((column) => column[line])
        .join('  ')
        .trimEnd(),
    );
}

const sizeOf = ({ bounds }: Measures) => perAxis((a) => bounds[a + 3] - bounds[a]);
