// A triangle's seams are the segments in which other faces pass through it, or begin to touch it: where one leans away
// from it, or ends in an edge that runs close by.
import { doubled } from '../../core/buffers.js';
import type { Triangles } from '../../core/types.js';
import { clamp } from '../../core/vector.js';
import { BoxSearch } from '../../geometry/box-search.js';
import type { Tree } from '../../geometry/bvh.js';
import type { Polygon } from '../../geometry/polygon.js';
import { normalOf } from '../../geometry/triangle.js';
import { CONTACT, PARALLEL } from '../faces.js';
import type { Plane } from './plane.js';

/** Lengths under this, in voxels, are rounding: a seam so near a piece's edge does not cross it. */
const HAIR = 1e-3;

/** An edge runs along a plane if it rises by less than this over its length. */
const SHALLOW = 0.25;

/** Numbers to a seam: u and v of both its ends. */
export const SEAM = 4;

export class Seams {
  /** Those of a triangle come first, and those of its pieces after them. */
  ends = new Float64Array(64 * SEAM);
  readonly #positions: Float64Array;
  readonly #indices: Uint32Array;
  readonly #search: BoxSearch;
  /** Of another triangle: its normal, and the heights of its corners over the plane. */
  readonly #normal = new Float64Array(3);
  readonly #heights = new Float64Array(3);

  constructor(
    others: Triangles & { positions: Float64Array },
    tree: Tree,
    private readonly plane: Plane,
  ) {
    [this.#positions, this.#indices, this.#search] = [others.positions, others.indices, new BoxSearch(tree)];
  }

  /** Lists the seams of the plane's triangle, and tells where they end. */
  find(triangle: Polygon): number {
    const { points } = triangle;
    const positions = this.#positions;
    const indices = this.#indices;
    const { normal, u, v, w } = this.plane;
    const search = this.#search;
    const heights = this.#heights;
    triangle.findBox(search.box);
    for (let i = 0; i < 6; i++) search.box[i] += i < 3 ? -CONTACT : CONTACT;
    search.findInBox(normal, CONTACT);
    this.plane.work += search.count;
    let end = 0;
    for (let i = 0; i < search.count; i++) {
      const other = search.found[i];
      for (let corner = 0; corner < 3; corner++) {
        const at = 3 * indices[3 * other + corner];
        heights[corner] =
          normal[0] * positions[at] + normal[1] * positions[at + 1] + normal[2] * positions[at + 2] - normal[3];
      }
      const low = Math.min(heights[0], heights[1], heights[2]);
      const high = Math.max(heights[0], heights[1], heights[2]);
      if (high - low < 2 * HAIR || low > CONTACT || high < -CONTACT) continue;
      while (end + 5 * SEAM > this.ends.length) this.ends = doubled(this.ends);
      if (low < -HAIR && high > HAIR) end = this.#addSection(other, 0, end);
      const facing = this.#normal;
      normalOf(positions, indices, other, facing);
      const cosine = normal[0] * facing[0] + normal[1] * facing[1] + normal[2] * facing[2];
      if (cosine <= -PARALLEL && high > CONTACT) end = this.#addSection(other, CONTACT, end);
      if (Math.abs(cosine) < PARALLEL || high > CONTACT || low < -CONTACT) end = this.#addCloseEdges(other, end);
    }

    const turn = Math.sign(normal[w]);
    for (let q = 0, p = 6; q < 9 && end > 0; p = q, q += 3) {
      const a = turn * (points[p + v] - points[q + v]);
      const b = turn * (points[q + u] - points[p + u]);
      end = this.clip(0, end, 0, a, b, a * points[p + u] + b * points[p + v]);
    }
    return end;
  }

  /**
   * Takes the seams between two places, and writes from `at` on what they have past the line a u + b v = `level`, by more
   * than a hair. It tells where that ends.
   */
  clip(first: number, end: number, at: number, a: number, b: number, level: number): number {
    while (at + end - first > this.ends.length) this.ends = doubled(this.ends);
    const { ends } = this;
    const inside = level + HAIR * Math.sqrt(a * a + b * b);
    for (let seam = first; seam < end; seam += SEAM) {
      const u = ends[seam];
      const v = ends[seam + 1];
      const from = a * u + b * v - inside;
      const to = a * ends[seam + 2] + b * ends[seam + 3] - inside;
      if (from <= 0 && to <= 0) continue;
      const start = from < 0 ? from / (from - to) : 0;
      const stop = to < 0 ? from / (from - to) : 1;
      const run = ends[seam + 2] - u;
      const rise = ends[seam + 3] - v;
      if ((stop - start) * (Math.abs(run) + Math.abs(rise)) < HAIR) continue;
      ends[at++] = u + start * run;
      ends[at++] = v + start * rise;
      ends[at++] = u + stop * run;
      ends[at++] = v + stop * rise;
    }
    return at;
  }

  /** Writes at `at` the segment in which the other triangle has this height, and tells where that ends. */
  #addSection(other: number, height: number, at: number): number {
    for (let corner = 0, last = 2; corner < 3; last = corner++) {
      const from = this.#heights[last] - height;
      const to = this.#heights[corner] - height;
      if (from < 0 !== to < 0) at = this.#addPoint(other, last, from / (from - to), at);
    }
    return at;
  }

  /** The same for what its shallow edges have within `CONTACT` of the plane. */
  #addCloseEdges(other: number, at: number): number {
    const { ends } = this;
    for (let corner = 0, last = 2; corner < 3; last = corner++) {
      const from = this.#heights[last];
      const rise = this.#heights[corner] - from || HAIR;
      const start = clamp((-CONTACT - from) / rise, 0, 1);
      const stop = clamp((CONTACT - from) / rise, 0, 1);
      this.#addPoint(other, last, stop, this.#addPoint(other, last, start, at));
      const run = Math.abs(ends[at + 2] - ends[at]) + Math.abs(ends[at + 3] - ends[at + 1]);
      if (Math.abs((stop - start) * rise) < SHALLOW * run) at += SEAM;
    }
    return at;
  }

  /** Writes the point at a share of the edge that starts at a corner. */
  #addPoint(other: number, corner: number, share: number, at: number): number {
    const positions = this.#positions;
    const { u, v } = this.plane;
    const p = 3 * this.#indices[3 * other + corner];
    const q = 3 * this.#indices[3 * other + ((corner + 1) % 3)];
    this.ends[at] = positions[p + u] + share * (positions[q + u] - positions[p + u]);
    this.ends[at + 1] = positions[p + v] + share * (positions[q + v] - positions[p + v]);
    return at + 2;
  }
}
