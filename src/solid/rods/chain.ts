import { CENTRE, ROUNDING } from '../faces.js';
import type { SpanList } from '../span-list.js';

/** Sets the voxels that segments pass through, which hold together face to face (Amanatides and Woo 1987). */
export class Chain {
  readonly #from = new Float64Array(3);
  readonly #to = new Float64Array(3);
  readonly #voxel = new Float64Array(3);

  constructor(readonly list: SpanList) {}

  /** Lays the segment at a depth behind its face. */
  lay(segment: Float64Array, normal: Float64Array, depth: number): void {
    const [from, to, voxel] = [this.#from, this.#to, this.#voxel];
    for (let a = 0; a < 3; a++) {
      from[a] = this.#inGrid(a, segment[a] - depth * normal[a]);
      to[a] = this.#inGrid(a, segment[3 + a] - depth * normal[a]);
      voxel[a] = Math.floor(from[a]);
    }
    for (;;) {
      this.list.add(voxel[0], voxel[1], voxel[2]);
      let axis = -1;
      let soonest = Infinity;
      for (let a = 0; a < 3; a++) {
        if (voxel[a] === Math.floor(to[a])) continue;
        const share = (voxel[a] + +(to[a] > from[a]) - from[a]) / (to[a] - from[a]);
        if (share < soonest) [axis, soonest] = [a, share];
      }
      if (axis < 0) return;
      voxel[axis] += Math.sign(to[axis] - from[axis]);
    }
  }

  /** A coordinate whose floor is its voxel, with ties broken as for walls. */
  #inGrid(axis: number, value: number): number {
    const { window } = this.list;
    return Math.abs(value - window[axis]) < ROUNDING ? window[axis] : value + 0.5 - CENTRE[axis];
  }
}
