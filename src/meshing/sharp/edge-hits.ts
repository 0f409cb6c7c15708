// Finds where a mesh's triangles cut the edges between voxel centres, a slice at a time. A triangle is cut by the planes
// of centres that it spans, and each cut is followed from one grid line to the next.
import type { Task } from '../../core/task.js';
import type { Triangles } from '../../core/types.js';
import { clamp } from '../../core/vector.js';
import type { Frame } from '../surface.js';

/**
 * Hears that the triangle with this unit normal cuts the edge from a centre to the next along `axis`, at `share` of its
 * length. The edge ends in the slice at hand.
 */
export type OnHit = (x: number, y: number, axis: number, share: number, normal: Float64Array) => void;

/** A line or a plane that passes a triangle within this many voxels meets it, so that none slips between two. */
const TOUCHING = 1e-4;
/** A hit this near to a centre belongs to the edges on both sides, since the solid may have taken the centre either way. */
const AT_CENTRE = 0.02;
const WORK_PER_STEP = 1 << 16;
const TRIANGLES_PER_STEP = 1 << 16;

export class EdgeHits {
  readonly #mesh: Triangles;
  readonly #frame: Frame;
  readonly #onHit: OnHit;
  /** Linked lists of the triangles that wait for each slice: the first, and the next after each; plus 1, so that 0 is none. */
  readonly #first: Int32Array;
  readonly #next: Int32Array;
  #z = 0;
  #work = 0;
  /** Of the triangle at hand, in voxels. */
  readonly #corners = new Float64Array(9);
  readonly #normal = new Float64Array(3);
  /** The two ends of its last cut. */
  readonly #cut = new Float64Array(9);

  private constructor(mesh: Triangles, frame: Frame, onHit: OnHit) {
    this.#mesh = mesh;
    this.#frame = frame;
    this.#onHit = onHit;
    this.#first = new Int32Array(frame.dims[2] + 2);
    this.#next = new Int32Array(mesh.indices.length / 3);
  }

  /** The mesh is in the frame. */
  static async of(mesh: Triangles, frame: Frame, onHit: OnHit, task: Task): Promise<EdgeHits> {
    const hits = new EdgeHits(mesh, frame, onHit);
    const { positions, indices } = mesh;
    await task.inSteps(indices.length / 3, TRIANGLES_PER_STEP, (from, to) => {
      for (let triangle = from; triangle < to; triangle++) {
        const at = 3 * triangle;
        const low = Math.min(
          positions[3 * indices[at] + 2],
          positions[3 * indices[at + 1] + 2],
          positions[3 * indices[at + 2] + 2],
        );
        hits.#queue(triangle, Math.max(0, Math.ceil(low / frame.spacing[2] - AT_CENTRE)));
      }
    });
    return hits;
  }

