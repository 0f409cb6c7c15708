// Options that every function takes.
import { wholeFrom } from '../../core/checks.js';
import type { TaskOptions } from '../../core/task.js';
import type { Rows } from './row.js';

export const TASK_ROWS = {
  threads: {
    rule: wholeFrom(1),
    takenBy: 'all',
    text: 'numbers',
    only: 'command',
    value: 'N',
    group: 'files',
    summary: 'The most threads to use. It changes no result. Default: one for each core, up to 8 for one job.',
  },
  signal: {
    rule: ['an AbortSignal', (value) => typeof (value as AbortSignal).throwIfAborted === 'function'],
    takenBy: 'all',
  },
  onProgress: { rule: ['a function', (value) => typeof value === 'function'], takenBy: 'all' },
} satisfies Rows<TaskOptions>;
