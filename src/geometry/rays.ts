// Single rays against a tree of triangles, for the few places that bundles of lines do not reach.
import type { Triangles } from '../core/types.js';
import type { Tree } from './bvh.js';

export class RayCaster {
  /** The triangle that the last ray met. */
  hit = 0;
  readonly #positions: Float64Array;
  readonly #indices: Uint32Array;
  readonly #tree: Tree;
  readonly #stack: number[] = [];

  constructor({ positions, indices }: Triangles & { positions: Float64Array }, tree: Tree) {
    this.#positions = positions;
    this.#indices = indices;
    this.#tree = tree;
  }

  /**
   * How far a ray goes until it passes from a triangle's back to its front, up to `limit`. `ray` is a point and then a
   * direction. If it is less, that triangle is the `hit`.
   */
  firstExit(ray: Float64Array, limit: number): number {
    const { nodes, boxes, order } = this.#tree;
    for (let node = order.length > 0 ? 0 : undefined; node !== undefined; node = this.#stack.pop()) {
      if (!meetsBox(boxes, node * 6, ray, limit)) continue;
      const first = nodes[node * 2];
      const count = nodes[node * 2 + 1];
      if (count === 0) this.#stack.push(first, first + 1);
      for (let i = first; i < first + count; i++) {
        const distance = this.#distanceToExit(ray, order[i]);
        if (distance >= limit) continue;
        limit = distance;
        this.hit = order[i];
      }
    }
    return limit;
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
