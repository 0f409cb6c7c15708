// Runs the cases, on a thread that can be ended if one hangs.
import { parentPort, workerData } from 'node:worker_threads';
import { VoxelError } from 'voxel-view';
import { seeded } from '../support/random.js';
import { TARGETS } from './targets.js';

/** Far more than any of these small files calls for, beside the result itself. */
const MAX_ALLOCATED = 128e6;

const targets = Object.entries(TARGETS);
const { first, count } = workerData;
const allocated = () => process.memoryUsage().arrayBuffers;

async function outcomeOf(run, seed) {
  const before = allocated();
  const result = await run(seeded(seed)).catch((error) => ({ error }));
  const growth = allocated() - before - (result.data?.byteLength ?? 0);
  if (growth > MAX_ALLOCATED) return { fault: `it allocated ${Math.round(growth / 1e6)} MB` };
  if (!('error' in result)) return { outcome: 'read' };
  return result.error instanceof VoxelError ? { outcome: result.error.code } : { fault: result.error?.stack };
}

for (let seed = first; seed < first + count; seed++) {
  const [name, run] = targets[seed % targets.length];
  parentPort.postMessage({ started: { seed, name } });
  parentPort.postMessage(await outcomeOf(run, seed));
}
