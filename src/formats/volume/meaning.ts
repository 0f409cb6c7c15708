// What a file's numbers mean: the kind that it names, if they bear that out, or else the one that the caller names.
import { VoxelError } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import { mention, say, worded } from '../../core/wording.js';
import type { FieldKind } from '../../volume/field.js';
import { isFloat, type NumberType } from '../../volume/number-types.js';
import type { FileHeader, LendNumbers, StoredArray } from './reader.js';
import { numberTypeOf } from './values.js';

export interface Meaning extends FileHeader {
  kind: FieldKind;
  /** The type in which the numbers are kept. */
  type: NumberType;
}

/** The range of the numbers, or as soon as there is one, a number that is not whole. */
type Survey = { broken: number } | { low: number; high: number };

export async function settleMeaning(
  header: FileHeader,
  readNumbers: LendNumbers,
  asked: FieldKind | undefined,
  task: Task,
): Promise<Meaning> {
  const { stored, found = [] } = await readNumbers(async ({ type, warnings }) => ({
    stored: numberTypeOf(type),
    found: warnings,
  }));
  let surveyed: Promise<Survey> | undefined;
  const survey = () => (surveyed ??= readNumbers((array) => surveyOf(array, task)));
  const warnings = [...(header.warnings ?? []), ...found];

  const named = header.kind !== 'values' && header.kind;
  const holds = named && (await bearsOut(named, stored, survey));
  const kind = holds ? named : (asked ?? 'values');
  if (asked && asked !== kind) {
    const said = say`the file says that its kind is ${kind}, so ${mention('kind', asked)} was not used; leave it out`;
    warnings.push({ code: 'kind-ignored', ...worded(said) });
  }
  const notes = holds || kind === 'label' ? {} : { band: undefined, names: undefined, labels: undefined };
  return { ...header, ...notes, kind, type: await typeFor(kind, stored, survey), warnings };
}

/** People save a mask or a scan under the header of another file, which then names the wrong kind. */
async function bearsOut(kind: FieldKind, stored: NumberType, survey: () => Promise<Survey>): Promise<boolean> {
  if (kind === 'label' && !isFloat(stored)) return true;
  const numbers = await survey();
  if ('broken' in numbers) return kind !== 'label';
  if (kind === 'unsigned') return numbers.low >= 0;
  if (kind === 'fraction') return numbers.low >= 0 && numbers.high <= 1;
  // Distances are whole only by chance, and then those of a solid are negative, and those of nothing all the band.
  return kind !== 'distance' || numbers.low !== 0;
}

async function typeFor(kind: FieldKind, stored: NumberType, survey: () => Promise<Survey>): Promise<NumberType> {
  if (kind !== 'label' || !isFloat(stored)) return stored;
  const numbers = await survey();
  if ('broken' in numbers) {
    const message = say`labels are whole numbers, and it has ${+numbers.broken.toPrecision(7)}; give another {kind}`;
    throw new VoxelError('bad-option', message);
  }
  if (numbers.low >= 0 && numbers.high < 2 ** 16) return 'uint16';
  return numbers.low >= -(2 ** 31) && numbers.high < 2 ** 31 ? 'int32' : stored;
}

async function surveyOf({ pieces }: StoredArray, task: Task): Promise<Survey> {
  let [low, high] = [Infinity, -Infinity];
  for (const { values } of pieces) {
    for await (const numbers of values) {
      for (let i = 0; i < numbers.length; i++) {
        const value = numbers[i];
        if (!Number.isInteger(value)) return { broken: value };
        if (value < low) low = value;
        if (value > high) high = value;
      }
      await task.pause();
    }
  }
  return { low, high };
}
