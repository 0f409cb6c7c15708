import type { Engine, EngineRule, Pass, Work } from '../../src/grid/engine.js';
import { cutAlong } from '../../src/grid/window.js';
import { LAYER_SLICES, uniteWords } from '../../src/volume/bits.js';
import { getContext } from '../gl/context.js';
import { gpuFailed } from '../gl/errors.js';
import { gpuPass, type GpuPass } from './pass.js';
import { checkDriver } from './self-test.js';

export { linkEngine } from './link.js';

async function startOnGpu(rule: EngineRule, work: Work): Promise<GpuPass> {
  const gl = getContext();
  if (!gl) throw gpuFailed('the WebGL2 context was lost');
  await checkDriver(gl);
  return gpuPass(gl, rule, work);
}

/**
 * A pass on the GPU that survives one failure, in any layer. It goes on with the engine that `replace` gives, or else
 * on the GPU again, which has a new context if the old one was lost.
 */
export async function recoveringPass(
  rule: EngineRule,
  work: Work,
  replace?: (failure: unknown) => Engine,
): Promise<Pass> {
  function startAgain(failure: unknown): Promise<Pass> {
    work.task.signal?.throwIfAborted();
    return replace ? replace(failure).start(rule, work) : startOnGpu(rule, work);
  }

  let first: GpuPass;
  try {
    first = await startOnGpu(rule, work);
  } catch (failure) {
    return startAgain(failure);
  }

  let second: Pass | undefined;
  return {
    async draw(layer, data) {
      if (second) return second.draw(layer, data);
      try {
        return await first.draw(layer, data);
      } catch (failure) {
        first.dispose();
        second = await startAgain(failure);
      }
      // A pass goes from the bottom up, so the new one draws the finished layers too, and they are thrown away.
      const spare = new Int32Array(data.length);
      for (const part of cutAlong(work.window, 2, LAYER_SLICES)) {
        if (part[2] <= layer[2]) await second.draw(part, spare.fill(0));
      }
      return first.added + uniteWords(data, 0, spare, 0, spare.length);
    },
    dispose: () => (second ?? first).dispose?.(),
  };
}
