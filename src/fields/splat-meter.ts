// Unsigned distances in a narrow band, measured from each triangle to the voxels around it. See kernels/splat.ts.
import { BLOCK_VOXELS, blocksOf, setGrid, type DistancePlan, type MeasuredBlocks } from './block-meter.js';
import type { Frame } from './frame.js';
import type { FrameMesh } from './pieces.js';
import { helperKernel, type StartTiles, type Tile } from './team.js';
import { floatsAt, type Address } from './wasm.js';

/** The longest side of a triangle that is splatted whole. Over longer ones, float32 would blur the edges. */
export const SPLAT_SIZE = 128;

/** Voxels in a ms, at best. */
export const SPLAT_SPEED = 400_000;

/** What a search of the tree takes for a voxel in the band, and its building for a triangle, in splatted voxels. */
const TREE_PER_VOXEL = 25;
const TREE_PER_TRIANGLE = 600;
/** Vectors between two pauses. */
const STEP = 1 << 19;

interface SplatPlan extends Omit<DistancePlan, 'root'> {
  triangles: Address;
  count: number;
  /** No tile has more rows or slices. */
  largest: Tile;
}

/** About how many voxels are measured. Each is measured for every triangle in whose band it lies. */
export function splattedVoxels({ area, length, count }: FrameMesh, band: number): number {
  return 2 * band * (area + 2 * band * length + 3 * band * band * count);
}

/** Whether splatting is quicker than a search of the tree. It is unless the band is far wider than the triangles. */
export function isWorthSplatting(mesh: FrameMesh, { half, isSheared }: Frame, band: number): boolean {
  const inBand = Math.min(2 * band * mesh.area, 8 * half[0] * half[1] * half[2]);
  return !isSheared && splattedVoxels(mesh, band) < TREE_PER_VOXEL * inBand + TREE_PER_TRIANGLE * mesh.count;
}

export const startSplatting: StartTiles<SplatPlan, MeasuredBlocks> = async (wasm, plan, task) => {
  const { frame, triangles, count, band, largest } = plan;
  const mostBlocks = blocksOf(frame, largest).reduce((product, blocks) => product * blocks);
  setGrid(wasm, plan);
  wasm.setSplatting(triangles, count, band, mostBlocks);
  const distances = wasm.allocate(mostBlocks * BLOCK_VOXELS * Float32Array.BYTES_PER_ELEMENT);
  const corners = wasm.allocate(mostBlocks * 3 * Uint16Array.BYTES_PER_ELEMENT) >>> 0;
  await task.inSteps(count, STEP, wasm.findBandSlices);
  return async ({ y0, y1, z0, z1 }) => {
    wasm.startTile(frame.dims[0], y0, y1, z0, z1);
    for (let next = 0; next < count; await task.pause()) next = wasm.splatTriangles(next, STEP);
    const blocks = wasm.takeBlocks(distances, corners);
    return {
      corners: new Uint16Array(wasm.memory.buffer, corners, 3 * blocks).slice(),
      distances: floatsAt(wasm, distances, blocks * BLOCK_VOXELS).slice(),
    };
  };
};

export const splatKernel = helperKernel(startSplatting);
