// OpenVDB's usual tree: leaves of 8³ voxels, in lower nodes of 16³ leaves, in upper nodes of 32³ lower nodes. A part
// that has one value throughout is a tile of its parent. Within a node, x runs slowest and z fastest.
import { VoxelError } from '../../core/error.js';
import { checkBytes, MAX_BINARY_BYTES } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { isDistance } from '../../volume/field.js';
import { denseSlabs, type DenseArray, type DenseSlab } from '../volume/dense.js';
import { bytesOf, type VoxelHeader, type VoxelStream } from '../volume/writer.js';

const LEAF_SIDE = 8;
const LEAF_VOXELS = LEAF_SIDE ** 3;
export const LEAF_MASK_BYTES = LEAF_VOXELS / 8;
const LOWER_SIDE = 16 * LEAF_SIDE;
const UPPER_SIDE = 32 * LOWER_SIDE;

/** The byte before a node's values. Either way only the active values follow, and all others are the background. */
export const ONLY_BACKGROUND = 0;
/** Here a mask comes first, whose bits are clear where the value is minus the background. */
export const SIGNED_BACKGROUND = 3;

/** Leaves are cut from blocks of this size, since a buffer for each would cost more than its content. */
const BLOCK_BYTES = 1 << 22;

/** The bytes that the file holds for a leaf, which start with the mask of its active voxels. */
export type Leaf = Uint8Array;

export class InnerNode<Child> {
  readonly children = new Map<number, Child>();
  /** The value of each slot that has no child. */
  readonly tiles: Float32Array;

  constructor(
    readonly origin: Vec3,
    /** The voxels on its edge, and on that of a child. */
    readonly side: number,
    readonly childSide: number,
    background: number,
  ) {
    this.tiles = new Float32Array((side / childSide) ** 3).fill(background);
  }

  /** The slot that holds a voxel. */
  slotOf(voxel: Vec3): number {
    const slots = this.side / this.childSide;
    return voxel.reduce((slot, at, a) => slot * slots + Math.floor((at - this.origin[a]) / this.childSide), 0);
  }
}

export type LowerNode = InnerNode<Leaf>;
export type UpperNode = InnerNode<LowerNode>;

/** A file has its leaves in the order of x, and a stream comes in the order of z. So the whole tree is held. */
export class Tree {
  readonly uppers: UpperNode[] = [];
  activeVoxels = 0;
  /** The lowest and the highest corner of the box of the leaves and the active tiles. */
  readonly box = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  /** The largest magnitude of an active value. */
  largest = 0;
  readonly isLevelSet: boolean;
  /** What an empty voxel holds. In a level set, those beyond the band hold this or its negative. */
  readonly #empty: number;
  readonly #dims: Vec3;
  readonly #values = new Float32Array(LEAF_VOXELS);
  readonly #active = new Float32Array(LEAF_VOXELS);
  #block = new Uint8Array(0);
  #leafBytes = 0;

  static async of(stream: VoxelStream, task: Task): Promise<Tree> {
    const tree = new Tree(stream.header);
    const [nx, ny] = stream.header.dims;
    for await (const slab of denseSlabs(stream, LEAF_SIDE, task)) {
      await checkFloats(slab.data, stream.header, task);
      for (let y = 0; y < ny; y += LEAF_SIDE) {
        for (let x = 0; x < nx; x += LEAF_SIDE) tree.#add(slab, x, y);
        await task.pause();
      }
      if ((slab.z + LEAF_SIDE) % LOWER_SIDE === 0) tree.#mergeTiles(slab.z + LEAF_SIDE - LOWER_SIDE);
    }
    return tree;
  }

