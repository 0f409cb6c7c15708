// Unions and differences of spans, column by column.
import type { Task } from '../core/task.js';
import { clamp } from '../core/vector.js';
import { sideOf, type VoxelWindow } from '../grid/window.js';
import { columnsOf, Spans } from './spans.js';

/** Which pairs of states are set in a result: bit 1 for the first set alone, 2 for the second alone, and 3 for both. */
const UNION = 0b1110;
const DIFFERENCE = 0b0010;

/** The voxels of `window` that are in any of `added` and in none of `removed`. Each costs a pass over the window. */
export async function combine(window: VoxelWindow, added: Spans[], removed: Spans[], task: Task): Promise<Spans> {
  let result = added[0]?.window === window ? added[0] : new Spans(window);
  for (const spans of added) if (spans !== result) result = await merge(result, spans, UNION, task);
  for (const spans of removed) result = await merge(result, spans, DIFFERENCE, task);
  return result;
}

async function merge(first: Spans, second: Spans, rule: number, task: Task): Promise<Spans> {
  if (second.flips.length === 0) return first;
  const { window } = first;
  const starts = new Uint32Array(columnsOf(window) + 2);
  const flips = new Uint16Array(first.flips.length + second.flips.length);
  await task.inSteps(sideOf(window, 1), 1, (row) => mergeRow(first, second, rule, window[1] + row, starts, flips));
  const length = (starts[starts.length - 1] = starts[starts.length - 2]);
  return new Spans(window, starts, flips.subarray(0, length));
}

function mergeRow(first: Spans, second: Spans, rule: number, y: number, starts: Uint32Array, flips: Uint16Array) {
  const left = first.window[0] | 0;
  const bottom = first.window[2] | 0;
  const top = first.window[5] | 0;
  const ones = first.flips;
  const others = second.flips;
  let column = first.columnOf(left, y);
  let at = starts[column];
  for (let x = left, i = first.starts[column]; x < left + first.width; x++) {
    const end = first.starts[++column];
    const other = second.columnOf(x, y);
    // A place in a list of flips is odd within a span.
    for (let j = second.starts[other], otherEnd = second.starts[other + 1]; j < otherEnd;) {
      const next = clamp(others[j], bottom, top);
      const z = i < end && ones[i] < next ? ones[i] : next;
      if (i < end && ones[i] === z) i++;
      while (j < otherEnd && clamp(others[j], bottom, top) === z) j++;
      if (((rule >> ((i & 1) | ((j & 1) << 1))) ^ at) & 1) flips[at++] = z;
    }
    while (i < end) flips[at++] = ones[i++];
    starts[column] = at;
  }
}
