// Convex polygons in space, as x y z of each corner, in buffers that are used again and again.
import { doubled } from '../core/buffers.js';
import type { Triangles } from '../core/types.js';

export class Polygon {
  points = new Float64Array(36);
  /** Three times the number of corners. */
  length = 0;

  setToTriangle(
    { positions, indices }: { positions: ArrayLike<number>; indices: Triangles['indices'] },
    triangle: number,
  ): void {
    for (let corner = 0; corner < 3; corner++) {
      for (let a = 0; a < 3; a++) this.points[corner * 3 + a] = positions[indices[triangle * 3 + corner] * 3 + a];
    }
    this.length = 9;
  }

  lowest(axis: number): number {
    let low = Infinity;
    for (let i = axis; i < this.length; i += 3) if (this.points[i] < low) low = this.points[i];
    return low;
  }

  highest(axis: number): number {
    let high = -Infinity;
    for (let i = axis; i < this.length; i += 3) if (this.points[i] > high) high = this.points[i];
    return high;
  }

  /** Cuts it where one coordinate is `value`. The new corners lie exactly there. */
  splitOnAxis(axis: number, value: number, below: Polygon, above: Polygon): void {
    this.split(+(axis === 0), +(axis === 1), +(axis === 2), value, below, above);
    for (let i = axis; i < below.length; i += 3) below.points[i] = Math.min(value, below.points[i]);
    for (let i = axis; i < above.length; i += 3) above.points[i] = Math.max(value, above.points[i]);
  }

  /**
   * Cuts it at the plane a x + b y + c z = `level`. A polygon that lies in the plane goes above it. An edge is cut at the
   * same point whichever way it runs, so that neighbours agree.
   */
  split(a: number, b: number, c: number, level: number, below: Polygon, above: Polygon): void {
    const { points, length } = this;
    below.length = above.length = 0;
    let from = a * points[length - 3] + b * points[length - 2] + c * points[length - 1] - level;
    for (let p = length - 3, q = 0; q < length; p = q, q += 3) {
      const to = a * points[q] + b * points[q + 1] + c * points[q + 2] - level;
      if (from < 0 !== to < 0) {
        // The end that is nearer to the plane loses the least precision.
        const isFromNearer = Math.abs(from) === Math.abs(to) ? from < 0 : Math.abs(from) < Math.abs(to);
        const near = isFromNearer ? p : q;
        const far = isFromNearer ? q : p;
        const share = isFromNearer ? from / (from - to) : to / (to - from);
        const x = points[near] + share * (points[far] - points[near]);
        const y = points[near + 1] + share * (points[far + 1] - points[near + 1]);
        const z = points[near + 2] + share * (points[far + 2] - points[near + 2]);
        below.#add(x, y, z);
        // A corner on the plane is its own cut, and the upper part gets it as a corner.
        if (share !== 0) above.#add(x, y, z);
      }
      (to < 0 ? below : above).#add(points[q], points[q + 1], points[q + 2]);
      from = to;
    }
  }

  #add(x: number, y: number, z: number): void {
    if (this.length === this.points.length) this.points = doubled(this.points);
    this.points[this.length++] = x;
    this.points[this.length++] = y;
    this.points[this.length++] = z;
  }
}

/** A growing list of triangles that share no vertices. */
export class Soup {
  #positions = new Float64Array(9 << 6);
  #length = 0;

  get count(): number {
    return this.#length / 9;
  }

  /** Forgets all but the first so many triangles. */
  set count(count: number) {
    this.#length = 9 * count;
  }

  /** Adds a polygon as a fan. */
  add({ points, length }: Pick<Polygon, 'points' | 'length'>): void {
    for (let corner = 6; corner < length; corner += 3) {
      if (this.#length === this.#positions.length) this.#positions = doubled(this.#positions);
      for (let a = 0; a < 3; a++) {
        this.#positions[this.#length + a] = points[a];
        this.#positions[this.#length + 3 + a] = points[corner - 3 + a];
        this.#positions[this.#length + 6 + a] = points[corner + a];
      }
      this.#length += 9;
    }
  }

  get triangles(): Triangles & { positions: Float64Array } {
    const indices = new Uint32Array(this.#length / 3);
    for (let i = 0; i < indices.length; i++) indices[i] = i;
    return { positions: this.#positions.subarray(0, this.#length), indices };
  }
}
