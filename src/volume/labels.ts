// What the numbers of a label field stand for.
import type { Rule } from '../core/checks.js';

export interface Label {
  /** The number in its voxels: any whole number but 0. */
  value: number;
  /** It may be empty. */
  name: string;
  /** 0xRRGGBB, where its file gives one. */
  color?: number;
}

/** The names of labels in two forms. Where the two differ, `names` wins, so that `{ ...field, names }` renames. */
export interface LabelTable {
  /** Sorted by value. Voxels may have values that are not listed, and a listed value may have no voxel. */
  labels?: Label[];
  /** Label n is `names[n - 1]`. Absent if a value is negative or over 65535. */
  names?: string[];
}

/** The longest list of `names`, which has a place for every value up to the highest. */
export const MOST_NAMES = 0xffff;

export function isLabel(given: unknown): given is Label {
  const { value, name, color = 0 } = { ...(given as Label) };
  return Number.isSafeInteger(value) && value !== 0 && typeof name === 'string' && (color & 0xffffff) === color;
}

export const LABELS: Rule = ['a list of { value, name, color }', (list) => Array.isArray(list) && list.every(isLabel)];

/** The labels that a field or its header lists, in either form. */
export function labelsOf({ labels, names }: LabelTable): Label[] {
  const byValue = new Map(labels?.map((label) => [label.value, label]));
  names?.forEach((name, i) => {
    const listed = byValue.get(i + 1);
    // Beside `labels`, an empty name only fills a gap between values.
    if (listed || name || !labels) byValue.set(i + 1, { ...listed, value: i + 1, name });
  });
  return [...byValue.values()].sort((a, b) => a.value - b.value);
}

/** Both forms of a list of labels, to spread into a field or its header. */
export function withLabels(list: Label[]): LabelTable {
  const labels = labelsOf({ labels: list });
  const highest = labels.at(-1)?.value ?? 0;
  if (highest > MOST_NAMES || labels[0]?.value < 0) return { labels, names: undefined };
  const names = new Array<string>(highest).fill('');
  for (const { value, name } of labels) names[value - 1] = name;
  return { labels, names };
}

/** For a label with no colour. Hues step by the golden angle and brightness takes turns, so that neighbours differ most. */
export function labelColor(value: number): number {
  const index = Math.abs(value - 1);
  const hue = 4.3 + index * 2.399963;
  const brightness = [170, 160, 140][index % 3];
  const [r, g, b] = [0, 1, 2].map((i) => Math.round(brightness + 82 * Math.cos(hue - (i * 2 * Math.PI) / 3 - 0.6)));
  return (r << 16) | (g << 8) | b;
}
