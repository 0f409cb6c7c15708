import type { Axis } from '../types.js';
import type { Pass, Work } from '../voxelize/engine.js';
import { bandsOf, sortIntoBands, sortIntoLayers } from './bands.js';
import { Crossings } from './crossings.js';

/** The surfaces that set one voxel for each crossing: `depth` along z, and `thin` along all three axes. */
export async function sampledPass(rule: 'depth' | 'thin', work: Work): Promise<Pass> {
  const thin = rule === 'thin';
  const ray = thin ? undefined : 2;
  const axes: Axis[] = thin ? [0, 1, 2] : [2];
  const directions = axes.map((axis) => new Crossings(work, axis, thin ? 'inside' : 'centre'));
  const layers = await sortIntoLayers(work, ray);
  return {
    async draw(layer, data) {
      const bands = await sortIntoBands(work, layer, ray, layers.next());
      let count = 0;
      for (const band of bandsOf(work, layer)) {
        const triangles = bands.next();
        for (const crossings of directions) {
          await crossings.stream(triangles, band, false, () => (count += mark(crossings, work.dims[0], data)));
        }
      }
      return count;
    },
  };
}

function mark({ axis, rays, depths, count }: Crossings, nx: number, data: Int32Array): number {
  let added = 0;
  for (let i = 0; i < count; i++) {
    const ray = rays[i] >> 1;
    const z = axis === 2 ? depths[i] : ray;
    const column = axis === 2 ? ray : axis === 0 ? (ray >> 7) * nx + depths[i] : depths[i] * nx + (ray >> 7);
    const word = column * 4 + 3 - ((z >> 5) & 3);
    added += (~data[word] >>> z) & 1;
    data[word] |= 1 << z;
  }
  return added;
}
