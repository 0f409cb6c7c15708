import { messageOf, VoxelError } from '../../src/core/error.js';
import { say } from '../../src/core/wording.js';
import type { Engine, EngineChoice } from '../../src/grid/engine.js';
import { getContext, hasHalfFloats, isSoftware, rendererName } from '../gl/context.js';

/** A job stays on the GPU while that costs it less than a frame, in ms, since the forecast is no finer. */
const UNNOTICED = 16;
const SOONER_ON_CPU = 'the CPU does this job in less time than it takes to hand it to the GPU and read it back';

/** Its code loads while the mesh is read. What fails here fails again in the job. */
function cpuEngine(): Engine {
  const loading = import('../../src/cpu/threaded-engine.js');
  loading.catch(() => undefined);
  return { report: { engine: 'cpu' }, start: async (rule, work) => (await loading).threadedEngine.start(rule, work) };
}

/** An engine for one job. If the GPU fails on the way, `auto` carries on with the CPU, and `gpu` tries once more. */
export function chooseEngine(choice: EngineChoice = 'auto'): Engine {
  if (choice === 'cpu') return cpuEngine();
  const gl = getContext();
  if (choice === 'auto' && (!gl || isSoftware(gl) || !hasHalfFloats(gl))) return cpuEngine();
  if (!gl)
    throw new VoxelError(
      'gpu-failed',
      say`this browser has no WebGL2 in workers; {engine: "cpu"} gives the same voxels`,
    );

  // The GPU's code loads, and its programs are linked, while the mesh is read. What fails here fails again in the job.
  const loading = import('./recovery.js');
  loading.then(({ linkEngine }) => linkEngine(gl)).catch(() => undefined);

  let excess = 0;
  const engine: Engine = {
    report: { engine: 'gpu', renderer: rendererName(gl) },
    async start(rule, work) {
      if (choice === 'auto') excess += (await import('./host-share.js')).hostExcess(rule, work);
      if (excess > UNNOTICED) takeCpu(SOONER_ON_CPU);
      if (engine.report.engine === 'cpu') return cpuEngine().start(rule, work);
      return (await loading).recoveringPass(rule, work, choice === 'auto' ? takeCpu : undefined);
    },
  };
  function takeCpu(reason: unknown): Engine {
    // The advice after the semicolon is for those who chose `gpu`.
    engine.report = { engine: 'cpu', fallback: engine.report.fallback ?? messageOf(reason).replace(/; [^;]*$/, '') };
    return cpuEngine();
  }
  return engine;
}
