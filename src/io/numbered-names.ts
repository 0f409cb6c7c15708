import { quote } from '../core/error.js';
import { badFile } from './errors.js';

const MOST_FILES = 1 << 16;

/**
 * The files that a header's `field` names by a pattern with a first number, a last one and a step, such as
 * `slice%03d.raw 1 40 1`. Nothing if `text` is no such pattern.
 */
export function numberedNames(field: string, text: string): string[] | undefined {
  const [, pattern = '', ...range] = /^(.*?%0?\d?d\S*)\s+(\S+)\s+(\S+)\s+(\S+)/.exec(text) ?? [];
  const [placeholder, zero, width] = /%(0?)(\d?)d/.exec(pattern) ?? [];
  if (!placeholder) return undefined;
  const [first, last, step] = range.map(Number);
  const length = Math.floor((last - first) / step) + 1;
  if (!(length >= 1 && length <= MOST_FILES)) {
    throw badFile(`${field}, ${quote(text)}, must name 1 to ${MOST_FILES} files`);
  }
  const numberOf = (i: number) => String(first + i * step).padStart(Number(width), zero || ' ');
  return Array.from({ length }, (_, i) => pattern.replace(placeholder, numberOf(i)));
}
