// The winding number of one triangle. Only arithmetic and square roots decide it, since those round alike everywhere.

export const FULL_SPHERE = 4 * Math.PI;

// A centre on a triangle is nudged as the engines nudge it: up, far less along y, and less still along x. In steps.
const NUDGE_X = 2 ** -36;
const NUDGE_Y = 2 ** -28;
const NUDGE_Z = 2 ** -20;

/**
 * The signed solid angle over 4π, seen from (x, y, z), of the triangle whose nine coordinates start at `at`. It is
 * positive behind the triangle. The formula is Van Oosterom and Strackee's.
 */
export function triangleWinding(corners: Float64Array, at: number, x: number, y: number, z: number): number {
  const ux = corners[at + 3] - corners[at];
  const uy = corners[at + 4] - corners[at + 1];
  const uz = corners[at + 5] - corners[at + 2];
  const vx = corners[at + 6] - corners[at];
  const vy = corners[at + 7] - corners[at + 1];
  const vz = corners[at + 8] - corners[at + 2];
  const nx = uy * vz - uz * vy;
  const ny = uz * vx - ux * vz;
  const nz = ux * vy - uy * vx;
  const behind = nx * (corners[at] - x) + ny * (corners[at + 1] - y) + nz * (corners[at + 2] - z);
  const volume = behind - (nx * NUDGE_X + ny * NUDGE_Y + nz * NUDGE_Z);

  const ax = corners[at] - x - NUDGE_X;
  const ay = corners[at + 1] - y - NUDGE_Y;
  const az = corners[at + 2] - z - NUDGE_Z;
  const bx = corners[at + 3] - x - NUDGE_X;
  const by = corners[at + 4] - y - NUDGE_Y;
  const bz = corners[at + 5] - z - NUDGE_Z;
  const cx = corners[at + 6] - x - NUDGE_X;
  const cy = corners[at + 7] - y - NUDGE_Y;
  const cz = corners[at + 8] - z - NUDGE_Z;
  const a = Math.sqrt(ax * ax + ay * ay + az * az);
  const b = Math.sqrt(bx * bx + by * by + bz * bz);
  const c = Math.sqrt(cx * cx + cy * cy + cz * cz);
  const ab = ax * bx + ay * by + az * bz;
  const bc = bx * cx + by * cy + bz * cz;
  const ca = cx * ax + cy * ay + cz * az;
  return angleOf(volume, a * b * c + ab * c + bc * a + ca * b) * (2 / FULL_SPHERE);
}

/** `Math.atan2(y, x)` to 10⁻⁵, with the same bits in every browser. */
function angleOf(y: number, x: number): number {
  let run = Math.abs(x);
  let times = 1;
  // Adding the hypotenuse halves the angle, until it is small enough for the arc tangent's series.
  for (; Math.abs(y) > run / 4; times *= 2) run += Math.sqrt(run * run + y * y);
  const slope = y === 0 ? 0 : y / run;
  const square = slope * slope;
  const angle = times * slope * (1 - square * (1 / 3 - square * (1 / 5 - square / 7)));
  return x >= 0 ? angle : (y < 0 ? -Math.PI : Math.PI) - angle;
}
