import type { Task } from '../task.js';
import type { Work } from './kernel.js';
import { share } from './share.js';
import { ThreadTeam } from './team.js';

/** From the first up to, but without, the second. */
export type Span = [from: number, to: number];

/** Cuts 0 to `count` into spans of `length`. */
export function spansOf(count: number, length: number): Span[] {
  return Array.from({ length: Math.ceil(count / length) }, (_, n) => [n * length, Math.min(count, (n + 1) * length)]);
}

/** The results of a kernel's pieces in their order, from as many threads as help, with the progress reported. */
export async function* inPieces<Input, Piece, Result>(
  { name, kernel, input, pieces, milliseconds }: Work<Input, Piece, Result>,
  task: Task,
): AsyncGenerator<Result, void> {
  const team = new ThreadTeam(name, kernel, input, task);
  try {
    if (pieces.length > 1) team.expect(milliseconds);
    let done = 0;
    for await (const result of team.map(pieces)) {
      yield result;
      await task.pause(++done / (pieces.length + 1));
    }
  } finally {
    team.close();
  }
}

/** All results of `share`, in their order. */
export async function shareAll<Input, Piece, Result>(work: Work<Input, Piece, Result>, task: Task): Promise<Result[]> {
  const results: Result[] = [];
  for await (const result of share(work, task)) results.push(result);
  return results;
}
