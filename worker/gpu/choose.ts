import { cpuEngine } from '../../src/cpu/engine.js';
import { VoxelError } from '../../src/error.js';
import type { EngineChoice } from '../../src/options.js';
import type { Engine } from '../../src/voxelize/engine.js';

export function chooseEngine(choice: EngineChoice = 'auto'): Engine {
  if (choice === 'gpu') throw new VoxelError('gpu-failed', 'there is no GPU engine; "cpu" gives the same voxels');
  return cpuEngine;
}

export async function withEngine<T>(choice: EngineChoice | undefined, run: (engine: Engine) => Promise<T>): Promise<T> {
  return run(chooseEngine(choice));
}
