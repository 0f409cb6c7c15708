import type { Vec3 } from '../../core/types.js';

/** Adds the triangle's normal, as long as twice its area. */
export function addNormal(to: Vec3, p: ArrayLike<number>, a: number, b: number, c: number): void {
  const ux = p[b * 3] - p[a * 3];
  const uy = p[b * 3 + 1] - p[a * 3 + 1];
  const uz = p[b * 3 + 2] - p[a * 3 + 2];
  const vx = p[c * 3] - p[a * 3];
  const vy = p[c * 3 + 1] - p[a * 3 + 1];
  const vz = p[c * 3 + 2] - p[a * 3 + 2];
  to[0] += uy * vz - uz * vy;
  to[1] += uz * vx - ux * vz;
  to[2] += ux * vy - uy * vx;
}
