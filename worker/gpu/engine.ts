import type { Engine } from '../../src/voxelize/engine.js';
import { rendererName } from '../context.js';
import { Device } from './device.js';
import { gpuPass } from './pass.js';

/** The WebGL2 engine. Every voxel is decided in a shader, by integers, so that all GPUs give the CPU's bits. */
export function gpuEngine(gl: WebGL2RenderingContext): Engine {
  return {
    name: 'gpu',
    renderer: rendererName(gl),
    async start(rule, work) {
      const device = new Device(gl, work.task);
      try {
        return await gpuPass(device, rule, work);
      } catch (error) {
        device.dispose();
        throw error;
      }
    },
  };
}
