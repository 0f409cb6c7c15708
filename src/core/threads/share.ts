import { nextTurn, type Task } from '../task.js';
import type { Work } from './kernel.js';

/** Less work than this, in ms, is not worth a message to a helper that runs, nor the threads' code if none does. */
const LEAST_SHARED = 10;
const LEAST_LOADED = 100;
/** A step runs many functions, which take this many ms to be optimized. Until then its times tell nothing. */
const WARM_UP = 600;

/** The helpers that have started and not ended. */
export const running = new Set<object>();

/** The results of a kernel's pieces in their order, as one step of a longer job. A short one never loads the threads' code. */
export async function* share<Input, Piece, Result>(
  { name, kernel, input, pieces, milliseconds }: Work<Input, Piece, Result>,
  task: Task,
): AsyncGenerator<Result, void> {
  if (pieces.length === 0) return;
  if (task.threads === 1 || milliseconds < (running.size > 0 ? LEAST_SHARED : LEAST_LOADED)) {
    const run = await kernel(input, task);
    for (const piece of pieces) yield await run(piece);
    return;
  }
  const team = new (await import('./team.js')).ThreadTeam(name, kernel, input, task, WARM_UP);
  try {
    // A helper that is done with other work is heard of only between two turns.
    await nextTurn();
    team.expect(milliseconds);
    yield* team.map(pieces);
  } finally {
    team.close();
  }
}
