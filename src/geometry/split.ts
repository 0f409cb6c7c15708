// Cuts a convex polygon at a plane. The fields' kernels compile this file as AssemblyScript, so it keeps to what both
// languages have.

/**
 * Takes `length` coordinates, x y z for each corner, and the plane a x + b y + c z = `level`, in which the polygon must not lie.
 * It writes the two parts, and gives their lengths as that of `below` + 2¹⁶ times that of `above`.
 *
 * An edge is cut at the same point whichever way it runs, so that neighbours agree. On a plane across an axis, the new corners
 * lie exactly.
 */
export function splitCorners<Numbers extends Float64Array>(
  points: Numbers,
  length: i32,
  a: number,
  b: number,
  c: number,
  level: number,
  below: Numbers,
  above: Numbers,
): i32 {
  let lower = 0;
  let upper = 0;
  let from = a * points[0] + b * points[1] + c * points[2] - level;
  for (let p = 0; p < length; p += 3) {
    const q = p + 3 < length ? p + 3 : 0;
    const to = a * points[q] + b * points[q + 1] + c * points[q + 2] - level;
    // A corner is written to both parts and then counted or not, which is faster than a branch that cannot be predicted.
    below[lower] = above[upper] = points[p];
    below[lower + 1] = above[upper + 1] = points[p + 1];
    below[lower + 2] = above[upper + 2] = points[p + 2];
    lower += 3 * +(from <= 0);
    upper += 3 * +(from >= 0);
    if ((+(from < 0) & +(to > 0)) | (+(from > 0) & +(to < 0))) {
      // The end that is nearer to the plane loses the least precision.
      const isFromNearer = +(Math.abs(from) < Math.abs(to)) | (+(from === -to) & +(from < 0));
      const near = q + isFromNearer * (p - q);
      const far = p + q - near;
      const share = Math.abs((isFromNearer ? from : to) / (from - to));
      const x = b === 0 && c === 0 ? level / a : points[near] + share * (points[far] - points[near]);
      const y = c === 0 && a === 0 ? level / b : points[near + 1] + share * (points[far + 1] - points[near + 1]);
      const z = a === 0 && b === 0 ? level / c : points[near + 2] + share * (points[far + 2] - points[near + 2]);
      below[lower++] = above[upper++] = x;
      below[lower++] = above[upper++] = y;
      below[lower++] = above[upper++] = z;
    }
    from = to;
  }
  return lower | (upper << 16);
}
