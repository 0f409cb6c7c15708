// Options as people type them: as flags of the command and as attributes of the tag.
import type { OptionMention } from '../../core/wording.js';
import { optionRows, type Option, type OptionName } from './index.js';
import { numbersIn } from './three-values.js';

/** The options that the command or the tag has. */
export function typedOptions(where: 'command' | 'tag'): [OptionName, Option][] {
  return optionRows().filter(([, { text, only = where }]) => text && only === where);
}

/** `voxel-size` for `voxelSize`. */
export const kebabCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** `--surface thin`, `--tight` or `--no-keep-thin`. */
export function asFlag({ option, value }: OptionMention): string {
  const flag = `--${value === false ? 'no-' : ''}${kebabCase(option)}`;
  return value === undefined || typeof value === 'boolean' ? flag : `${flag} ${value}`;
}

/** `surface="thin"`, `tight` or `keep-thin="false"`. */
export function asAttribute({ option, value = true }: OptionMention): string {
  return value === true ? kebabCase(option) : `${kebabCase(option)}="${value}"`;
}

/** Each of these brings text to an option's value, and lets a value pass. What is wrong is left for the check to quote. */
export const PARSERS = { flag: toFlag, word: unsetIfEmpty, words: toWords, numbers: toNumbers };

/** Empty text unsets, as a cleared form field would want. */
export function unsetIfEmpty<T>(value: T): NonNullable<T> | undefined {
  return value === '' ? undefined : (value ?? undefined);
}

export function toFlag(value: unknown): unknown {
  return typeof value === 'string' ? value.trim().toLowerCase() !== 'false' : (value ?? undefined);
}

/** One word, or a list of those that commas set apart. */
export function toWords(value: unknown): unknown {
  if (typeof value !== 'string' || !value.includes(',')) return unsetIfEmpty(value);
  return value.split(',').map((word) => word.trim());
}

/** One number, or a new array of those that spaces or commas set apart. */
export function toNumbers(value: unknown): unknown {
  if (typeof value !== 'string') return numbersIn(value) ?? undefined;
  if (!value.trim()) return undefined;
  const words = value.trim().split(/\s*,\s*|\s+/);
  const numbers = words.map((word) => (word ? Number(word) : NaN));
  if (numbers.some(Number.isNaN)) return value;
  return numbers.length === 1 ? numbers[0] : numbers;
}
