/**
 * The dot product of integers whose products may reach 2⁷⁵. It is exact below 2⁵³, and above that right but for the last bit.
 * The float64 sum is off by less than 2³¹, so the lowest 32 bits, which wrapping arithmetic gives exactly, tell by how much.
 */
export function exactDot(ax: number, ay: number, az: number, bx: number, by: number, bz: number): number {
  const estimate = ax * bx + ay * by + az * bz;
  return estimate + ((Math.imul(ax, bx) + Math.imul(ay, by) + Math.imul(az, bz) - (estimate | 0)) | 0);
}
