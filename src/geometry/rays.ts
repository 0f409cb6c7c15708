// Single rays and boxes against a tree of triangles, for the few places that bundles of lines do not reach.
import { doubled } from '../core/buffers.js';
import type { Triangles } from '../core/types.js';
import type { Tree } from './bvh.js';

export class TreeSearch {
  /** The first `count` are the triangles that the last search found. */
  found = new Uint32Array(64);
  count = 0;
  /** The box to search: its lowest corner, and then its highest. */
  readonly box = new Float64Array(6);
  readonly #positions: Float64Array;
  readonly #indices: Uint32Array;
  readonly #tree: Tree;
  #stack = new Uint32Array(64);

  constructor({ positions, indices }: Triangles & { positions: Float64Array }, tree: Tree) {
    this.#positions = positions;
    this.#indices = indices;
    this.#tree = tree;
  }

  /**
   * Lists the triangles of the leaves that meet `box`, and come within `reach` of a plane. That is a unit
   * normal, and its product with a point of the plane.
   */
  findInBox(plane: Float64Array, reach: number): void {
    const { nodes, boxes, order } = this.#tree;
    const { box } = this;
    this.count = this.#stack[0] = 0;
    for (let waiting = +(order.length > 0); waiting > 0;) {
      const node = this.#stack[--waiting];
      const at = node * 6;
      if (boxes[at] > box[3] || boxes[at + 1] > box[4] || boxes[at + 2] > box[5]) continue;
      if (boxes[at + 3] < box[0] || boxes[at + 4] < box[1] || boxes[at + 5] < box[2]) continue;
      if (twiceGap(boxes, at, plane) > 2 * reach) continue;
      const first = nodes[node * 2];
      const count = nodes[node * 2 + 1];
      if (count === 0) waiting = this.#push(first, waiting);
      while (this.count + count > this.found.length) this.found = doubled(this.found);
      for (let i = first; i < first + count; i++) this.found[this.count++] = order[i];
    }
  }

  /**
   * How far a ray goes until it passes from a triangle's back to its front, up to `limit`. `ray` is a point and then a
   * direction. If it is less, that triangle is the first of `found`.
   */
  firstExit(ray: Float64Array, limit: number): number {
    const { nodes, boxes, order } = this.#tree;
    this.#stack[0] = 0;
    for (let waiting = +(order.length > 0); waiting > 0;) {
      const node = this.#stack[--waiting];
      if (!meetsBox(boxes, node * 6, ray, limit)) continue;
      const first = nodes[node * 2];
      const count = nodes[node * 2 + 1];
      if (count === 0) waiting = this.#push(first, waiting);
      for (let i = first; i < first + count; i++) {
        const distance = this.#distanceToExit(ray, order[i]);
        if (distance >= limit) continue;
        limit = distance;
        this.found[0] = order[i];
      }
    }
    return limit;
  }

  /** Puts a node and its sibling on the stack, and tells how many then wait. */
  #push(first: number, waiting: number): number {
    if (waiting + 2 > this.#stack.length) this.#stack = doubled(this.#stack);
    this.#stack[waiting] = first;
    this.#stack[waiting + 1] = first + 1;
    return waiting + 2;
  }

  /** The same for one triangle, or else Infinity, by Möller and Trumbore's method. */
  #distanceToExit(ray: Float64Array, triangle: number): number {
    const positions = this.#positions;
    const indices = this.#indices;
    const a = indices[triangle * 3] * 3;
    const b = indices[triangle * 3 + 1] * 3;
    const c = indices[triangle * 3 + 2] * 3;
    let determinant = 0;
    let alongB = 0;
    let alongC = 0;
    let distance = 0;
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

/** Whether a ray passes through the box at `at` before `limit`. The box is widened, since it may be flat. */
function meetsBox(boxes: Float64Array, at: number, ray: Float64Array, limit: number): boolean {
  let enters = 0;
  for (let a = 0; a < 3 && enters <= limit; a++) {
    const inverse = 1 / (ray[3 + a] || 1e-30);
    const one = (boxes[at + a] - 1e-7 - ray[a]) * inverse;
    const other = (boxes[at + 3 + a] + 1e-7 - ray[a]) * inverse;
    enters = Math.max(enters, Math.min(one, other));
    limit = Math.min(limit, Math.max(one, other));
  }
  return enters <= limit;
}
