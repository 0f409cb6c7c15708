// The point of a triangle that is nearest to a given one. The meshing kernels compile this file as AssemblyScript, so it
// keeps to what both languages have.

class Weights {
  u: number = 0;
  v: number = 0;
}

/** The last nearest point, as the weights of the triangle's second and third corner. */
export const nearestWeights = new Weights();

/** The point p and the triangle's edges e and f all start at its first corner. */
export function squaredDistanceToTriangle(
  px: number,
  py: number,
  pz: number,
  ex: number,
  ey: number,
  ez: number,
  fx: number,
  fy: number,
  fz: number,
): number {
  findWeights(
    ex * ex + ey * ey + ez * ez,
    ex * fx + ey * fy + ez * fz,
    fx * fx + fy * fy + fz * fz,
    ex * px + ey * py + ez * pz,
    fx * px + fy * py + fz * pz,
  );
  const u = nearestWeights.u;
  const v = nearestWeights.v;
  const x = ex * u + fx * v - px;
  const y = ey * u + fy * v - py;
  const z = ez * u + fz * v - pz;
  return x * x + y * y + z * z;
}

/** The arguments are dot products of e, f and p. */
function findWeights(ee: number, ef: number, ff: number, ep: number, fp: number): void {
  const area = ee * ff - ef * ef;
  // The nearest point of the plane. Without area its weights are NaN, and the edges decide.
  const scale = area > 1e-10 * ee * ff ? 1 / area : NaN;
  let u = (ff * ep - ef * fp) * scale;
  let v = (ee * fp - ef * ep) * scale;
  if (!(u >= 0 && v >= 0 && u + v <= 1)) {
    // The nearest point of each edge, and how much less its squared distance is than that of the first corner.
    const gg = ee + ff - 2 * ef;
    const gp = fp - ep + ee - ef;
    const onE = unit(ep / ee);
    const onF = unit(fp / ff);
    const onG = unit(gp / gg);
    const gainE = onE * (2 * ep - onE * ee);
    const gainF = onF * (2 * fp - onF * ff);
    const isOnG = 2 * ep - ee + onG * (2 * gp - onG * gg) > (gainE > gainF ? gainE : gainF);
    u = isOnG ? 1 - onG : gainE >= gainF ? onE : 0;
    v = isOnG ? onG : gainE >= gainF ? 0 : onF;
  }
  nearestWeights.u = u;
  nearestWeights.v = v;
}

/** Clamps to 0 to 1, and takes NaN to 0. */
function unit(value: number): number {
  return value > 0 ? (value < 1 ? value : 1) : 0;
}
