import type { Triangles, Vec3 } from '../core/types.js';
import type { Tree } from './bvh.js';
import { ORIENTED_BOX } from './oriented-boxes.js';
import { nearestWeights, squaredDistanceToTriangle } from './point-triangle.js';

/** Narrows a search to points within `radius` that pass a test. Each triangle offers only its own closest point. */
export interface Limit {
  radius: number;
  /** `offset` leads from the given point to this one. */
  accepts(triangle: number, u: number, v: number, offset: Vec3): boolean;
}

/** Finds the point of a mesh that is closest to a given one. Ties go to the lowest triangle index. */
export class ClosestPoint {
  /** The last answer: a triangle, and the point's weights for its second and third corner. */
  triangle = 0;
  u = 0;
  v = 0;

  readonly #mesh: Triangles;
  readonly #tree: Tree;
  readonly #tie: number;
  readonly #limit?: Limit;
  /** The nodes still to visit, and their squared distances. */
  readonly #stack: number[] = [];
  readonly #gaps: number[] = [];
  #distance = Infinity;
  /** The squared distance past which nothing can win or tie. */
  #reach = Infinity;

  /** Distances within `tie` of each other count as equal, since two triangles round their shared edge differently. */
  constructor(mesh: Triangles, tree: Tree, tie: number, limit?: Limit) {
    this.#mesh = mesh;
    this.#tree = tree;
    this.#tie = tie;
    this.#limit = limit;
  }

  /** Whether the last search found a point, as one without a limit always does. */
  get found(): boolean {
    return this.#distance < Infinity;
  }

  /** Returns how many nodes it visited. */
  find(x: number, y: number, z: number): number {
    const { order, nodes } = this.#tree;
    const stack = this.#stack;
    const gaps = this.#gaps;
    this.#distance = Infinity;
    this.#reach = this.#limit ? this.#limit.radius ** 2 : Infinity;
    // The last answer is mostly near, and rules out most of the tree at once.
    const guess = this.triangle;
    this.#tryTriangle(guess, x, y, z);
    for (let node = 0, size = 0, visits = 1; ; visits++) {
      const first = nodes[node * 2];
      const count = nodes[node * 2 + 1];
      if (count === 0) {
        const left = this.#squaredGap(first, x, y, z);
        const right = this.#squaredGap(first + 1, x, y, z);
        const nearer = right < left ? 1 : 0;
        const far = nearer ? left : right;
        if (far <= this.#reach) {
          stack[size] = first + 1 - nearer;
          gaps[size++] = far;
        }
        node = first + nearer;
        if ((nearer ? right : left) <= this.#reach) continue;
      }
      for (let i = first; i < first + count; i++) if (order[i] !== guess) this.#tryTriangle(order[i], x, y, z);
      while (size > 0 && gaps[size - 1] > this.#reach) size--;
      if (size === 0) return visits;
      node = stack[--size];
    }
  }

  /** No point of the node's triangles is nearer than the root of this. */
  #squaredGap(node: number, x: number, y: number, z: number): number {
    const { boxes, oriented } = this.#tree;
    const upright = squaredGap(boxes, node * 6, x, y, z);
    if (!oriented || upright > this.#reach || oriented.places[node] < 0) return upright;
    return Math.max(upright, squaredGapToOriented(oriented.boxes, oriented.places[node], x, y, z));
  }

  #tryTriangle(triangle: number, x: number, y: number, z: number): void {
    const { positions, indices } = this.#mesh;
    const a = indices[triangle * 3] * 3;
    const b = indices[triangle * 3 + 1] * 3;
    const c = indices[triangle * 3 + 2] * 3;
    // The point p and the edges e and f, all from the first corner.
    const px = x - positions[a];
    const py = y - positions[a + 1];
    const pz = z - positions[a + 2];
    const ex = positions[b] - positions[a];
    const ey = positions[b + 1] - positions[a + 1];
    const ez = positions[b + 2] - positions[a + 2];
    const fx = positions[c] - positions[a];
    const fy = positions[c + 1] - positions[a + 1];
    const fz = positions[c + 2] - positions[a + 2];
    const squared = squaredDistanceToTriangle(px, py, pz, ex, ey, ez, fx, fy, fz);
    if (!(squared <= this.#reach)) return;
    const { u, v } = nearestWeights;
    if (
      this.#limit?.accepts(triangle, u, v, [ex * u + fx * v - px, ey * u + fy * v - py, ez * u + fz * v - pz]) === false
    )
      return;
    this.#offer(triangle, u, v, Math.sqrt(squared));
  }

  #offer(triangle: number, u: number, v: number, distance: number): void {
    if (triangle >= this.triangle && distance >= this.#distance - this.#tie) return;
    this.triangle = triangle;
    this.u = u;
    this.v = v;
    this.#distance = Math.min(distance, this.#distance);
    this.#reach = (this.#distance + this.#tie) ** 2;
  }
}

function squaredLength(x: number, y: number, z: number): number {
  return x * x + y * y + z * z;
}

function squaredGap(boxes: Float64Array, at: number, x: number, y: number, z: number): number {
  return squaredLength(
    gap(boxes[at] - x, x - boxes[at + 3]),
    gap(boxes[at + 1] - y, y - boxes[at + 4]),
    gap(boxes[at + 2] - z, z - boxes[at + 5]),
  );
}

function squaredGapToOriented(boxes: Float64Array, start: number, x: number, y: number, z: number): number {
  let sum = 0;
  for (let at = start; at < start + ORIENTED_BOX; at += ORIENTED_BOX / 3) {
    const along = boxes[at] * x + boxes[at + 1] * y + boxes[at + 2] * z;
    const beyond = gap(boxes[at + 3] - along, along - boxes[at + 4]);
    sum += beyond * beyond;
  }
  return sum;
}

/** The one that is above 0, if any, without a branch, which no processor could predict. */
function gap(below: number, above: number): number {
  return (below + Math.abs(below) + (above + Math.abs(above))) / 2;
}
