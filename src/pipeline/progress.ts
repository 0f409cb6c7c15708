import { Task, type TaskOptions } from '../core/task.js';
import type { Progress } from '../core/types.js';

/**
 * Makes one rising progress of voxelizing and the work after it. It gives the options for the first and a task for the
 * second. Stages that follow each other get a half each; those that go through the slabs together both span the whole.
 */
export function shareProgress<Options extends TaskOptions>(options: Options, stages: 'in-turn' | 'together') {
  let reached = -1;
  const spanning =
    (from: number, to: number) =>
    ({ phase, fraction }: Progress) => {
      const whole = from + (to - from) * fraction;
      if (whole > reached) options.onProgress?.({ phase, fraction: (reached = whole) });
    };
  const inTurn = stages === 'in-turn';
  return {
    options: { ...options, onProgress: spanning(0, inTurn ? 0.5 : 0.99) },
    task: new Task('voxelize', { ...options, onProgress: spanning(inTurn ? 0.5 : 0, 1) }),
  };
}

/** Makes one rising progress of `count` passes over the voxels. Call `next` between two, or say how many are `done`. */
export function inPasses({ onProgress }: TaskOptions, count: number, done = 0) {
  return {
    onProgress: ({ phase, fraction }: Progress) =>
      onProgress?.({ phase, fraction: phase === 'load' ? fraction : (done + fraction) / count }),
    next: () => void done++,
  };
}
