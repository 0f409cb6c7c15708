// A table of labels as a note in a file. Formats keep `names` in their own way, and this adds what those cannot say.
import { isLabel, labelsOf, MOST_NAMES, type Label, type LabelTable } from '../../volume/labels.js';

/** The labels as JSON, unless `names` says all: that they run from 1 up with no gap, and have no colours. */
export function labelsNote(table: LabelTable): string | undefined {
  const labels = labelsOf(table);
  const isPlain = labels.every(({ value, color }, i) => value === i + 1 && color === undefined);
  return isPlain && labels.length <= MOST_NAMES ? undefined : JSON.stringify(labels);
}

/** Those entries of a list, or of its JSON, that are labels. */
export function labelsIn(note: unknown): Label[] | undefined {
  const list = typeof note === 'string' ? jsonIn(note) : note;
  if (!Array.isArray(list)) return undefined;
  return list.filter(isLabel).map(({ value, name, color }) => ({ value, name, ...(color !== undefined && { color }) }));
}

/** Nothing for a text that is no JSON, since other programs use the same places for their own notes. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** 0xRRGGBB from red, green and blue between 0 and 1. Nothing if they are not that. */
export function colorOf(channels: number[]): number | undefined {
  if (channels.length !== 3 || !channels.every((channel) => channel >= 0 && channel <= 1)) return undefined;
  return channels.reduce((color, channel) => (color << 8) | Math.round(255 * channel), 0);
}
