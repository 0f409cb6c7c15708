import type { Task } from './task.js';

const STEP = 1 << 18;

type Values = Uint32Array | Uint16Array;

/**
 * Sorts `values` by their `keys`, which are all under `limit`, and keeps the order of those with the same. The values of
 * key k are then from `starts[k]` up to `starts[k + 1]`. `starts` ends with a spare key, which has none.
 */
export async function countingSort<T extends Values>(values: T, keys: Values, limit: number, task: Task) {
  const starts = new Uint32Array(limit + 2);
  const sorted = new (values.constructor as new (length: number) => T)(values.length);
  if (values.length === 0) return { starts, sorted };
  await task.inSteps(values.length, STEP, (from, to) => tally(keys, from, to, starts));
  await task.inSteps(limit, 8 * STEP, (from, to) => addUp(starts, from + 2, to + 2));
  await task.inSteps(values.length, STEP, (from, to) => place(values, keys, from, to, starts, sorted));
  return { starts, sorted };
}

function tally(keys: Values, from: number, to: number, starts: Uint32Array): void {
  for (let i = from; i < to; i++) starts[keys[i] + 2]++;
}

/** Turns counts into running sums. */
function addUp(counts: Uint32Array, from: number, to: number): void {
  for (let i = from; i < to; i++) counts[i] += counts[i - 1];
}

function place(values: Values, keys: Values, from: number, to: number, starts: Uint32Array, sorted: Values): void {
  for (let i = from; i < to; i++) sorted[starts[keys[i] + 1]++] = values[i];
}
