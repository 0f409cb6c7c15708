import { Task } from '../../src/core/task.js';
import type { EngineRule } from '../../src/grid/engine.js';
import { hasHalfFloats } from '../gl/context.js';
import { linkPrograms } from '../gl/programs.js';
import { Device } from './device.js';
import { layerShaders, packShaders, probeShaders, slabShaders } from './shaders.js';
import { isCounted, mostAttachments } from './slab.js';

const RULES: EngineRule[] = ['parity', 'nonzero', 'vote', 'conservative', 'thin', 'depth'];

/** The rules that a context can draw. */
export const rulesOf = (gl: WebGL2RenderingContext) => RULES.filter((rule) => !isCounted(rule) || hasHalfFloats(gl));

const linked = new WeakMap<WebGL2RenderingContext, Promise<void>>();

/** Links all the engine's programs side by side, once for each context. */
export function linkEngine(gl: WebGL2RenderingContext): Promise<void> {
  let linking = linked.get(gl);
  if (linking) return linking;
  const device = new Device(gl, new Task('voxelize'));
  try {
    const marking = rulesOf(gl).map((rule) => slabShaders(rule, mostAttachments(device, rule)));
    linking = linkPrograms(gl, [...marking, packShaders, probeShaders, layerShaders(false), layerShaders(true)]);
  } finally {
    device.dispose();
  }
  linked.set(gl, linking);
  return linking;
}
