import { LIGHTING, TAP_COUNTS } from '../../src/preview/lighting.js';
import type { Shaders } from '../gl/programs.js';
import common from './common.glsl';
import shade from './shade.glsl';
import voxels from './voxels.glsl';

const constants = Object.entries(LIGHTING).map(([name, value]) => `#define ${name} ${value.toExponential()}\n`);
/** What each fragment shader starts with. */
export const head = constants.join('') + common;

export const VOXEL_SHADERS: Shaders = { name: 'voxel picture', fragment: head + voxels };
export const SHADE_SHADERS: Shaders = {
  name: 'shading',
  fragment: `#define MOST_TAPS ${TAP_COUNTS.mesh}\n${head}${shade}`,
};
