// A cavity is a region of empty voxels with no face-to-face path to the grid's border.
import type { Task } from '../core/task.js';
import type { Volume } from '../volume/volume.js';
import { withBits } from './result.js';
import { findRegions, forEachRun, setRegions, type Bits } from './runs.js';

export async function fillCavities(volume: Volume, task: Task): Promise<Volume> {
  const data = await withoutCavities(volume, task);
  return withBits(volume, data === volume.data ? data.slice() : data, task);
}

/** The bits with their cavities set. They are `bits.data` itself if there is none. */
export async function withoutCavities(bits: Bits, task: Task): Promise<Uint32Array> {
  const { regions, isOpen, cavities } = await findEmptyRegions(bits, task);
  if (cavities === 0) return bits.data;
  const data = bits.data.slice();
  await setRegions(regions, (region) => !isOpen[region], data, task);
  return data;
}

export async function countCavities(volume: Volume, task: Task): Promise<number> {
  return (await findEmptyRegions(volume, task)).cavities;
}

/** The regions of empty voxels, which of them reach the border, and how many do not. */
export async function findEmptyRegions(bits: Bits, task: Task) {
  const [nx, ny, nz] = bits.dims;
  const regions = await findRegions(bits, 'empty', task);
  const isOpen = new Uint8Array(regions.count);
  let cavities = regions.count;
  await forEachRun(regions, task, (region, column, start, end) => {
    if (isOpen[region]) return;
    const x = column % nx;
    if (start > 0 && end < nz && x > 0 && x < nx - 1 && column >= nx && column < nx * (ny - 1)) return;
    isOpen[region] = 1;
    cavities--;
  });
  return { regions, isOpen, cavities };
}
