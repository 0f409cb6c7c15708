// The triangles that distances are measured to, in a frame and in float32. That would blur the edges of a long one, or of
// one that starts far away, so those are cut into pieces.
import { doubled } from '../core/buffers.js';
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import { Polygon } from '../geometry/polygon.js';
import { normalOf } from '../geometry/triangle.js';
import type { Frame } from './frame.js';

/** Each takes up to 140 bytes on each thread, and WebAssembly has 4 GiB. */
const MOST_TRIANGLES = 12_000_000;
/** A piece's longest side. It grows by as much again with each so many cuts, which keeps a heap of slivers within the limit. */
const PIECE_SIZE = 128;
const MANY_CUTS = 1 << 18;
/** Coordinates are pressed into this range, in which the kernels' products stay finite. */
const FARTHEST = 2 ** 28;
/** Twice the area of the smallest triangle, and the width over the length of the narrowest, whose normal is more than rounding noise. */
const LEAST_AREA = 1e-15;
const LEAST_ASPECT = 1e-10;

export function checkFieldTriangles(count: number): void {
  if (count <= MOST_TRIANGLES) return;
  const limit = `${MOST_TRIANGLES / 1e6} million triangles, the limit for a distance`;
  const advice = 'simplify the mesh, close its holes or use a smaller size';
  throw new VoxelError('too-large', `the surface has over ${limit}; ${advice}`);
}

export class Pieces {
  /** x y z of each corner, for the first `count`. */
  floats: Float32Array;
  count = 0;
  /** Of those that reach the grid: their area, and the sum of their boxes' longest sides. */
  area = 0;
  length = 0;
  /** The frame's dims, its steps and its half. */
  readonly #frame: Float64Array;
  /** The polygons that wait to be cut are the first `#waiting`. The others are spare. */
  readonly #stack = [new Polygon()];
  #waiting = 0;
  #next = 0;
  #cuts = 0;
  readonly #box = new Float64Array(6);
  readonly #corners = new Uint32Array(3);

  private constructor(
    private readonly positions: Float64Array,
    private readonly indices: Uint32Array,
    { dims, steps, half }: Frame,
  ) {
    this.floats = new Float32Array(3 * indices.length + 9 * 1024);
    this.#frame = Float64Array.of(...dims, ...steps.flat(), ...half);
  }

  /** `positions` are in voxels from the grid's corner. */
  static async of(positions: Float64Array, indices: Uint32Array, frame: Frame, task: Task): Promise<Pieces> {
    const pieces = new Pieces(positions, indices, frame);
    for (; pieces.#cutSome(); await task.pause()) checkFieldTriangles(pieces.count);
    return pieces;
  }

  /** It tells whether it stopped for a pause. */
  #cutSome(): boolean {
    const stack = this.#stack;
    const box = this.#box;
    for (let work = 0; work < 1 << 14; work++) {
      if (this.#waiting === 0 && 3 * this.#next === this.indices.length) return false;
      if (this.#waiting === 0) this.#takeTriangle(stack[this.#waiting++]);
      const polygon = stack[--this.#waiting];
      polygon.findBox(box);
      let axis = 0;
      let gap = 0;
      for (let a = 0; a < 3; a++) {
        gap = Math.max(gap, box[a] - this.#frame[12 + a], -this.#frame[12 + a] - box[3 + a]);
        if (box[3 + a] - box[a] > box[3 + axis] - box[axis]) axis = a;
      }
      const side = box[3 + axis] - box[axis];
      if (side > PIECE_SIZE * (1 + this.#cuts / MANY_CUTS) + gap && side < Infinity && polygon.length > 0) {
        const below = (stack[this.#waiting + 1] ??= new Polygon());
        const above = (stack[this.#waiting + 2] ??= new Polygon());
        polygon.splitOnAxis(axis, box[axis] / 2 + box[3 + axis] / 2, below, above);
        stack[this.#waiting] = above;
        stack[(this.#waiting += 2)] = polygon;
        this.#cuts++;
      } else for (let at = 6; at < polygon.length; at += 3) this.#add(polygon.points, at, gap === 0 ? side : 0);
    }
    return true;
  }

  #takeTriangle(polygon: Polygon): void {
    const frame = this.#frame;
    const { points } = polygon;
    polygon.setToTriangle(this.positions, this.indices, this.#next++);
    for (let at = 0; at < 9; at += 3) {
      const y = points[at + 1] - frame[1] / 2;
      const z = points[at + 2] - frame[2] / 2;
      points[at] = frame[3] * (points[at] - frame[0] / 2) + frame[6] * y + frame[9] * z;
      points[at + 1] = frame[7] * y + frame[10] * z;
      points[at + 2] = frame[11] * z;
    }
  }

  /** Adds the triangle of a fan that ends at `last`, unless rounding leaves it no area. `side` is 0 if it misses the grid. */
  #add(points: Float64Array, last: number, side: number): void {
    const at = 9 * this.count;
    if (at === this.floats.length) this.floats = doubled(this.floats);
    const { floats } = this;
    let squaredEdge = 0;
    for (let a = 0; a < 3; a++) {
      floats[at + a] = press(points[a]);
      floats[at + 3 + a] = press(points[last - 3 + a]);
      floats[at + 6 + a] = press(points[last + a]);
      squaredEdge += (floats[at + 3 + a] - floats[at + a]) ** 2;
      this.#corners[a] = 3 * this.count + a;
    }
    const twiceArea = normalOf(floats, this.#corners, 0, this.#box);
    if (!(twiceArea > LEAST_AREA + LEAST_ASPECT * squaredEdge)) return;
    this.count++;
    this.area += side > 0 ? twiceArea / 2 : 0;
    this.length += side;
  }
}

const press = (value: number) => (value > FARTHEST ? FARTHEST : value < -FARTHEST ? -FARTHEST : value);
