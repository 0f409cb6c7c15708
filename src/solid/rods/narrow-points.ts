import type { Task } from '../../core/task.js';
import { normalOf } from '../../geometry/triangle.js';
import type { VoxelWindow } from '../../grid/window.js';
import { ROUNDING, type Faces } from '../faces.js';

/** Between two points on a triangle, in voxels, at most. */
const SPACING = 1.5;
/** Where a triangle is wider than this, grid lines meet it closely enough. */
const NARROW = 2;
/** Between two points on a thick body that are this many apart, the others are skipped. Long facets have hundreds. */
const STRIDE = 16;

/** It tells whether the point lies on the open surface of a thick body. It may be called twice for one. */
type VisitPoint = (triangle: number, x: number, y: number, z: number) => boolean;

/** Points on the spokes from a triangle's corners to its middle, as far as it is narrow there. */
export class NarrowPoints {
  /** Of the triangle in hand. */
  readonly normal = new Float64Array(3);
  /** Along the spoke in hand, of length 1. */
  readonly along = new Float64Array(3);
  readonly #faces: Faces;
  readonly #window: VoxelWindow;
  /** The three corners, and then the middle. */
  readonly #corners = new Float64Array(12);
  readonly #segment = new Float64Array(6);
  /** The spoke of the point in hand, or −1 for a small triangle, whose middle stands for all three. */
  #spoke = -1;
  /** The shares of that spoke at which its neighbours lie. */
  readonly #shares = new Float64Array(2);

  constructor(faces: Faces, window: VoxelWindow) {
    this.#faces = faces;
    this.#window = window;
  }

  async visit(count: number, triangleAt: (i: number) => number, task: Task, visit: VisitPoint): Promise<void> {
    for (let i = 0; i < count; await task.pause()) {
      for (let work = 0; i < count && work < 1 << 12; i++) work += this.#visitTriangle(triangleAt(i), visit);
    }
  }

  /** Sets `along` for the point in hand. */
  aim(): void {
    const spoke = Math.max(0, this.#spoke);
    for (let a = 0; a < 3; a++)
      this.along[a] = (this.#corners[9 + a] - this.#corners[3 * spoke + a]) / this.#lengthOf(spoke);
  }

  /** Gives the ends of the pieces of spoke that the point in hand stands for. */
  eachSegment(use: (segment: Float64Array) => void): void {
    const corners = this.#corners;
    for (let spoke = 0; spoke < 3; spoke++) {
      if (this.#spoke >= 0 && spoke !== this.#spoke) continue;
      // A corner on a voxel's face stays on its own side.
      const least = Math.min(1, (2 * ROUNDING) / this.#lengthOf(spoke));
      for (let i = 0; i < 6; i++) {
        const corner = corners[spoke * 3 + (i % 3)];
        this.#segment[i] = corner + Math.max(least, this.#shares[i < 3 ? 0 : 1]) * (corners[9 + (i % 3)] - corner);
      }
      use(this.#segment);
    }
  }

  /** Tells how many points it had. */
  #visitTriangle(triangle: number, visit: VisitPoint): number {
    const { positions, indices, bodies } = this.#faces;
    const corners = this.#corners;
    const twiceArea = normalOf(this.#faces, triangle, this.normal);
    if (twiceArea === 0 || (bodies && bodies[triangle] & 1)) return 1;
    for (let a = 0; a < 3; a++) {
      for (let i = 0; i < 3; i++) corners[i * 3 + a] = positions[indices[triangle * 3 + i] * 3 + a];
      corners[9 + a] = (corners[a] + corners[3 + a] + corners[6 + a]) / 3;
    }
    if (Math.max(this.#lengthOf(0), this.#lengthOf(1), this.#lengthOf(2)) < SPACING) {
      this.#spoke = -1;
      this.#shares[0] = 0;
      this.#shares[1] = 1;
      visit(triangle, corners[9], corners[10], corners[11]);
      return 1;
    }
    return (
      this.#visitSpoke(triangle, 0, twiceArea, visit) +
      this.#visitSpoke(triangle, 1, twiceArea, visit) +
      this.#visitSpoke(triangle, 2, twiceArea, visit)
    );
  }

  #lengthOf(spoke: number): number {
    const corners = this.#corners;
    const x = corners[9] - corners[spoke * 3];
    const y = corners[10] - corners[spoke * 3 + 1];
    const z = corners[11] - corners[spoke * 3 + 2];
    return Math.sqrt(x * x + y * y + z * z);
  }

  #visitSpoke(triangle: number, spoke: number, twiceArea: number, visit: VisitPoint): number {
    const corners = this.#corners;
    const at = spoke * 3;
    const length = this.#lengthOf(spoke);
    // Across a spoke, a triangle widens evenly, to 4/9 of twice its area over the spoke's length.
    let from = 0;
    let to = Math.min(1, (NARROW * length) / ((4 / 9) * twiceArea));
    for (let a = 0; a < 3; a++) {
      const low = (this.#window[a] - 1 - corners[at + a]) / (corners[9 + a] - corners[at + a]);
      const high = (this.#window[a + 3] + 1 - corners[at + a]) / (corners[9 + a] - corners[at + a]);
      from = Math.max(from, Math.min(low, high));
      to = Math.min(to, Math.max(low, high));
    }
    const count = to > from ? Math.ceil(((to - from) * length) / SPACING) : 0;
    const step = (to - from) / count;
    this.#spoke = spoke;
    for (let i = 0; i < count; i++) {
      let isThick = this.#visitAt(triangle, from, step, i, visit);
      while (isThick && i + 2 < count) {
        const ahead = Math.min(count - 1, i + STRIDE);
        isThick = this.#visitAt(triangle, from, step, ahead, visit);
        if (isThick) i = ahead;
      }
    }
    return 1 + count;
  }

  /** Visits point i of the spoke in hand, whose points are `step` of its length apart, from the share `from` on. */
  #visitAt(triangle: number, from: number, step: number, i: number, visit: VisitPoint): boolean {
    const corners = this.#corners;
    const at = this.#spoke * 3;
    const share = from + (i + 0.5) * step;
    this.#shares[0] = Math.max(from, share - step);
    this.#shares[1] = Math.min(1, share + step);
    return visit(
      triangle,
      corners[at] + share * (corners[9] - corners[at]),
      corners[at + 1] + share * (corners[10] - corners[at + 1]),
      corners[at + 2] + share * (corners[11] - corners[at + 2]),
    );
  }
}
