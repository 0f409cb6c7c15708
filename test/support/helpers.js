// A helper thread that fails is covered for by its caller, so equal results alone do not show that it worked.
import assert from 'node:assert/strict';
import { Worker } from 'node:worker_threads';

/** A job asks for help once its own times show that it is long. With a clock this much faster, a quick one does too. */
const CLOCK_SPEED = 100;
/** A helper that has yet to load its code may come too late for a quick job. */
const MOST_TRIES = 10;

/** The name of the kernel of each piece that a helper has delivered. */
const delivered = [];

/** Every thread that has started. */
export const helpers = [];

/** The kernel that each thread was last set up for, and that of each piece by its message's id. */
const [kernels, pieces] = [new WeakMap(), new Map()];

// These read comlink's messages: a call has a `path`, and an answer that is no error has the same `id` and the type RAW.
// That to a piece which was taken back has no value.
const { postMessage } = Worker.prototype;
Worker.prototype.postMessage = function (message, transfer) {
  if (message.path?.[0] === 'start') kernels.set(this, message.argumentList[0].value);
  if (message.path?.[0] === 'run') pieces.set(message.id, kernels.get(this));
  postMessage.call(this, message, transfer);
};

process.on('worker', (worker) => {
  helpers.push(worker);
  worker.on('message', ({ id, type, value }) => type === 'RAW' && value && delivered.push(pieces.get(id))).unref();
});

/** The result of a run of `job` in which a helper delivered a piece of a kernel, or of each in a list. */
export async function withHelp(wanted, job) {
  const now = performance.now.bind(performance);
  performance.now = () => CLOCK_SPEED * now();
  try {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      delivered.length = 0;
      const result = await job();
      if ([wanted].flat().every((kernel) => delivered.includes(kernel))) return result;
    }
  } finally {
    delete performance.now;
  }
  assert.fail(`no helper delivered a piece of each of ${wanted}, only of ${[...new Set(delivered)]}`);
}
