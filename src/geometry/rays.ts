// Single rays and boxes against a tree of triangles, for the few places that bundles of lines do not reach.
import type { Triangles } from '../core/types.js';
import type { Tree } from './bvh.js';

export class TreeSearch {
  /** The triangles that the last search found. */
  readonly found: number[] = [];
  /** The box to search: its lowest corner, and then its highest. */
  readonly box = new Float64Array(6);
  readonly #mesh: Triangles;
  readonly #tree: Tree;
  readonly #stack: number[] = [];

  constructor(mesh: Triangles, tree: Tree) {
    this.#mesh = mesh;
    this.#tree = tree;
  }

  /** Lists the triangles of the leaves that meet `box`. */
  findInBox(): number[] {
    const { nodes, boxes, order } = this.#tree;
    const { found, box } = this;
    const stack = this.#stack;
    found.length = 0;
    if (order.length > 0) stack.push(0);
    while (stack.length > 0) {
      const node = stack.pop() as number;
      const at = node * 6;
      if (boxes[at] > box[3] || boxes[at + 1] > box[4] || boxes[at + 2] > box[5]) continue;
      if (boxes[at + 3] < box[0] || boxes[at + 4] < box[1] || boxes[at + 5] < box[2]) continue;
      const first = nodes[node * 2];
      const count = nodes[node * 2 + 1];
      if (count === 0) stack.push(first, first + 1);
      for (let i = first; i < first + count; i++) found.push(order[i]);
    }
    return found;
  }

  /**
   * How far a ray goes until it passes from a triangle's back to its front, or else Infinity. `ray` is a point and then
   * a direction. The method is Möller and Trumbore's.
   */
  distanceToExit(ray: Float64Array, triangle: number): number {
    const { positions, indices } = this.#mesh;
    const a = indices[triangle * 3] * 3;
    const b = indices[triangle * 3 + 1] * 3;
    const c = indices[triangle * 3 + 2] * 3;
    let [determinant, alongB, alongC, distance] = [0, 0, 0, 0];
    for (let i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
      const toB = positions[b + i] - positions[a + i];
      const p = ray[3 + j] * (positions[c + k] - positions[a + k]) - ray[3 + k] * (positions[c + j] - positions[a + j]);
      const q =
        (ray[j] - positions[a + j]) * (positions[b + k] - positions[a + k]) -
        (ray[k] - positions[a + k]) * (positions[b + j] - positions[a + j]);
      determinant -= toB * p;
      alongB -= (ray[i] - positions[a + i]) * p;
      alongC -= ray[3 + i] * q;
      distance -= (positions[c + i] - positions[a + i]) * q;
    }
    // A ray from the middle of a face often meets the opposite face's diagonal.
    const slack = 1e-9 * determinant;
    const isHit = determinant > 0 && alongB >= -slack && alongC >= -slack && alongB + alongC <= determinant + slack;
    return isHit && distance >= 0 ? distance / determinant : Infinity;
  }
}
