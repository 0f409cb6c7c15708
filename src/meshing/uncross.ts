import { STEP, type Kernels } from './kernels.js';

/** Comparing this many boxes takes a few milliseconds. */
const WORK_PER_STEP = 1 << 20;

/**
 * Undoes the edits that have made triangles cross, or come within the frame's clearance. The triangles that this brings
 * back may cross those of other edits, so it goes on until a round finds nothing.
 */
export async function uncross(kernels: Kernels): Promise<void> {
  const { wasm, task } = kernels;
  wasm.startUncrossing();
  do {
    wasm.startRound();
    await kernels.over(wasm.nearby, STEP, wasm.findSuspects);
    wasm.startSearch();
    while (wasm.search(WORK_PER_STEP)) await task.pause();
  } while (wasm.undoneCount.value > 0);
}
