// The cap's winding number over a block of voxel centres. Far sources vary almost linearly there, so they are summed
// once, as a value and a gradient that smaller blocks inherit. Only the near ones are handed down.
import { doubled } from '../../core/buffers.js';
import { FULL_SPHERE, triangleWinding } from './solid-angle.js';
import { AREA, DIPOLE, END_CHILD, FIRST_CHILD, QUADRUPOLE, RADIUS, STRIDE, type Sources } from './sources.js';

/** A source is far when area × reach² / distance⁴ is under this, which goes with the first term that is left out. */
const FAR_SOURCE = 0.006;
/** A large triangle is far when it strays from its linear part by less than this. */
const FAR_TRIANGLE = 0.002;

/** A value at a block's centre, and then its gradient. */
type Linear = Float64Array;

export class BlockEstimate {
  /** The block's centre, and then half its extent on each axis. The caller sets it before `refine`. */
  readonly box = new Float64Array(6);
  /** The winding number at the centre, and how far from that it can be within the block. */
  value = 0.5;
  spread = 0.5;
  readonly #far: Linear = new Float64Array(4);
  /** The linear part of near triangles, which counts for this block alone. */
  readonly #passing: Linear = new Float64Array(4);
  readonly #triangle: Linear = new Float64Array(4);
  #near: Int32Array = new Int32Array(64);
  #nearCount = 0;
  /** The distance from the centre to the farthest voxel centre. */
  #radius = 0.5;
  #faint = 0.5;

  constructor(private readonly sources: Sources) {}

  /** What the outermost block inherits: nothing summed, and the whole tree near. */
  static whole(sources: Sources): BlockEstimate {
    const estimate = new BlockEstimate(sources);
    estimate.#keepNear(sources.triangles);
    return estimate;
  }

  /** Estimates `box` from the estimate of a block that holds it. A source that can add less than `faint` only widens `spread`. */
  refine(outer: BlockEstimate, faint: number): void {
    this.#faint = faint;
    const { box } = this;
    const far = this.#far;
    const passing = this.#passing;
    far[0] = outer.#far[0];
    passing[0] = 0;
    for (let axis = 0; axis < 3; axis++) {
      far[0] += outer.#far[axis + 1] * (box[axis] - outer.box[axis]);
      far[axis + 1] = outer.#far[axis + 1];
      passing[axis + 1] = 0;
    }
    this.#radius = Math.sqrt(box[3] * box[3] + box[4] * box[4] + box[5] * box[5]);
    this.#nearCount = 0;
    this.spread = 0;
    for (let i = 0; i < outer.#nearCount; i++) this.#add(outer.#near[i]);
    this.value = far[0] + passing[0];
    for (let axis = 0; axis < 3; axis++) this.spread += Math.abs(far[axis + 1] + passing[axis + 1]) * box[axis + 3];
  }

  #add(source: number): void {
    const { moments, triangles } = this.sources;
    const { box } = this;
    const at = source * STRIDE;
    const x = moments[at] - box[0];
    const y = moments[at + 1] - box[1];
    const z = moments[at + 2] - box[2];
    const squared = x * x + y * y + z * z;
    const reach = moments[at + RADIUS] + this.#radius;
    if (squared > 4 * reach * reach && moments[at + AREA] * reach * reach < FAR_SOURCE * squared * squared) {
      const far = this.#far;
      const perSquare = 1 / squared;
      const perCube = (perSquare * Math.sqrt(perSquare)) / FULL_SPHERE;
      const d = at + DIPOLE;
      const q = at + QUADRUPOLE;
      const dipole = moments[d] * x + moments[d + 1] * y + moments[d + 2] * z;
      const quadrupole =
        x * (moments[q] * x + moments[q + 3] * y) +
        y * (moments[q + 1] * y + moments[q + 4] * z) +
        z * (moments[q + 2] * z + moments[q + 5] * x);
      far[0] += (dipole + moments[q] + moments[q + 1] + moments[q + 2] - 3 * quadrupole * perSquare) * perCube;
      far[1] += (3 * dipole * perSquare * x - moments[d]) * perCube;
      far[2] += (3 * dipole * perSquare * y - moments[d + 1]) * perCube;
      far[3] += (3 * dipole * perSquare * z - moments[d + 2]) * perCube;
      return;
    }
    const gap = Math.sqrt(squared) - reach;
    const most = gap > 0 ? moments[at + AREA] / (FULL_SPHERE * gap * gap) : Infinity;
    if (moments[at + RADIUS] <= this.#radius || most < this.#faint) {
      this.spread += source < triangles ? Math.min(most, 0.5) : most;
      this.#keepNear(source);
    } else if (source >= triangles) {
      for (let child = moments[at + FIRST_CHILD] | 0; child < moments[at + END_CHILD]; child++) this.#add(child);
    } else if (this.#radius === 0) {
      this.#far[0] += triangleWinding(this.sources.corners, source * 9, box[0], box[1], box[2]);
    } else this.#addLargeTriangle(source);
  }

