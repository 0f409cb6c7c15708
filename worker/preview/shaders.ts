import { LIGHTING, TAP_COUNTS } from '../../src/preview/lighting.js';
import type { Shaders } from '../gl/programs.js';
import common from './common.glsl';
import mesh from './mesh.glsl';
import meshVertex from './mesh.vert.glsl';
import shade from './shade.glsl';
import voxels from './voxels.glsl';

const constants = Object.entries(LIGHTING).map(([name, value]) => `#define ${name} ${value.toExponential()}\n`);
const head = constants.join('') + common;

export const VOXEL_SHADERS: Shaders = { name: 'voxel picture', fragment: head + voxels };
export const MESH_SHADERS: Shaders = { name: 'mesh picture', vertex: meshVertex, fragment: head + mesh };
export const SHADE_SHADERS: Shaders = {
  name: 'shading',
  fragment: `#define MOST_TAPS ${TAP_COUNTS.mesh}\n${head}${shade}`,
};
