// Unsigned distances in a frame, measured for a small cube of voxels at a time.
import { doubled } from '../core/buffers.js';
import { perAxis } from '../core/vector.js';
import { pointIn, type Frame } from './frame.js';
import { helperKernel, type StartTiles, type Tile } from './team.js';
import { floatsAt, type Address, type Wasm } from './wasm.js';

/** Voxels along a block's edge. */
export const BLOCK_SIDE = 4;
export const BLOCK_VOXELS = BLOCK_SIDE ** 3;

export interface DistancePlan {
  frame: Frame;
  root: Address;
  /** Distances are clamped at this. */
  band: number;
  /** Those over this may be 0.2 too large. */
  exactRange: number;
}

/** Tells the kernels where the voxels are, and how far to look. */
export function setGrid(wasm: Wasm, { frame, band, exactRange }: Omit<DistancePlan, 'root'>): void {
  wasm.setGrid(...pointIn(frame, [0.5, 0.5, 0.5]), ...perAxis((a) => frame.steps[a][a]), band, exactRange);
}

/** How many blocks a tile has along each axis. */
export const blocksOf = ({ dims }: Frame, { y0, y1, z0, z1 }: Tile) =>
  [dims[0], y1 - y0, z1 - z0].map((voxels) => Math.ceil(voxels / BLOCK_SIDE));

/** x y z of the lowest voxel of each of a tile's blocks, x fastest. */
export function cornersOf(frame: Frame, tile: Tile): Uint16Array {
  const corners = new Uint16Array(blocksOf(frame, tile).reduce((product, blocks) => product * blocks, 3));
  for (let z = tile.z0, at = 0; z < tile.z1; z += BLOCK_SIDE) {
    for (let y = tile.y0; y < tile.y1; y += BLOCK_SIDE) {
      for (let x = 0; x < frame.dims[0]; x += BLOCK_SIDE, at += 3)
        [corners[at], corners[at + 1], corners[at + 2]] = [x, y, z];
    }
  }
  return corners;
}

export interface MeasuredBlocks {
  /** x y z of each block's lowest voxel. */
  corners: Uint16Array;
  distances: Float32Array;
}

/** Blocks that are measured between two pauses. */
const STEP = 64;

/** Searches the tree for each block of a tile, and gives those that reach into the band. */
export const startMeasuring: StartTiles<DistancePlan, MeasuredBlocks> = async (wasm, plan, task) => {
  const { frame, root, band, exactRange } = plan;
  const measured = floatsAt(wasm, wasm.BLOCK_DISTANCES.value, BLOCK_VOXELS);
  setGrid(wasm, plan);

  function measure(x: number, y: number, z: number, distances: Float32Array, at: number): boolean {
    if (!wasm.measureBlock(root, x, y, z)) return false;
    distances.set(measured, at);
    return true;
  }

  /** The kernel's blocks have right angles. So each slice is a flat block of its own, or each row if slices are sheared too. */
  function measureSheared(x: number, y: number, z: number, distances: Float32Array, at: number): boolean {
    const [along, across] = frame.steps;
    const voxels = across[0] === 0 ? BLOCK_SIDE * BLOCK_SIDE : BLOCK_SIDE;
    for (let done = 0; done < BLOCK_VOXELS; done += voxels) {
      const row = done / BLOCK_SIDE;
      const first = pointIn(frame, [x + 0.5, y + 0.5 + (row % BLOCK_SIDE), z + 0.5 + Math.floor(row / BLOCK_SIDE)]);
      wasm.setGrid(...first, along[0], across[0] === 0 ? across[1] : 0, 0, band, exactRange);
      wasm.measureBlock(root, 0, 0, 0);
      distances.set(measured.subarray(0, voxels), at + done);
    }
    return true;
  }

  return async (tile) => {
    const corners = cornersOf(frame, tile);
    let distances = new Float32Array(STEP * BLOCK_VOXELS);
    let count = 0;
    await task.inSteps(corners.length / 3, STEP, (from, to) => {
      if ((count + STEP) * BLOCK_VOXELS > distances.length) distances = doubled(distances);
      for (let at = 3 * from; at < 3 * to; at += 3) {
        const isInBand = (frame.isSheared ? measureSheared : measure)(
          corners[at],
          corners[at + 1],
          corners[at + 2],
          distances,
          count * BLOCK_VOXELS,
        );
        if (isInBand) corners.copyWithin(3 * count++, at, at + 3);
      }
    });
    return { corners: corners.subarray(0, 3 * count), distances };
  };
};

export const distanceKernel = helperKernel(startMeasuring);
