// Where triangles are larger than voxels, few of them come near a block of voxels. Listing those once for the block
// spares each of its voxels the way down the tree.
import type { Vec3 } from '../core/types.js';
import { ClosestPoint, type Limit } from '../geometry/closest-point.js';
import { WORD_SLICES } from '../volume/bits.js';
import type { PaintInput } from './paint-kernel.js';

/** A block is a cube of this many voxels a side. */
export const BLOCK = 4;
/** With more triangles near a block, the tree is faster. */
const MOST_LISTED = 32;
/** A beam's voxels come column by column, so the lists of this many blocks above one another are in use at a time. */
const LISTS = WORD_SLICES / BLOCK;

/** Finds the closest points to voxels' centres, as `ClosestPoint` does. */
export class NearbySearch {
  /** The last voxel's centre. */
  readonly centre: Vec3 = [0.5, 0.5, 0.5];
  /** Nodes visited and triangles listed, for the caller to pause by. */
  work = 0;

  readonly #input: PaintInput;
  readonly #inTree: ClosestPoint;
  /** It searches a tree whose one leaf is a block's list, and finds only points within a voxel's diagonal. */
  readonly #inList: ClosestPoint;
  readonly #leaf = new Uint32Array(2);
  readonly #lists = new Uint32Array(LISTS * MOST_LISTED);
  /** Each list's block, and its length, which is 0 if it is of no use. */
  readonly #blocks = new Int32Array(LISTS);
  readonly #lengths = new Int32Array(LISTS);
  /** It accepts no point, and so meets every triangle that can be in reach of a block's voxel. */
  readonly #aroundBlock: ClosestPoint;
  readonly #met: number[] = [];
  /** How many blocks are still to be passed over, after one that had far too many triangles. */
  #blocksToSkip = 0;

  constructor(input: PaintInput, tie: number) {
    const { mesh, tree, voxelSize } = input;
    const diagonal = Math.hypot(...voxelSize);
    const meet: Limit['accepts'] = (triangle) => {
      if (this.#met.at(-1) !== triangle) this.#met.push(triangle);
      return false;
    };
    this.#input = input;
    this.#inTree = new ClosestPoint(mesh, tree, tie);
    // Not a whole number of diagonals, at which a regular mesh might have a tie.
    const near: Limit = { radius: 0.987 * diagonal, accepts: () => true };
    this.#inList = new ClosestPoint(mesh, { ...tree, order: this.#lists, nodes: this.#leaf }, tie, near);
    this.#aroundBlock = new ClosestPoint(mesh, tree, tie, { radius: ((BLOCK + 1) / 2) * diagonal, accepts: meet });
  }

  /** Forgets the voxels so far, so that not even a near tie depends on them. */
  restart(): void {
    this.#inTree.triangle = this.#blocksToSkip = 0;
    this.#blocks.fill(-1);
  }

  /** Gives the search that holds the answer, until the next call. */
  find(x: number, y: number, z: number): ClosestPoint {
    const { centre } = this;
    const inList = this.#inList;
    const inTree = this.#inTree;
    const list = Math.floor(z / BLOCK) % LISTS;
    const block = Math.floor(x / BLOCK) | (Math.floor(y / BLOCK) << 11) | (Math.floor(z / WORD_SLICES) << 22);
    if (this.#blocks[list] !== block) {
      this.#blocks[list] = block;
      this.#lengths[list] = this.#blocksToSkip-- > 0 ? 0 : this.#fillList(list, x, y, z);
    }
    this.#moveTo(x + 0.5, y + 0.5, z + 0.5);
    if (this.#lengths[list] > 0) {
      this.#leaf[0] = list * MOST_LISTED;
      this.#leaf[1] = this.#lengths[list];
      inList.triangle = inTree.triangle;
      this.work += inList.find(centre[0], centre[1], centre[2]);
      inTree.triangle = inList.triangle;
      if (inList.found) return inList;
    }
    this.work += inTree.find(centre[0], centre[1], centre[2]);
    return inTree;
  }

  /** Lists the triangles near the block of a voxel, and returns the list's length. */
  #fillList(list: number, x: number, y: number, z: number): number {
    const { centre } = this;
    const met = this.#met;
    met.length = 0;
    this.#moveTo((x & -BLOCK) + BLOCK / 2, (y & -BLOCK) + BLOCK / 2, (z & -BLOCK) + BLOCK / 2);
    this.work += this.#aroundBlock.find(centre[0], centre[1], centre[2]);
    this.#blocksToSkip = Math.floor(met.length / MOST_LISTED) - 2;
    if (met.length > MOST_LISTED) return 0;
    this.#lists.set(met, list * MOST_LISTED);
    return met.length;
  }

  #moveTo(x: number, y: number, z: number): void {
    const { origin, voxelSize } = this.#input;
    this.centre[0] = origin[0] + x * voxelSize[0];
    this.centre[1] = origin[1] + y * voxelSize[1];
    this.centre[2] = origin[2] + z * voxelSize[2];
  }
}
