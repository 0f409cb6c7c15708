import { VoxelError } from '../core/error.js';
import { threadedEngine } from '../cpu/threaded-engine.js';
import { nodeHost } from '../io/node-host.js';
import type { Runtime } from '../pipeline/runtime.js';

export const nodeRuntime: Runtime = {
  host: nodeHost,
  engine(choice) {
    if (choice !== 'gpu') return threadedEngine;
    throw new VoxelError('gpu-failed', 'engine "gpu" needs WebGL2, which Node lacks; "cpu" gives the same voxels');
  },
};
