import { messageOf, VoxelError } from '../error.js';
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
      // Both are sent at once, since the caller may be busy for long before it hears an answer.
      const answer = Promise.all([helper.start(name, undefined), helper.run(piece)]);
      const [, result] = await helper.waitFor(answer, LONGEST_CALL, task);
      helper.giveBack();
      return result as Result;
    } catch {
      helper.end();
      task.signal?.throwIfAborted();
    }
  }
  return (await kernel(undefined, task))(piece);
}

/**
 * The same for a call that may take minutes, which therefore gets a helper whatever `threads` is, while the calling
 * thread waits. It is given up after far longer than the `expected` ms. Only where no thread can start at all does the
 * calling thread do it.
 */
export async function onEndableThread<Piece, Result>(
  name: KernelName,
  kernel: Kernel<undefined, Piece, Result>,
  piece: Piece,
  expected: number,
  task: Task,
): Promise<Result> {
  task.signal?.throwIfAborted();
  const helper = Helper.borrowAny({ isEssential: true });
  let hasStarted = false;
  if (helper) {
    try {
      await helper.waitFor(helper.start(name, undefined), LONGEST_CALL, task);
      hasStarted = true;
      const result = await helper.waitFor(helper.run(piece), expected, task);
      helper.giveBack();
      return result as Result;
    } catch (cause) {
      helper.end();
      task.signal?.throwIfAborted();
      const message = `the work took too long or too much memory (${messageOf(cause)}); the file may be damaged`;
      if (hasStarted) throw new VoxelError('worker-failed', message, { cause });
    }
  }
  return (await kernel(undefined, task))(piece);
}
