import type { EngineRule, Pass, Work } from '../../src/grid/engine.js';
import { Device } from './device.js';
import { Readback } from './readback.js';
import { anyCrowded } from './slab.js';
import { createTable, fillTable } from './tables.js';
import { cutIntoTiles, TileRenderer } from './tiles.js';

export interface GpuPass extends Required<Omit<Pass, 'listChanges'>> {
  /** The voxels that the last `draw` has set. They are right even if it then failed. */
  added: number;
}

/** Draws a rule with WebGL2, always one tile ahead of the reader. Every voxel is decided in a shader, by integers. */
export async function gpuPass(gl: WebGL2RenderingContext, rule: EngineRule, work: Work): Promise<GpuPass> {
  const device = new Device(gl, work.task);
  try {
    return await passOn(device, rule, work);
  } catch (error) {
    device.dispose();
    throw error;
  }
}

async function passOn(device: Device, rule: EngineRule, work: Work): Promise<GpuPass> {
  const { points, indices } = work.lattice;
  const mesh = {
    points: createTable(device, points.length / 3, 3),
    indices: createTable(device, indices.length / 3, 3),
  };
  // The renderer waits once for all calls before it. After it, the driver takes the uploads while the host sorts.
  const renderer = new TileRenderer(device, work, mesh, rule);
  await fillTable(device, mesh.points, points, 3);
  await fillTable(device, mesh.indices, indices, 3);
  const readback = new Readback(device);
  const tiles = cutIntoTiles(work.window);

  async function send(index: number) {
    if (index === tiles.length) return undefined;
    await renderer.draw(tiles[index]);
    const probes = renderer.rays.flatMap((rays) => rays.probes.splice(0));
    return { index, probes, ...readback.request(renderer.target, tiles[index]) };
  }

  let ahead = await send(0);
  const pass: GpuPass = {
    added: 0,
    async draw(layer, data) {
      pass.added = 0;
      while (ahead?.tile[2] === layer[2]) {
        const current = ahead;
        ahead = await send(current.index + 1);
        if (await anyCrowded(device, current.probes)) {
          // Its counts may be wrong, and with them all that was drawn since.
          for (const rays of renderer.rays) rays.careful = true;
          ahead = await send(current.index);
        } else pass.added += await readback.collect(current, data, work.dims[0]);
      }
      return pass.added;
    },
    dispose: () => device.dispose(),
  };
  return pass;
}
