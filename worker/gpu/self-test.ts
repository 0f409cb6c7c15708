// No driver may change a volume. So before a context is trusted, it draws small jobs whose bits are known.
import { VoxelError } from '../../src/core/error.js';
import { say } from '../../src/core/wording.js';
import type { Engine, EngineRule } from '../../src/grid/engine.js';
import { hasHalfFloats, rendererName } from '../gl/context.js';
import { linkEngine, rulesOf } from './link.js';
import { gpuPass } from './pass.js';
import { cancels, digestOf, DIGESTS } from './self-test-jobs.js';
import { COUNTABLE } from './slab.js';

/** For each context, the first rule that came out wrong, if any did. */
const verdicts = new WeakMap<WebGL2RenderingContext, Promise<EngineRule | undefined>>();

/** Throws `gpu-failed` unless the context gives the CPU's bits. Only its first call takes time. */
export async function checkDriver(gl: WebGL2RenderingContext): Promise<void> {
  const verdict = verdicts.get(gl) ?? findWrongRule(gl);
  verdicts.set(gl, verdict);
  // An error is no verdict: it may have been another job's, or a passing lack of memory.
  verdict.catch(() => verdicts.delete(gl));
  const wrong = await verdict;
  if (!wrong) return;
  const cause = `this GPU (${rendererName(gl)}) gave wrong voxels in a self-test of the rule "${wrong}"`;
  throw new VoxelError('gpu-failed', say`${cause}; use {engine: "cpu"}`);
}

async function findWrongRule(gl: WebGL2RenderingContext): Promise<EngineRule | undefined> {
  await linkEngine(gl);
  const start: Engine['start'] = (rule, work) => gpuPass(gl, rule, work);
  for (const rule of rulesOf(gl)) if ((await digestOf(rule, start)) !== DIGESTS[rule]) return rule;
  return !hasHalfFloats(gl) || (await cancels(COUNTABLE + 50, start)) ? undefined : 'nonzero';
}
