// Triangles in a frame, and the tree of boxes that the kernels search them by.
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import { normalOf } from '../geometry/triangle.js';
import { floatsAt, type Address, type Wasm } from './wasm.js';

/** x y z of three corners. */
export const TRIANGLE_FLOATS = 9;

/** With its tree a triangle takes about 130 bytes on each thread, and WebAssembly has 4 GiB. */
export const MAX_FIELD_TRIANGLES = 12_000_000;

/** Coordinates are pressed into this range, in which the kernels' products stay finite. */
const FARTHEST = 2 ** 28;

/** Twice the area of the smallest triangle, and the width over the length of the narrowest, whose normal is more than rounding noise. */
const LEAST_AREA = 1e-15;
const LEAST_ASPECT = 1e-10;

export function checkFieldTriangles(count: number): void {
  if (count <= MAX_FIELD_TRIANGLES) return;
  const limit = `${MAX_FIELD_TRIANGLES / 1e6} million triangles, the limit for a distance`;
  throw new VoxelError(
    'too-large',
    `the surface has over ${limit}; simplify the mesh, close its holes or use a smaller size`,
  );
}

/** A growing list of triangles in float32. */
export class TriangleList {
  floats: Float32Array;
  count = 0;

  constructor(capacity = 64) {
    this.floats = new Float32Array(Math.max(1, capacity) * TRIANGLE_FLOATS);
  }

  /** Adds the triangle whose corners start at 0, `b` and `c` in `points`, unless rounding leaves it no area. */
  add(points: Float64Array, b: number, c: number): void {
    const at = this.count * TRIANGLE_FLOATS;
    if (at === this.floats.length) this.#grow();
    const { floats } = this;
    let squaredEdge = 0;
    for (let axis = 0; axis < 3; axis++) {
      floats[at + axis] = press(points[axis]);
      floats[at + 3 + axis] = press(points[b + axis]);
      floats[at + 6 + axis] = press(points[c + axis]);
      squaredEdge += (floats[at + 3 + axis] - floats[at + axis]) ** 2;
    }
    for (let corner = 0; corner < 3; corner++) corners[corner] = 3 * this.count + corner;
    if (normalOf(floats, corners, 0, normal) > LEAST_AREA + LEAST_ASPECT * squaredEdge) this.count++;
  }

  #grow(): void {
    checkFieldTriangles(this.count);
    const floats = new Float32Array(Math.ceil(this.count * 1.5 + 1) * TRIANGLE_FLOATS);
    floats.set(this.floats);
    this.floats = floats;
  }
}

const [corners, normal] = [new Uint32Array(3), new Float64Array(3)];

const press = (value: number) => (value > FARTHEST ? FARTHEST : value < -FARTHEST ? -FARTHEST : value);

/** A tree in the kernels' memory. One without triangles has the root 0. */
export interface TriangleTree {
  root: Address;
  triangles: Address;
  count: number;
}

const NO_TRIANGLES: TriangleTree = { root: 0, triangles: 0, count: 0 };

const STEP = 1 << 17;

/** Copies triangles into the kernels' memory. */
export async function storeTriangles(wasm: Wasm, { floats, count }: TriangleList, task: Task): Promise<Address> {
  checkFieldTriangles(count);
  const triangles = wasm.allocate(count * TRIANGLE_FLOATS * floats.BYTES_PER_ELEMENT) >>> 0;
  const copy = floatsAt(wasm, triangles, count * TRIANGLE_FLOATS);
  await task.inSteps(copy.length, STEP * TRIANGLE_FLOATS, (from, to) => copy.set(floats.subarray(from, to), from));
  return triangles;
}

export async function buildTree(wasm: Wasm, list: TriangleList, task: Task): Promise<TriangleTree> {
  const { count } = list;
  if (count === 0) return NO_TRIANGLES;
  const triangles = await storeTriangles(wasm, list, task);
  const root = wasm.newTree(count);
  await task.inSteps(count, STEP, (from, to) => wasm.boxTriangles(triangles, from, to));
  while (wasm.splitNodes(STEP)) await task.pause();
  while (wasm.fitNodes(STEP / 4)) await task.pause();
  return { root, triangles, count };
}
