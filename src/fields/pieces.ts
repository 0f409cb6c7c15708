// Large triangles are cut into pieces before they are measured. The box of a long slanted one would hold mostly air, and
// float32 would blur one that starts far away.
import type { Task } from '../core/task.js';
import { Polygon } from '../geometry/polygon.js';
import { normalOf } from '../geometry/triangle.js';
import type { Frame } from './frame.js';
import { TriangleList } from './tree.js';

/** A piece's longest side, where the budget allows. */
export const PIECE_SIZE = 8;
/** A large surface gets larger pieces, so that cutting adds about this many at most. */
const MOST_PIECES = 300_000;

const STEP = 1 << 14;

/** Triangles in a frame, and roughly what they have within the grid. */
export class FrameMesh {
  readonly count: number;
  area = 0;
  /** The sum of the triangles' longest sides, and the same for those that are larger than a piece. */
  length = 0;
  #largeLength = 0;
  readonly #half: Float64Array;
  /** The polygons that wait to be cut are the first `#waiting`. The others are spare. */
  readonly #stack = [new Polygon()];
  #waiting = 0;
  #next = 0;
  readonly #box = new Float64Array(6);

  private constructor(
    private readonly positions: Float64Array,
    private readonly indices: Uint32Array,
    { half }: Frame,
  ) {
    this.count = indices.length / 3;
    this.#half = Float64Array.from(half);
  }

  static async of(positions: Float64Array, indices: Uint32Array, frame: Frame, task: Task): Promise<FrameMesh> {
    const mesh = new FrameMesh(positions, indices, frame);
    await task.inSteps(mesh.count, STEP, (from, to) => mesh.#measure(from, to));
    return mesh;
  }

  /** The triangles, with no side of a box longer than `size`, as far as the budget allows. Away from the grid they may be. */
  async cutIntoPieces(size: number, task: Task): Promise<TriangleList> {
    const least = Math.max(Math.sqrt(this.area / MOST_PIECES), this.#largeLength / MOST_PIECES);
    const pieces = new TriangleList(this.count);
    while (this.#cutSome(Math.max(size, least), pieces)) await task.pause();
    return pieces;
  }

  #measure(from: number, to: number): void {
    const { positions, indices } = this;
    const box = this.#box;
    for (let triangle = from; triangle < to; triangle++) {
      let side = 0;
      for (let axis = 0; axis < 3 && side >= 0; axis++) {
        const a = positions[indices[3 * triangle] * 3 + axis];
        const b = positions[indices[3 * triangle + 1] * 3 + axis];
        const c = positions[indices[3 * triangle + 2] * 3 + axis];
        const within = Math.min(this.#half[axis], Math.max(a, b, c)) - Math.max(-this.#half[axis], Math.min(a, b, c));
        side = within >= 0 ? Math.max(side, within) : -1;
      }
      if (side < 0) continue;
      const whole = normalOf(positions, indices, triangle, box) / 2;
      this.area += whole < side * side ? whole : side * side;
      this.length += side;
      if (side > PIECE_SIZE) this.#largeLength += side;
    }
  }

  /** It tells whether it stopped for a pause. */
  #cutSome(size: number, pieces: TriangleList): boolean {
    const stack = this.#stack;
    for (let work = 0; work < STEP; work++) {
      if (this.#waiting === 0 && this.#next === this.count) return false;
      if (this.#waiting === 0) stack[this.#waiting++].setToTriangle(this.positions, this.indices, this.#next++);
      const polygon = stack[--this.#waiting];
      const axis = this.#axisToCut(polygon, size);
      if (axis < 0) {
        for (let corner = 6; corner < polygon.length; corner += 3) pieces.add(polygon.points, corner - 3, corner);
        continue;
      }
      const below = (stack[this.#waiting + 1] ??= new Polygon());
      const above = (stack[this.#waiting + 2] ??= new Polygon());
      polygon.splitOnAxis(axis, this.#box[axis] / 2 + this.#box[3 + axis] / 2, below, above);
      stack[this.#waiting] = above;
      stack[(this.#waiting += 2)] = polygon;
    }
    return true;
  }

  /** The axis of the polygon's longest side, or −1 if it is short enough. It finds the polygon's box. */
  #axisToCut(polygon: Polygon, size: number): number {
    const box = this.#box;
    polygon.findBox(box);
    let axis = -1;
    let longest = 0;
    let gap = 0;
    for (let a = 0; a < 3; a++) {
      gap = Math.max(gap, box[a] - this.#half[a], -this.#half[a] - box[3 + a]);
      if (!(box[3 + a] - box[a] > longest)) continue;
      longest = box[3 + a] - box[a];
      axis = a;
    }
    return polygon.length > 0 && longest > size + gap && longest < Infinity ? axis : -1;
  }
}
