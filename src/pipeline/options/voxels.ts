// Options that say which voxels are set.
import { FLAG, oneOf } from '../../core/checks.js';
import { ENGINES, FILLS, SURFACES, type EngineChoice } from '../../grid/engine.js';
import type { RuleOptions } from '../../voxelize/plan.js';
import { listed, VOXELIZING, type Rows } from './row.js';

export interface VoxelOptions extends RuleOptions {
  /** Default: `auto`, which is WebGL2 on real hardware and otherwise the CPU. */
  engine?: EngineChoice;
}

export const VOXEL_ROWS = {
  solid: {
    rule: FLAG,
    takenBy: VOXELIZING,
    text: 'flag',
    needsMesh: true,
    group: 'voxels',
    summary:
      'Fills the inside. The functions and the command do so unless `surface` is given. With both, it is their union.',
  },
  fill: {
    rule: oneOf(FILLS),
    takenBy: VOXELIZING,
    text: 'word',
    needsMesh: true,
    value: 'RULE',
    group: 'voxels',
    summary: `What counts as inside: ${listed(FILLS)}. Default: \`auto\`.`,
  },
  keepThin: {
    rule: FLAG,
    takenBy: VOXELIZING,
    text: 'flag',
    isOnByDefault: true,
    needsMesh: true,
    group: 'voxels',
    summary:
      'The `auto` solid keeps walls, sheets and rods thinner than a voxel. Turned off, it has only the voxels whose centre is inside.',
  },
  surface: {
    rule: oneOf(SURFACES),
    takenBy: VOXELIZING,
    text: 'word',
    needsMesh: true,
    value: 'MODE',
    group: 'voxels',
    summary: `Which surface voxels are set: ${listed(SURFACES)}. Default: \`conservative\`, where the result is not solid.`,
  },
  engine: {
    rule: oneOf(ENGINES),
    takenBy: VOXELIZING,
    text: 'word',
    only: 'tag',
    group: 'voxels',
    summary: `${listed(ENGINES)}. Default: \`auto\`, which is WebGL2 on real hardware and otherwise the CPU.`,
  },
} satisfies Rows<VoxelOptions>;
