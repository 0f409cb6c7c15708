// Convex polygons in space, as x y z of each corner, in buffers that are used again and again.
import { counting, doubled } from '../core/buffers.js';
import type { Triangles } from '../core/types.js';

export class Polygon {
  points = new Float64Array(36);
  /** Three times the number of corners. */
  length = 0;

  setToTriangle(positions: ArrayLike<number>, indices: Uint32Array, triangle: number): void {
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

  /** Writes its lowest corner, and then its highest. */
  findBox(box: Float64Array): void {
    const { points, length } = this;
    for (let a = 0; a < 3; a++) {
      let low = points[a];
      let high = low;
      for (let i = a + 3; i < length; i += 3) {
        low = Math.min(low, points[i]);
        high = Math.max(high, points[i]);
      }
      box[a] = low;
      box[3 + a] = high;
    }
  }

  /** Its area, as it is seen along an axis. */
  shadowAlong(axis: number): number {
    const { points, length } = this;
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    let twice = 0;
    for (let q = 0, p = length - 3; q < length; p = q, q += 3)
      twice += (points[q + u] - points[p + u]) * (points[q + v] + points[p + v]);
    return Math.abs(twice) / 2;
  }

  /** Cuts it where one coordinate is `value`. The new corners lie exactly there. */
  splitOnAxis(axis: number, value: number, below: Polygon, above: Polygon): void {
    this.split(+(axis === 0), +(axis === 1), +(axis === 2), value, below, above);
  }

  /**
   * Cuts it at the plane a x + b y + c z = `level`. The polygon must not lie in that plane. An edge is cut at the
   * same point whichever way it runs, so that neighbours agree.
   */
  split(a: number, b: number, c: number, level: number, below: Polygon, above: Polygon): void {
    const { points, length } = this;
    below.length = above.length = 0;
    let from = a * points[0] + b * points[1] + c * points[2] - level;
    for (let p = 0; p < length; p += 3) {
      const q = p + 3 < length ? p + 3 : 0;
      const to = a * points[q] + b * points[q + 1] + c * points[q + 2] - level;
      if (from <= 0) below.#add(points[p], points[p + 1], points[p + 2]);
      if (from >= 0) above.#add(points[p], points[p + 1], points[p + 2]);
      if (from < 0 ? to > 0 : from > 0 && to < 0) {
        // The end that is nearer to the plane loses the least precision.
        const isFromNearer = Math.abs(from) === Math.abs(to) ? from < 0 : Math.abs(from) < Math.abs(to);
        const near = isFromNearer ? p : q;
        const far = isFromNearer ? q : p;
        const share = isFromNearer ? from / (from - to) : to / (to - from);
        const x = b === 0 && c === 0 ? level / a : points[near] + share * (points[far] - points[near]);
        const y = c === 0 && a === 0 ? level / b : points[near + 1] + share * (points[far + 1] - points[near + 1]);
        const z = a === 0 && b === 0 ? level / c : points[near + 2] + share * (points[far + 2] - points[near + 2]);
        below.#add(x, y, z);
        above.#add(x, y, z);
      }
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
  add({ points, length }: Polygon): void {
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

  /** Adds triangles, as x y z of each corner. */
  append(positions: Float64Array): void {
    while (this.#length + positions.length > this.#positions.length) this.#positions = doubled(this.#positions);
    this.#positions.set(positions, this.#length);
    this.#length += positions.length;
  }

  get positions(): Float64Array {
    return this.#positions.subarray(0, this.#length);
  }

  get triangles(): Triangles & { positions: Float64Array } {
    return { positions: this.positions, indices: counting(this.#length / 3) };
  }
}
