// What `#threads` stands for in Node.
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Thread, ThreadRequest } from './kernel.js';

export const coreCount = availableParallelism;

export function startThread({ onDeath }: ThreadRequest): Thread {
  // The program's own flags, such as --input-type, are not meant for this file.
  const worker = new Worker(new URL('helper-thread.js', import.meta.url), { execArgv: [] });
  worker.on('error', onDeath).on('exit', onDeath);
  // It must not keep Node alive. A listener would undo that, so this waits until comlink has added its own.
  queueMicrotask(() => worker.unref());
  return { endpoint: nodeEndpoint(worker), terminate: () => void worker.terminate() };
}
