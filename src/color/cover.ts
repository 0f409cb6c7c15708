// Game models are built in layers: hair under a helmet, a shirt under a vest, a wall under a sign. A voxel's centre may
// lie nearest to a layer that nobody sees.
import type { Vec3 } from '../core/types.js';
import { cross, dot } from '../core/vector.js';
import type { PaintInput } from './paint-kernel.js';

/** In voxels from the centre. A layer that is a whole voxel away has a voxel of its own. */
const REACH = 0.95;
/** In voxels. A triangle nearer than this is the same layer. */
const SAME_LAYER = 1e-4;

/** Goes out from a point along its triangle's normal, to the last layer within reach that faces the same way. */
export class Cover {
  /** The last answer: a triangle, and the point's weights for its second and third corner. */
  triangle = 0;
  u = 0;
  v = 0;

  readonly #input: PaintInput;
  readonly #isOpaque?: (triangle: number, u: number, v: number) => boolean;
  /** The ray. Its direction is one voxel long. */
  readonly #start: Vec3 = [0, 0, 0];
  #direction: Vec3 = [0, 0, 0];
  /** The first corner of the triangle that was read last, and its edges from there. */
  readonly #corner: Vec3 = [0, 0, 0];
  readonly #edges: Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  readonly #stack: number[] = [];

  constructor(input: PaintInput, isOpaque?: (triangle: number, u: number, v: number) => boolean) {
    this.#input = input;
    this.#isOpaque = isOpaque;
  }

  /** Where nothing covers the point, that is the answer. Returns how many nodes it visited. */
  find(triangle: number, u: number, v: number, centre: Vec3): number {
    const { tree, voxelSize } = this.#input;
    const [start, [first, second]] = [this.#start, this.#edges];
    [this.triangle, this.u, this.v] = [triangle, u, v];
    this.#read(triangle);
    const normal = (this.#direction = cross(first, second));
    const length = Math.sqrt(
      (normal[0] / voxelSize[0]) ** 2 + (normal[1] / voxelSize[1]) ** 2 + (normal[2] / voxelSize[2]) ** 2,
    );
    if (length === 0) return 0;
    for (let a = 0; a < 3; a++) {
      start[a] = this.#corner[a] + u * first[a] + v * second[a];
      normal[a] /= length;
    }
    const far = REACH + (dot(centre, normal) - dot(start, normal)) / dot(normal, normal);

    const stack = this.#stack;
    let [near, visits] = [SAME_LAYER, 0];
    for (let node: number | undefined = 0; node !== undefined; node = stack.pop(), visits++) {
      if (!this.#meetsBox(node, near, far)) continue;
      const from = tree.nodes[2 * node];
      const count = tree.nodes[2 * node + 1];
      if (count === 0) stack.push(from, from + 1);
      for (let i = from; i < from + count; i++) near = this.#tryTriangle(tree.order[i], near, far);
    }
    return visits;
  }

  #read(triangle: number): void {
    const { positions, indices } = this.#input.mesh;
    for (let a = 0; a < 3; a++) {
      this.#corner[a] = positions[3 * indices[3 * triangle] + a];
      for (let i = 0; i < 2; i++)
        this.#edges[i][a] = positions[3 * indices[3 * triangle + 1 + i] + a] - this.#corner[a];
    }
  }

  #meetsBox(node: number, near: number, far: number): boolean {
    const { boxes } = this.#input.tree;
    for (let a = 0; a < 3; a++) {
      // A ray within a side of the box gives NaN, which cuts nothing off.
      const step = this.#direction[a] + 0;
      const enters = (boxes[6 * node + a + (step < 0 ? 3 : 0)] - this.#start[a]) / step;
      const leaves = (boxes[6 * node + a + (step < 0 ? 0 : 3)] - this.#start[a]) / step;
      if (enters > near) near = enters;
      if (leaves < far) far = leaves;
    }
    return near <= far;
  }

  /** By Möller and Trumbore's test. Returns the distance of the answer so far. */
  #tryTriangle(triangle: number, near: number, far: number): number {
    this.#read(triangle);
    const [first, second] = this.#edges;
    const across = cross(this.#direction, second);
    const determinant = dot(first, across);
    // It is negative where the ray leaves through the triangle's front.
    if (!(determinant < 0)) return near;
    const offset = this.#corner;
    for (let a = 0; a < 3; a++) offset[a] = this.#start[a] - offset[a];
    const turned = cross(offset, first);
    const u = dot(offset, across) / determinant;
    const v = dot(this.#direction, turned) / determinant;
    const distance = dot(second, turned) / determinant;
    const isHit = u >= 0 && v >= 0 && u + v <= 1 && distance > near && distance <= far;
    if (!isHit || this.#isOpaque?.(triangle, u, v) === false) return near;
    [this.triangle, this.u, this.v] = [triangle, u, v];
    return distance;
  }
}
