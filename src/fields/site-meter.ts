// Unsigned distances on the whole grid. Each voxel is measured to points on the surface, which is far quicker than to
// triangles, and only those near it are measured again. See kernels/sites.ts for why that is precise enough.
import type { Task } from '../core/task.js';
import { BLOCK_VOXELS, blocksOf, cornersOf, setGrid, type DistancePlan, type MeasuredBlocks } from './block-meter.js';
import type { Frame } from './frame.js';
import { helperKernel, type StartTiles, type Tile } from './team.js';
import type { TriangleTree } from './tree.js';
import { floatsAt, type Address, type Wasm } from './wasm.js';

/** Each takes 12 bytes, and up to 48 more on every thread. */
const MOST_SITES = 1 << 23;
/** For each voxel face of area. Where triangles are so fine that they have more, a search of their tree is quicker. */
const MOST_DENSITY = 40;

const TRIANGLE_STEP = 1 << 14;
const BLOCK_STEP = 128;

interface SitePlan extends DistancePlan {
  sites: Address;
  /** No tile has more rows or slices. */
  largest: Tile;
}

/** Sites on a tree's triangles, of about this area, for distances over `least`. It gives 0 if there would be none, or too many. */
export async function placeSites(
  wasm: Wasm,
  frame: Frame,
  { triangles, count }: TriangleTree,
  area: number,
  least: number,
  task: Task,
) {
  wasm.setSiteRange(...frame.half, least);
  let capacity = 0;
  await task.inSteps(count, TRIANGLE_STEP, (from, to) => void (capacity += wasm.countSites(triangles, from, to)));
  if (!(capacity > 0 && capacity <= Math.min(MOST_SITES, MOST_DENSITY * area))) return 0;
  const sites = wasm.newSites(Math.ceil(capacity));
  await task.inSteps(count, TRIANGLE_STEP, (from, to) => wasm.addSites(triangles, from, to));
  return sites;
}

export const startMeasuringAll: StartTiles<SitePlan, MeasuredBlocks> = async (wasm, plan, task) => {
  const { sites, largest, root, frame } = plan;
  setGrid(wasm, plan);
  const blockBytes = BLOCK_VOXELS * Float32Array.BYTES_PER_ELEMENT;
  const target = wasm.allocate(blocksOf(frame, largest).reduce((bytes, blocks) => bytes * blocks, blockBytes));
  const stack = wasm.newSiteStack(sites);

  return async (tile) => {
    const [across, down, deep] = blocksOf(frame, tile);
    const corners = cornersOf(frame, tile);
    const count = corners.length / 3;
    wasm.measureToSites(sites, stack, tile.y0, tile.z0, across, down, deep, target);
    await task.inSteps(count, BLOCK_STEP, (from, to) => {
      for (let block = from; block < to; block++) {
        wasm.refineBlock(
          root,
          corners[3 * block],
          corners[3 * block + 1],
          corners[3 * block + 2],
          target + block * blockBytes,
        );
      }
    });
    return { corners, distances: floatsAt(wasm, target, count * BLOCK_VOXELS).slice() };
  };
};

export const wholeDistanceKernel = helperKernel(startMeasuringAll);
