import { sideOf } from '../grid/window.js';
import type { Pass, Work } from '../voxelize/engine.js';
import { bandsOf, sortIntoBands, sortIntoLayers } from './bands.js';
import { Columns } from './columns.js';
import { Sweep } from './sweep.js';

/** Fills by the crossings below each centre. It writes only columns that have a voxel, so empty memory is never touched. */
export async function solidPass(rule: 'parity' | 'nonzero', work: Work): Promise<Pass> {
  const layers = await sortIntoLayers(work, 2);
  const sweep = new Sweep(work, 2);
  const columns = new Columns(work.dims[0], work.dims[1], rule);
  /** How many columns of each band are inside. */
  const inside = bandsOf(work, work.window).map(() => 0);
  return {
    async draw(layer, data) {
      const bands = await sortIntoBands(work, layer, 2, layers.next());
      const top = layer[5];
      let count = 0;
      for (const [i, band] of bandsOf(work, layer).entries()) {
        if (inside[i] > 0) count += columns.carry(band, data, 0) * sideOf(band, 2);
        await sweep.run(bands.next(), band, layer[2] === work.window[2], (z, rays, from, to) => {
          const entered = columns.cross(z, top, rays, from, to, data, 0);
          inside[i] += entered;
          count += entered * (top - z);
        });
        await work.task.pause();
      }
      return count;
    },
  };
}
