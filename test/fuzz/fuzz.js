import { Worker } from 'node:worker_threads';

const HANG_MS = 10_000;
const MAX_HEAP_MB = 512;

/**
 * Runs `count` cases from the seed `first`. Each must give a result or a VoxelError, with no hang, crash or huge
 * allocation. Returns how often each outcome came, and the faults.
 */
export function fuzz(first, count) {
  const worker = new Worker(new URL('worker.js', import.meta.url), {
    workerData: { first, count },
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  const outcomes = {};
  const faults = [];
  let current;
  let watchdog;
  const fail = (why) => faults.push(`seed ${current?.seed}, ${current?.name}: ${why}`);
  const endHang = () => {
    fail('it hangs');
    worker.terminate();
  };
  worker.on('message', ({ started, outcome, fault }) => {
    clearTimeout(watchdog);
    if (started) [current, watchdog] = [started, setTimeout(endHang, HANG_MS)];
    else if (outcome) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    else fail(fault);
  });
  worker.on('error', (error) => fail(error.stack));
  return new Promise((resolve) => {
    worker.on('exit', () => {
      clearTimeout(watchdog);
      resolve({ outcomes, faults });
    });
  });
}
