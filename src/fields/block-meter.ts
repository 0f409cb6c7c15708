// Unsigned distances in a frame, measured for a small cube of voxels at a time.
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

/** Only the newest meter of a WebAssembly instance may be used. */
class BlockMeter {
  readonly #wasm: Wasm;
  readonly #plan: DistancePlan;
  /** Blocks along x. */
  readonly #across: number;
  readonly #marks: Uint8Array;
  readonly #distances: Float32Array;

  constructor(wasm: Wasm, plan: DistancePlan) {
    const { frame } = plan;
    setGrid(wasm, plan);
    this.#wasm = wasm;
    this.#plan = plan;
    this.#across = Math.ceil(frame.dims[0] / BLOCK_SIDE);
    const blocks = this.#across * Math.ceil(frame.dims[1] / BLOCK_SIDE);
    const marks = wasm.allocate(blocks) >>> 0;
    this.#marks = new Uint8Array(wasm.memory.buffer, marks, blocks);
    this.#distances = floatsAt(wasm, wasm.BLOCK_DISTANCES.value, BLOCK_VOXELS);
  }

  /** The lowest voxel of each of a tile's blocks that may reach into the band, as x y z. */
  blocksInBand({ y0, y1, z0, z1 }: Tile): Uint16Array {
    const across = this.#across;
    const down = Math.ceil((y1 - y0) / BLOCK_SIDE);
    const marks = this.#marks.subarray(0, across * down);
    const corners: number[] = [];
    for (let z = z0; z < z1; z += BLOCK_SIDE) {
      const { frame, root } = this.#plan;
      marks.fill(+frame.isSheared);
      if (root && !frame.isSheared) this.#wasm.markBlocks(root, y0, z, across, down, marks.byteOffset);
      for (let block = marks.indexOf(1); block >= 0; block = marks.indexOf(1, block + 1)) {
        corners.push((block % across) * BLOCK_SIDE, y0 + Math.floor(block / across) * BLOCK_SIDE, z);
      }
    }
    return Uint16Array.from(corners);
  }

  /** The distances of the block whose lowest voxel is this one, x fastest. They hold until the next call. */
  measure(x: number, y: number, z: number): Float32Array {
    if (this.#plan.frame.isSheared) return this.#measureSheared(x, y, z);
    this.#wasm.measureBlock(this.#plan.root, x, y, z);
    return this.#distances;
  }

  /**
   * The kernel's blocks have right angles. So each slice is measured as a flat block of its own, or each row if the
   * slices are sheared too.
   */
  #measureSheared(x: number, y: number, z: number): Float32Array {
    const { frame, root, band, exactRange } = this.#plan;
    const [along, across] = frame.steps;
    const voxels = across[0] === 0 ? BLOCK_SIDE * BLOCK_SIDE : BLOCK_SIDE;
    const block = new Float32Array(BLOCK_VOXELS);
    for (let at = 0; at < BLOCK_VOXELS; at += voxels) {
      const row = at / BLOCK_SIDE;
      const first = pointIn(frame, [x + 0.5, y + 0.5 + (row % BLOCK_SIDE), z + 0.5 + Math.floor(row / BLOCK_SIDE)]);
      this.#wasm.setGrid(...first, along[0], across[0] === 0 ? across[1] : 0, 0, band, exactRange);
      this.#wasm.measureBlock(root, 0, 0, 0);
      block.set(this.#distances.subarray(0, voxels), at);
    }
    return block;
  }
}

export interface MeasuredBlocks {
  /** x y z of each block's lowest voxel. */
  corners: Uint16Array;
  distances: Float32Array;
}

/** Blocks that are measured between two pauses. */
const STEP = 32;

export const startMeasuring: StartTiles<DistancePlan, MeasuredBlocks> = async (wasm, plan, task) => {
  const meter = new BlockMeter(wasm, plan);
  return async (tile) => {
    const corners = meter.blocksInBand(tile);
    const distances = new Float32Array((corners.length / 3) * BLOCK_VOXELS);
    await task.inSteps(corners.length / 3, STEP, (from, to) => {
      for (let i = from; i < to; i++) {
        distances.set(meter.measure(corners[i * 3], corners[i * 3 + 1], corners[i * 3 + 2]), i * BLOCK_VOXELS);
      }
    });
    return { corners, distances };
  };
};

export const distanceKernel = helperKernel(startMeasuring);
