import { counting } from '../../core/buffers.js';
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

export interface PointVisitor {
  /** It tells whether the point in hand lies on the open surface of a thick body. It may be called twice for one. */
  visit(points: NarrowPoints): boolean;
}

/** Points on the spokes from a triangle's corners to its middle, as far as it is narrow there. */
export class NarrowPoints {
  /** The point in hand, and its triangle with that one's normal. */
  readonly point = new Float64Array(3);
  triangle = 0;
  readonly normal = new Float64Array(3);
  /** Along the spoke in hand, of length 1. */
  readonly along = new Float64Array(3);
  readonly #positions: Float64Array;
  readonly #indices: Uint32Array;
  readonly #bodies?: Uint32Array;
  readonly #window: Float64Array;
  /** The three corners, and then the middle. */
  readonly #corners = new Float64Array(12);
  readonly #lengths = new Float64Array(3);
  /** The spoke of the point in hand, or −1 for a small triangle, whose middle stands for all three. */
  #spoke = -1;
  /** The shares of that spoke at which its neighbours lie. */
  readonly #shares = new Float64Array(2);

  constructor({ positions, indices, bodies }: Faces, window: VoxelWindow) {
    [this.#positions, this.#indices, this.#bodies] = [positions, indices, bodies];
    this.#window = Float64Array.from(window);
  }

  /** Visits the points of some triangles, or of all. */
  async visit(visitor: PointVisitor, task: Task, triangles = counting(this.#indices.length / 3)): Promise<void> {
    for (let next = 0; next < triangles.length; await task.pause()) next = this.#visitSome(triangles, next, visitor);
  }

  /** Sets `along` for the point in hand. */
  aim(): void {
    const spoke = Math.max(0, this.#spoke);
    for (let a = 0; a < 3; a++)
      this.along[a] = (this.#corners[9 + a] - this.#corners[3 * spoke + a]) / this.#lengths[spoke];
  }

  /** Writes the ends of the piece of a spoke that the point in hand stands for, and tells whether there is one. */
  findSegment(spoke: number, segment: Float64Array): boolean {
    if (this.#spoke >= 0 && spoke !== this.#spoke) return false;
    const corners = this.#corners;
    // A corner on a voxel's face stays on its own side.
    const least = Math.min(1, (2 * ROUNDING) / this.#lengths[spoke]);
    for (let i = 0; i < 6; i++) {
      const corner = corners[spoke * 3 + (i % 3)];
      segment[i] = corner + Math.max(least, this.#shares[i < 3 ? 0 : 1]) * (corners[9 + (i % 3)] - corner);
    }
    return true;
  }

  /** It tells the triangle to go on with. */
  #visitSome(triangles: Uint32Array, next: number, visitor: PointVisitor): number {
    for (let work = 0; next < triangles.length && work < 1 << 12; next++)
      work += this.#visitTriangle(triangles[next], visitor);
    return next;
  }

  /** Tells how many points it had. */
  #visitTriangle(triangle: number, visitor: PointVisitor): number {
    const corners = this.#corners;
    const lengths = this.#lengths;
    const twiceArea = normalOf(this.#positions, this.#indices, (this.triangle = triangle), this.normal);
    if (twiceArea === 0 || (this.#bodies && this.#bodies[triangle] & 1)) return 1;
    for (let a = 0; a < 3; a++) {
      for (let i = 0; i < 3; i++) corners[i * 3 + a] = this.#positions[this.#indices[triangle * 3 + i] * 3 + a];
      this.point[a] = corners[9 + a] = (corners[a] + corners[3 + a] + corners[6 + a]) / 3;
    }
    for (let spoke = 0; spoke < 3; spoke++) {
      const x = corners[9] - corners[spoke * 3];
      const y = corners[10] - corners[spoke * 3 + 1];
      const z = corners[11] - corners[spoke * 3 + 2];
      lengths[spoke] = Math.sqrt(x * x + y * y + z * z);
    }
    let work = 1;
    if (Math.max(lengths[0], lengths[1], lengths[2]) < SPACING) {
      this.#spoke = -1;
      this.#shares[0] = 0;
      this.#shares[1] = 1;
      visitor.visit(this);
    } else for (this.#spoke = 0; this.#spoke < 3; this.#spoke++) work += this.#visitSpoke(twiceArea, visitor);
    return work;
  }

  #visitSpoke(twiceArea: number, visitor: PointVisitor): number {
    const corners = this.#corners;
    const at = this.#spoke * 3;
    const length = this.#lengths[this.#spoke];
    // Across a spoke, a triangle widens evenly, to 4/9 of twice its area over the spoke's length.
    let from = 0;
    let to = Math.min(1, (NARROW * length) / ((4 / 9) * twiceArea));
    for (let a = 0; a < 3; a++) {
      const low = (this.#window[a] - 1 - corners[at + a]) / (corners[9 + a] - corners[at + a]);
      const high = (this.#window[a + 3] + 1 - corners[at + a]) / (corners[9 + a] - corners[at + a]);
      from = Math.max(from, Math.min(low, high));
      to = Math.min(to, Math.max(low, high));
    }
    const count = to > from ? Math.ceil(((to - from) * length) / SPACING) | 0 : 0;
    const step = (to - from) / count;
    // `done` is the last point that needs no visit. A stride that ends off a thick body is taken back.
    for (let i = 0, done = -1; i < count;) {
      const share = from + (i + 0.5) * step;
      this.#shares[0] = Math.max(from, share - step);
      this.#shares[1] = Math.min(1, share + step);
      for (let a = 0; a < 3; a++) this.point[a] = corners[at + a] + share * (corners[9 + a] - corners[at + a]);
      const isThick = visitor.visit(this);
      if (isThick || i === done + 1) done = i;
      i = isThick && done + 2 < count ? Math.min(count - 1, done + STRIDE) : done + 1;
    }
    return count;
  }
}
