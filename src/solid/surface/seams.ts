// A triangle's seams are the segments in which other faces pass through it, or begin to touch it.
import { doubled } from '../../core/buffers.js';
import type { Tree } from '../../geometry/bvh.js';
import { TreeSearch } from '../../geometry/rays.js';
import { normalOf } from '../../geometry/triangle.js';
import { CONTACT, PARALLEL, type Faces } from '../faces.js';
import type { Plane } from './plane.js';

/** Lengths under this, in voxels, are rounding: a seam so near a piece's edge does not cross it. */
const HAIR = 1e-3;

/** Numbers to a seam: u and v of both its ends. */
export const SEAM = 4;

export class Seams {
  /** Those of a triangle come first, and those of its pieces after them. */
  ends = new Float64Array(64 * SEAM);
  readonly #mesh: Pick<Faces, 'positions' | 'indices'>;
  readonly #search: TreeSearch;
  readonly #plane: Plane;
  /** Of another triangle: its normal, and the heights of its corners over the plane. */
  readonly #normal = new Float64Array(3);
  readonly #heights = new Float64Array(3);

  constructor({ positions, indices }: Faces, tree: Tree, plane: Plane) {
    this.#mesh = { positions, indices };
    this.#search = new TreeSearch(this.#mesh, tree);
    this.#plane = plane;
  }

  /** How many triangles the last `find` tried. */
  get tried(): number {
    return this.#search.count;
  }

  /** Lists the seams of the plane's triangle, which has this box, and tells where they end. */
  find(box: Float64Array): number {
    const { positions, indices } = this.#mesh;
    const { normal, triangle, u, v, w } = this.#plane;
    const search = this.#search;
    const heights = this.#heights;
    for (let i = 0; i < 6; i++) search.box[i] = box[i] + (i < 3 ? -CONTACT : CONTACT);
    search.findInBox(normal, CONTACT);
    let end = 0;
    for (let i = 0; i < search.count; i++) {
      const other = search.found[i];
      for (let corner = 0; corner < 3; corner++) {
        const at = 3 * indices[3 * other + corner];
        heights[corner] =
          normal[0] * positions[at] + normal[1] * positions[at + 1] + normal[2] * positions[at + 2] - normal[3];
      }
      const low = Math.min(heights[0], heights[1], heights[2]) + HAIR;
      const high = Math.max(heights[0], heights[1], heights[2]) - HAIR;
      if (low >= high || low > CONTACT || high < -CONTACT) continue;
      // A face that passes through is cut in the plane, and one that only comes near where it is nearest. That is no seam
      // if it is a neighbour, which is nearest at the corner that they share.
      const height = low > 0 ? low : high < 0 ? high : 0;
      if (height === 0 || !this.#isNeighbour(other)) end = this.#add(other, height, end);
      // A face that leans against this one is in contact as far as the gap is narrow.
      if (low >= CONTACT || high <= CONTACT) continue;
      const facing = this.#normal;
      normalOf(positions, indices, other, facing);
      if (normal[0] * facing[0] + normal[1] * facing[1] + normal[2] * facing[2] <= -PARALLEL)
        end = this.#add(other, CONTACT, end);
    }

    const turn = Math.sign(normal[w]);
    for (let corner = 0; corner < 3 && end > 0; corner++) {
      const p = 3 * indices[3 * triangle + corner];
      const q = 3 * indices[3 * triangle + ((corner + 1) % 3)];
      const a = turn * (positions[p + v] - positions[q + v]);
      const b = turn * (positions[q + u] - positions[p + u]);
      end = this.clip(0, end, 0, a, b, a * positions[p + u] + b * positions[p + v]);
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

  #isNeighbour(other: number): boolean {
    const { positions, indices } = this.#mesh;
    for (let own = 3 * this.#plane.triangle, end = own + 3; own < end; own++) {
      for (let corner = 3 * other, p = 3 * indices[own]; corner < 3 * other + 3; corner++) {
        const q = 3 * indices[corner];
        if (
          positions[p] === positions[q] &&
          positions[p + 1] === positions[q + 1] &&
          positions[p + 2] === positions[q + 2]
        )
          return true;
      }
    }
    return false;
  }

  /** Writes at `at` the segment in which the other triangle has this height, and tells where that ends. */
  #add(other: number, height: number, at: number): number {
    if (at === this.ends.length) this.ends = doubled(this.ends);
    const { positions, indices } = this.#mesh;
    const { u, v } = this.#plane;
    for (let corner = 0, last = 2; corner < 3; last = corner++) {
      const from = this.#heights[last] - height;
      const to = this.#heights[corner] - height;
      if (from < 0 === to < 0) continue;
      const p = 3 * indices[3 * other + last];
      const q = 3 * indices[3 * other + corner];
      const share = from / (from - to);
      this.ends[at++] = positions[p + u] + share * (positions[q + u] - positions[p + u]);
      this.ends[at++] = positions[p + v] + share * (positions[q + v] - positions[p + v]);
    }
    return at;
  }
}
