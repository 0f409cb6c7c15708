// The helper's side of src/core/threads.
import { expose, transfer, type Endpoint } from 'comlink';
import { buffersIn } from '../core/buffers.js';
import { nextTurn, Task } from '../core/task.js';
import type { HelperApi } from '../core/threads/kernel.js';
import { KERNELS } from './kernels.js';

interface Job {
  life: AbortController;
  runPiece: Promise<(piece: never) => Promise<unknown>>;
  /** Settles when the pieces that came so far are done. */
  queue: Promise<unknown>;
  /** The tickets of the pieces that the caller has taken back. */
  dropped: Set<number>;
}

/** Makes this thread a helper of the one at the other end. */
export function help(endpoint: Endpoint): void {
  let job: Job | undefined;
  const api: HelperApi = {
    async start(kernel, input) {
      const life = new AbortController();
      const task = new Task('voxelize', { signal: life.signal, threads: 1 });
      const runPiece = KERNELS[kernel]().then((setUp) => setUp(input as never, task));
      job = { life, runPiece, queue: runPiece, dropped: new Set() };
      await runPiece;
    },
    async run(piece, ticket) {
      const own = job as Job;
      own.queue = own.queue.then(async () => {
        // The caller may have dropped it since, which is heard only between two turns.
        await nextTurn();
        own.life.signal.throwIfAborted();
        return own.dropped.has(ticket) ? undefined : (await own.runPiece)(piece as never);
      });
      const result = await own.queue;
      return typeof result === 'object' && result ? transfer(result, [...buffersIn(result)]) : result;
    },
    drop(ticket) {
      job?.dropped.add(ticket);
    },
    stop() {
      job?.life.abort(new Error('the job has ended'));
      job = undefined;
    },
  };
  expose(api, endpoint);
}