  /** Reports the hits on the edges within a slice, and on those up to it. Slices must come from the bottom. */
  async findInSlice(z: number, task: Task): Promise<void> {
    const first = this.#first;
    // Also the triangles of slices that were left out may reach this one.
    for (let from = this.#z; from <= z; from++) {
      this.#z = z;
      while (first[from] > 0) {
        for (this.#work = 0; first[from] > 0 && this.#work < WORK_PER_STEP; this.#work++) {
          const triangle = first[from] - 1;
          first[from] = this.#next[triangle];
          if (this.#findOn(triangle)) this.#queue(triangle, z + 1);
        }
        await task.pause();
      }
    }
  }

  #queue(triangle: number, z: number): void {
    if (z >= this.#first.length) return;
    this.#next[triangle] = this.#first[z];
    this.#first[z] = triangle + 1;
  }

  /** Tells whether the triangle reaches on to the next slice. */
  #findOn(triangle: number): boolean {
    const { positions, indices } = this.#mesh;
    const { spacing, dims } = this.#frame;
    const p = this.#corners;
    const z = this.#z;
    for (let i = 0; i < 3; i++) {
      for (let a = 0; a < 3; a++) p[3 * i + a] = positions[3 * indices[3 * triangle + i] + a];
    }
    if (!this.#findNormal()) return false;
    for (let i = 0; i < 9; i += 3) for (let a = 0; a < 3; a++) p[i + a] /= spacing[a];

    // The rows that the triangle reaches between this slice and the one below.
    let low = Infinity;
    let high = -Infinity;
    for (let i = 0; i < 9; i += 3) {
      const j = i === 6 ? 0 : i + 3;
      const rise = p[j + 2] - p[i + 2];
      const bottom = z - 1 - AT_CENTRE - p[i + 2];
      const top = z + AT_CENTRE - p[i + 2];
      if (bottom > Math.max(0, rise) || top < Math.min(0, rise)) continue;
      const from = p[i + 1] + (rise ? clamp(bottom / rise) : 0) * (p[j + 1] - p[i + 1]);
      const to = p[i + 1] + (rise ? clamp(top / rise) : 1) * (p[j + 1] - p[i + 1]);
      low = Math.min(low, from, to);
      high = Math.max(high, from, to);
    }
    for (let y = Math.max(0, Math.ceil(low - TOUCHING)); y <= high + TOUCHING && y < dims[1]; y++) {
      if (this.#cutAt(1, y) && this.#clipToSlab()) this.#follow(0, 2, y);
    }
    if (this.#cutAt(2, z)) {
      this.#follow(0, 1, 0);
      this.#follow(1, 0, 0);
    }
    return Math.max(p[2], p[5], p[8]) >= z - AT_CENTRE;
  }

  #findNormal(): boolean {
    const p = this.#corners;
    const normal = this.#normal;
    const x = (p[4] - p[1]) * (p[8] - p[2]) - (p[5] - p[2]) * (p[7] - p[1]);
    const y = (p[5] - p[2]) * (p[6] - p[0]) - (p[3] - p[0]) * (p[8] - p[2]);
    const z = (p[3] - p[0]) * (p[7] - p[1]) - (p[4] - p[1]) * (p[6] - p[0]);
    const length = Math.sqrt(x * x + y * y + z * z);
    normal[0] = x / length;
    normal[1] = y / length;
    normal[2] = z / length;
    return length > 0;
  }

  /** Cuts the triangle with a plane across an axis, and tells whether that gives a segment. */
  #cutAt(axis: number, level: number): boolean {
    const p = this.#corners;
    const cut = this.#cut;
    let end = 0;
    this.#work++;
    for (let i = 0; i < 9; i += 3) {
      const j = i === 6 ? 0 : i + 3;
      const here = p[i + axis] - level;
      const there = p[j + axis] - level;
      const isOn = Math.abs(here) <= TOUCHING;
      if (!isOn && (here * there > 0 || Math.abs(there) <= TOUCHING)) continue;
      const share = isOn ? 0 : here / (here - there);
      for (let a = 0; a < 3; a++) cut[end++] = p[i + a] + share * (p[j + a] - p[i + a]);
    }
    if (end === 3) cut.copyWithin(3, 0, 3);
    return end === 3 || end === 6;
  }

  /** Shortens the cut to what lies between this slice and the one below, and tells whether any is left. */
  #clipToSlab(): boolean {
    const cut = this.#cut;
    const bottom = this.#z - 1 - AT_CENTRE;
    const top = this.#z + AT_CENTRE;
    if (Math.max(cut[2], cut[5]) < bottom || Math.min(cut[2], cut[5]) > top) return false;
    const slope = (cut[3] - cut[0]) / (cut[5] - cut[2]);
    for (let at = 0; at < 6; at += 3) {
      const height = clamp(cut[at + 2], bottom, top);
      if (height !== cut[at + 2]) cut[at] += slope * (height - cut[at + 2]);
      cut[at + 2] = height;
    }
    return true;
  }

  /** Steps along the cut by whole voxels on one axis. There it meets the grid lines along another, which for z are in row `y`. */
  #follow(across: number, axis: number, y: number): void {
    const cut = this.#cut;
    const normal = this.#normal;
    // A line that runs within the triangle's plane ends on its neighbours.
    if (Math.abs(normal[axis]) < 1e-6) return;
    const length = cut[3 + across] - cut[across];
    const last = Math.min(this.#frame.dims[across] - 1, Math.max(cut[across], cut[3 + across]) + TOUCHING);
    for (let line = Math.max(0, Math.ceil(Math.min(cut[across], cut[3 + across]) - TOUCHING)); line <= last; line++) {
      this.#work++;
      const place = cut[axis] + (length && clamp((line - cut[across]) / length)) * (cut[3 + axis] - cut[axis]);
      if (axis === 2) this.#onHit(line, y, 2, place - this.#z + 1, normal);
      else if (place > -2 && place < this.#frame.dims[axis] + 1) {
        for (let start = Math.floor(place - AT_CENTRE); start <= place + AT_CENTRE; start++) {
          this.#onHit(axis === 0 ? start : line, axis === 0 ? line : start, axis, place - start, normal);
        }
      }
    }
  }
}
