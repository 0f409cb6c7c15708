import type { Task } from '../../core/task.js';
import { checkFileSize, pauseAt } from '../../io/collect.js';
import { BYTES_PER_STEP, type Scanner } from '../../io/scanner.js';

/** Calls `read` at the next word `count` times, for a text whose header counts its records. */
export async function readRecords(
  text: Scanner,
  count: number,
  task: Task,
  read: (index: number) => void,
): Promise<void> {
  checkFileSize('the text', text.bytes.length, true);
  for (let index = 0; index < count;) {
    for (const stop = text.at + BYTES_PER_STEP; index < count && text.at < stop; index++) {
      text.nextWord();
      read(index);
    }
    await pauseAt(task, text.at / text.bytes.length);
  }
}
