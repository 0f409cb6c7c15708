import type { Axis } from '../../core/types.js';
import { normalOf } from '../../geometry/triangle.js';

/** The plane of the triangle that is being trimmed. */
export class Plane {
  triangle = 0;
  /** The seams, cells and triangles that were tried since the last pause. */
  work = 0;
  /** The unit normal, and then its product with any point of the plane. */
  readonly normal = new Float64Array(4);
  /** The axis along which it is seen most squarely, and the two across that. */
  w: Axis = 2;
  u: Axis = 0;
  v: Axis = 1;

  /** It gives twice the triangle's area. */
  setTo(positions: Float64Array, indices: Uint32Array, triangle: number): number {
    const { normal } = this;
    const twiceArea = normalOf(positions, indices, triangle, normal);
    const at = 3 * indices[3 * triangle];
    normal[3] = normal[0] * positions[at] + normal[1] * positions[at + 1] + normal[2] * positions[at + 2];
    const x = Math.abs(normal[0]);
    const y = Math.abs(normal[1]);
    const z = Math.abs(normal[2]);
    this.triangle = triangle;
    this.w = x > y && x > z ? 0 : y > z ? 1 : 2;
    this.u = ((this.w + 1) % 3) as Axis;
    this.v = ((this.w + 2) % 3) as Axis;
    return twiceArea;
  }
}
