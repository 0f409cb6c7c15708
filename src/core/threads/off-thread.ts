import type { Task } from '../task.js';
import type { Kernel, KernelName } from './kernel.js';
import { Helper } from './pool.js';

/** In ms. */
const LONGEST_CALL = 10_000;

/**
 * Does one piece of a kernel on a helper thread, which an abort ends at once. It is for long calls into libraries that
 * never pause. With `threads: 1`, or if the helper fails, the calling thread does the piece, and so throws its error.
 */
export async function offThread<Piece, Result>(
  name: KernelName,
  kernel: Kernel<undefined, Piece, Result>,
  piece: Piece,
  task: Task,
): Promise<Result> {
  task.signal?.throwIfAborted();
  const helper = task.threads === 1 ? undefined : Helper.borrowAny();
  if (helper) {
    try {
      const answer = helper.start(name, undefined).then(() => helper.run(piece));
      const result = await helper.waitFor(answer, LONGEST_CALL, task);
      helper.giveBack();
      return result as Result;
    } catch {
      helper.end();
      task.signal?.throwIfAborted();
    }
  }
  return (await kernel(undefined, task))(piece);
}