  private constructor({ dims, kind, band }: VoxelHeader) {
    this.#dims = dims;
    this.isLevelSet = isDistance(kind);
    this.#empty = this.isLevelSet ? Math.fround(band ?? Infinity) : 0;
    if (this.#empty === Infinity) checkHeld(4 * dims[0] * dims[1] * dims[2]);
  }

  isActive(value: number): boolean {
    return this.isLevelSet ? Math.abs(value) < this.#empty : value !== 0;
  }

  /** Takes the 8³ voxels of a slab from (x, y) on. */
  #add(slab: DenseSlab, x: number, y: number): void {
    const [nx, ny] = this.#dims;
    const size: Vec3 = [Math.min(LEAF_SIDE, nx - x), Math.min(LEAF_SIDE, ny - y), slab.depth];
    const value = slab.data[y * nx + x];
    const isEven = this.#isEven(slab, y * nx + x, size);
    if (isEven && value === this.#empty) return;
    const corner: Vec3 = [x, y, slab.z];
    const lower = this.#lowerAt(corner);
    if (isEven && size.every((length) => length === LEAF_SIDE)) {
      lower.tiles[lower.slotOf(corner)] = value;
      if (!this.isActive(value)) return;
      this.activeVoxels += LEAF_VOXELS;
      this.largest = Math.max(this.largest, Math.abs(value));
    } else {
      this.#gather(slab, y * nx + x, size);
      lower.children.set(lower.slotOf(corner), this.#encodeLeaf());
    }
    for (let a = 0; a < 3; a++) {
      this.box.min[a] = Math.min(this.box.min[a], corner[a]);
      this.box.max[a] = Math.max(this.box.max[a], corner[a] + size[a] - 1);
    }
  }

  /** Whether a box of a slab has one value throughout. */
  #isEven({ data }: DenseSlab, first: number, size: Vec3): boolean {
    const [nx, ny] = this.#dims;
    const value = data[first];
    for (let z = 0; z < size[2]; z++) {
      for (let y = 0; y < size[1]; y++) {
        const row = first + (z * ny + y) * nx;
        for (let i = row; i < row + size[0]; i++) if (data[i] !== value) return false;
      }
    }
    return true;
  }

  /** Copies a box of a slab to `#values`, in a leaf's order. Beyond the grid, a leaf is empty. */
  #gather({ data }: DenseSlab, first: number, size: Vec3): void {
    const [nx, ny] = this.#dims;
    const values = this.#values.fill(this.#empty);
    for (let z = 0; z < size[2]; z++) {
      for (let y = 0; y < size[1]; y++) {
        const row = first + (z * ny + y) * nx;
        for (let x = 0; x < size[0]; x++) values[(x * LEAF_SIDE + y) * LEAF_SIDE + z] = data[row + x];
      }
    }
  }

  #encodeLeaf(): Leaf {
    if (this.#block.length < 2 * this.#values.byteLength) {
      checkHeld(this.#leafBytes);
      this.#block = new Uint8Array(BLOCK_BYTES);
    }
    const leaf = this.#block;
    const signsAt = LEAF_MASK_BYTES + 1;
    leaf[LEAF_MASK_BYTES] = this.isLevelSet ? SIGNED_BACKGROUND : ONLY_BACKGROUND;
    let count = 0;
    for (let i = 0; i < LEAF_VOXELS; i++) {
      const value = this.#values[i];
      if (this.isActive(value)) {
        leaf[i >> 3] |= 1 << (i & 7);
        this.#active[count++] = value;
        if (Math.abs(value) > this.largest) this.largest = Math.abs(value);
      } else if (this.isLevelSet && !(value < 0)) leaf[signsAt + (i >> 3)] |= 1 << (i & 7);
    }
    const valuesAt = signsAt + (this.isLevelSet ? LEAF_MASK_BYTES : 0);
    leaf.set(bytesOf(this.#active.subarray(0, count)), valuesAt);
    const length = valuesAt + 4 * count;
    this.activeVoxels += count;
    this.#leafBytes += length;
    this.#block = leaf.subarray(length);
    return leaf.subarray(0, length);
  }

  /** The lower node that holds a voxel. It is made if need be, as is its upper node. */
  #lowerAt(voxel: Vec3): LowerNode {
    const originOf = (side: number) => voxel.map((at) => at - (at % side)) as Vec3;
    let upper = this.uppers.find(({ origin }) => voxel.every((at, a) => at - (at % UPPER_SIDE) === origin[a]));
    if (!upper) this.uppers.push((upper = new InnerNode(originOf(UPPER_SIDE), UPPER_SIDE, LOWER_SIDE, this.#empty)));
    const slot = upper.slotOf(voxel);
    let lower = upper.children.get(slot);
    if (!lower)
      upper.children.set(slot, (lower = new InnerNode(originOf(LOWER_SIDE), LOWER_SIDE, LEAF_SIDE, this.#empty)));
    return lower;
  }

  /** Makes a tile of each finished lower node, from slice `z` on, that has one value throughout. */
  #mergeTiles(z: number): void {
    for (const upper of this.uppers) {
      for (const [slot, { origin, children, tiles }] of upper.children) {
        if (origin[2] !== z || children.size > 0 || !tiles.every((value) => value === tiles[0])) continue;
        upper.children.delete(slot);
        upper.tiles[slot] = tiles[0];
      }
    }
  }
}

function checkHeld(bytes: number): void {
  checkBytes('the OpenVDB tree', bytes, MAX_BINARY_BYTES, 'use a narrow band, a smaller size, or the format hdf5');
}

/** Refuses labels and values that float32 would change. Distances and fractions are measures, and may be rounded. */
async function checkFloats(data: DenseArray, header: VoxelHeader, task: Task): Promise<void> {
  if (data instanceof Float32Array || (header.kind !== 'label' && header.kind !== 'values')) return;
  await task.inSteps(data.length, 1 << 20, (from, to) => {
    for (let i = from; i < to; i++) {
      if (Object.is(Math.fround(data[i]), data[i])) continue;
      throw new VoxelError(
        'bad-option',
        `vdb holds float32, which cannot keep ${data[i]}; use hdf5, nrrd or nifti, or save the numbers as float32 first`,
      );
    }
  });
}