  #addLargeTriangle(triangle: number): void {
    const error = this.#linearize(triangle);
    // No flat shape fills more than half of the view.
    if (error >= 0.5) this.spread += 0.5;
    else {
      const sum = error < FAR_TRIANGLE ? this.#far : this.#passing;
      for (let i = 0; i < 4; i++) sum[i] += this.#triangle[i];
      if (error < FAR_TRIANGLE) return;
      this.spread += error;
    }
    this.#keepNear(triangle);
  }

  /** Puts a triangle's value and gradient in `#triangle`, and tells how far it can stray from them within the block. */
  #linearize(triangle: number): number {
    const { corners, moments } = this.sources;
    const { box } = this;
    const linear = this.#triangle;
    const radius = this.#radius;
    const first = triangle * 9;
    const width = (1.5 * moments[triangle * STRIDE + AREA]) / moments[triangle * STRIDE + RADIUS];
    let error = 0;
    linear[1] = linear[2] = linear[3] = 0;
    for (let to = first, from = first + 6; to < first + 9; from = to, to += 3) {
      const ax = corners[from] - box[0];
      const ay = corners[from + 1] - box[1];
      const az = corners[from + 2] - box[2];
      const bx = corners[to] - box[0];
      const by = corners[to + 1] - box[1];
      const bz = corners[to + 2] - box[2];
      const aa = ax * ax + ay * ay + az * az;
      const bb = bx * bx + by * by + bz * bz;
      const ab = ax * bx + ay * by + az * bz;
      const nx = ay * bz - az * by;
      const ny = az * bx - ax * bz;
      const nz = ax * by - ay * bx;
      const lengthSquared = aa + bb - 2 * ab;
      const nearest = ab >= aa ? aa : ab >= bb ? bb : (nx * nx + ny * ny + nz * nz) / lengthSquared;
      const gap = Math.sqrt(nearest) - radius;
      if (!(gap > radius / 2)) return Infinity;
      // A short edge counts for less than an endless one, and the two long edges of a narrow triangle almost cancel.
      const share = Math.min(1, Math.sqrt(Math.abs(lengthSquared)) / gap) * Math.min(1, (2 * width) / gap);
      error += (share * radius * radius) / (FULL_SPHERE * gap * gap);
      // The gradient is that of a current around the edges, by the law of Biot and Savart.
      const a = Math.sqrt(aa);
      const b = Math.sqrt(bb);
      const strength = (a + b) / (FULL_SPHERE * a * b * (a * b + ab));
      linear[1] += nx * strength;
      linear[2] += ny * strength;
      linear[3] += nz * strength;
    }
    linear[0] = triangleWinding(corners, first, box[0], box[1], box[2]);

    // The winding number jumps across the triangle. With the edges this far off, a block on the triangle's plane sees
    // it fill over 1/6 of the view if the triangle passes through the block, and else under 1/8.
    let beyondPlane = 0;
    let thickness = 0;
    for (let axis = 0; axis < 3; axis++) {
      const normal = moments[triangle * STRIDE + DIPOLE + axis];
      beyondPlane += normal * (corners[first + axis] - box[axis]);
      thickness += Math.abs(normal) * (box[axis + 3] + 1);
    }
    return Math.abs(beyondPlane) <= thickness && Math.abs(linear[0]) > 1 / 7 ? Infinity : error;
  }

  #keepNear(source: number): void {
    if (this.#nearCount === this.#near.length) this.#near = doubled(this.#near);
    this.#near[this.#nearCount++] = source;
  }
}
