// Checks of the options that users pass.
import { quote, VoxelError } from './error.js';
import type { Box } from './types.js';
import { mention, say, type Wording } from './wording.js';

/** What an option must be, in words, and the test for it. `plain` brings a value that passed into its one usual form. */
export type Rule = [
  expected: string,
  test: (value: unknown) => boolean,
  plain?: (value: unknown) => unknown,
  choices?: readonly string[],
];

export const isList = (value: unknown, length: number, test: (item: number) => boolean): boolean =>
  typeof value === 'object' &&
  (value as ArrayLike<unknown> | null)?.length === length &&
  Array.from(value as ArrayLike<unknown>).every((item) => typeof item === 'number' && test(item));

export const oneOrThree = (test: (item: number) => boolean) => (value: unknown) =>
  typeof value === 'number' ? test(value) : isList(value, 3, test);

export const oneOf = (choices: readonly string[]): Rule => [
  `one of ${choices.join(', ')}`,
  (value) => choices.includes(value as string),
  undefined,
  choices,
];

export const wholeFrom = (least: number): Rule => [
  `a whole number from ${least}`,
  (value) => Number.isInteger(value) && (value as number) >= least,
];

export const FLAG: Rule = ['true or false', (value) => typeof value === 'boolean'];

export const FINITE: Rule = ['a finite number', Number.isFinite];

export const POSITIVE: Rule = ['a number above 0', (value) => Number.isFinite(value) && (value as number) > 0];

/** Whether `value` is six finite numbers whose sides are all above 0. */
export function isBox(value: unknown): value is Box {
  const box = value as Box;
  return isList(value, 6, Number.isFinite) && [0, 1, 2].every((a) => box[a + 3] > box[a]);
}

/** A list as a new array, so that its owner's later changes do not reach it. Anything else stays as it is. */
export function copyIfList(value: unknown): unknown {
  return typeof value === 'object' && value && 'length' in value ? Array.from(value as ArrayLike<unknown>) : value;
}

/** Holds one value to its rule, and returns its usual form. `name` stands for it in the message. */
export function checkValue<T>(name: string | Wording, [expected, test, plain = copyIfList]: Rule, value: unknown): T {
  if (test(value)) return plain(value) as T;
  throw new VoxelError('bad-option', say`${name} must be ${expected}, not ${quote(value)}`);
}

/** Holds `options` to `rules`, and returns a copy without the `null` and `undefined` ones. */
export function checkAgainst<T extends object>(rules: Record<keyof T, Rule>, options: unknown): T {
  if (options === undefined || options === null) return {} as T;
  if (typeof options !== 'object' || Array.isArray(options)) {
    throw new VoxelError('bad-option', `options must be an object, not ${quote(options)}`);
  }
  const checked: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(', ');
      throw new VoxelError('bad-option', `${quote(name)} is not an option; the options are ${known}`);
    }
    if (value !== undefined && value !== null) checked[name] = checkValue(mention(name), rules[name as keyof T], value);
  }
  return checked as T;
}
