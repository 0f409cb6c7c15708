// A worker of a batch. It writes drafts, and leaves it to the main thread to put them in place or to remove them.
import { parentPort } from 'node:worker_threads';
import { explainMemory } from '../core/limits.js';
import type { Conversion } from './args.js';
import { convert } from './convert.js';
import type { Draft } from './drafts.js';
import { failureOf, type Outcome } from './report.js';

/** What a worker says about a conversion: its drafts and its progress, and last its outcome. */
export type WorkerMessage = { draft: Draft } | { progress: number } | { outcome: Outcome };

/** The share of a conversion's progress that is given to reading. */
const READING = 0.2;
/** The least time between two messages of progress, in ms. Each one wakes the main thread. */
const PROGRESS_INTERVAL = 100;

const post = (message: WorkerMessage) => parentPort?.postMessage(message);

parentPort?.on('message', async (conversion: Conversion) => {
  let posted = performance.now();
  const outcome = await convert(conversion, {
    onDraft: (draft) => post({ draft }),
    onProgress({ phase, fraction }) {
      if (performance.now() - posted < PROGRESS_INTERVAL) return;
      posted = performance.now();
      post({ progress: phase === 'load' ? READING * fraction : READING + (1 - READING) * fraction });
    },
  }).catch((error) => failureOf(explainMemory(error)));
  post({ outcome });
});
