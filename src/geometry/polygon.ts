// Convex polygons in space, as x y z of each corner, in buffers that are used again and again.
import { counting, doubled } from '../core/buffers.js';
import type { Triangles } from '../core/types.js';
import { clamp } from '../core/vector.js';
import { splitCorners } from './split.js';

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

  /** Writes the least and the most of u + `shear` v on what it has from v = `low` to `high`. `u` and `v` name two axes. */
  findSpan(u: number, v: number, shear: number, low: number, high: number, span: Float64Array): void {
    const { points, length } = this;
    let least = Infinity;
    let most = -Infinity;
    for (let q = 0, p = length - 3; q < length; p = q, q += 3) {
      const start = points[p + v];
      const end = points[q + v];
      if (start === end || (start < low && end < low) || (start > high && end > high)) continue;
      const slope = (points[q + u] - points[p + u]) / (end - start) + shear;
      const from = points[p + u] + shear * start + slope * (clamp(start, low, high) - start);
      const to = points[p + u] + shear * start + slope * (clamp(end, low, high) - start);
      least = Math.min(least, from, to);
      most = Math.max(most, from, to);
    }
    span[0] = least;
    span[1] = most;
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

  /** Cuts it at the plane a x + b y + c z = `level`, in which it must not lie. */
  split(a: number, b: number, c: number, level: number, below: Polygon, above: Polygon): void {
    // Rounding can bend a polygon, so that any of its edges may be cut.
    while (below.points.length < 2 * this.length) below.points = doubled(below.points);
    while (above.points.length < 2 * this.length) above.points = doubled(above.points);
    const lengths = splitCorners(this.points, this.length, a, b, c, level, below.points, above.points);
    below.length = lengths & 0xffff;
    above.length = lengths >> 16;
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
