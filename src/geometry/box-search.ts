// Finds the triangles of a tree that may come near a flat shape.
import { doubled } from '../core/buffers.js';
import type { Tree } from './bvh.js';

export class BoxSearch {
  /** The first `count` are the triangles that the last search found. */
  found = new Uint32Array(64);
  count = 0;
  /** The box to search: its lowest corner, and then its highest. */
  readonly box = new Float64Array(6);
  readonly #stack: number[] = [];

  constructor(private readonly tree: Tree) {}

  /**
   * Lists the triangles of the leaves that meet `box`, and come within `reach` of a plane. That is a unit
   * normal, and its product with a point of the plane.
   */
  findInBox(plane: Float64Array, reach: number): void {
    const { nodes, boxes, order } = this.tree;
    const { box } = this;
    this.count = 0;
    for (let node = order.length > 0 ? 0 : undefined; node !== undefined; node = this.#stack.pop()) {
      const at = node * 6;
      if (boxes[at] > box[3] || boxes[at + 1] > box[4] || boxes[at + 2] > box[5]) continue;
      if (boxes[at + 3] < box[0] || boxes[at + 4] < box[1] || boxes[at + 5] < box[2]) continue;
      if (twiceGap(boxes, at, plane) > 2 * reach) continue;
      const first = nodes[node * 2];
      const count = nodes[node * 2 + 1];
      if (count === 0) this.#stack.push(first, first + 1);
      while (this.count + count > this.found.length) this.found = doubled(this.found);
      for (let i = first; i < first + count; i++) this.found[this.count++] = order[i];
    }
  }
}

/** Between the box at `at` and a plane. It is negative if they meet. */
function twiceGap(boxes: Float64Array, at: number, plane: Float64Array): number {
  let height = -2 * plane[3];
  let thickness = 0;
  for (let a = 0; a < 3; a++) {
    height += plane[a] * (boxes[at + 3 + a] + boxes[at + a]);
    thickness += Math.abs(plane[a]) * (boxes[at + 3 + a] - boxes[at + a]);
  }
  return Math.abs(height) - thickness;
}
