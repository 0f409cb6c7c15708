// Whether two triangles of a surface meet anywhere but in the vertices that they share, by the separating axis test.
import { measureTriangle, VERTEX, type SurfaceData } from './surface.js';

/** The cosine between the normals of two neighbours that are folded onto each other: their wedge is under 14°. */
export const FOLDED = -0.97;

const firstNormal = new Float64Array(3);
const secondNormal = new Float64Array(3);
/** x y z for the three corners of each of two shapes. A segment has its second corner twice. */
const corners = new Float64Array(18);

/** A gap under `clearance` counts as meeting. */
export function trianglesMeet({ vertices, indices }: SurfaceData, first: number, second: number, clearance: number) {
  let shared = 0;
  let inFirst = 0;
  let inSecond = 0;
  for (let i = 0; i < 3; i++) {
    for (let j = 0; j < 3; j++) {
      if (indices[3 * first + i] !== indices[3 * second + j]) continue;
      shared++;
      inFirst = i;
      inSecond = j;
    }
  }
  // Both start at a shared vertex, if there is one.
  const a = indices[3 * first + inFirst];
  const b = indices[3 * first + ((inFirst + 1) % 3)];
  const c = indices[3 * first + ((inFirst + 2) % 3)];
  const d = indices[3 * second + inSecond];
  const e = indices[3 * second + ((inSecond + 1) % 3)];
  const f = indices[3 * second + ((inSecond + 2) % 3)];
  if (shared === 1 && spreadApart(vertices, a, b, c, e, f, clearance)) return false;
  measureTriangle(vertices, a, b, c, firstNormal);
  measureTriangle(vertices, d, e, f, secondNormal);
  if (shared > 1) {
    return (
      firstNormal[0] * secondNormal[0] + firstNormal[1] * secondNormal[1] + firstNormal[2] * secondNormal[2] < FOLDED
    );
  }
  if (shared === 0) return !areApart(vertices, a, b, c, d, e, f, clearance);
  // Triangles with a common corner meet elsewhere only if the far side of one meets the other.
  return !areApart(vertices, a, b, c, e, f, f, clearance) || !areApart(vertices, b, c, c, d, e, f, clearance);
}

/** A quick proof, for most triangles around the vertex `a`: a plane through it has b and c well on one side, and e and f on the other. */
function spreadApart(p: Float64Array, a: number, b: number, c: number, e: number, f: number, gap: number): boolean {
  for (let i = 0; i < 4; i++) {
    const at = VERTEX * (i === 0 ? b : i === 1 ? c : i === 2 ? e : f);
    const x = p[at] - p[VERTEX * a];
    const y = p[at + 1] - p[VERTEX * a + 1];
    const z = p[at + 2] - p[VERTEX * a + 2];
    corners[4 * i] = x;
    corners[4 * i + 1] = y;
    corners[4 * i + 2] = z;
    corners[4 * i + 3] = (i < 2 ? 1 : -1) / Math.sqrt(x * x + y * y + z * z);
  }
  // The plane's normal is the sum of the directions to b and c, less that of those to e and f.
  let x = 0;
  let y = 0;
  let z = 0;
  for (let at = 0; at < 16; at += 4) {
    x += corners[at] * corners[at + 3];
    y += corners[at + 1] * corners[at + 3];
    z += corners[at + 2] * corners[at + 3];
  }
  for (let at = 0; at < 16; at += 4) {
    const height = x * corners[at] + y * corners[at + 1] + z * corners[at + 2];
    // That normal is at most 4 long.
    if (!((at < 8 ? height : -height) > 4 * gap)) return false;
  }
  return true;
}

function areApart(p: Float64Array, a: number, b: number, c: number, d: number, e: number, f: number, gap: number) {
  for (let axis = 0; axis < 3; axis++) {
    corners[axis] = p[VERTEX * a + axis];
    corners[3 + axis] = p[VERTEX * b + axis];
    corners[6 + axis] = p[VERTEX * c + axis];
    corners[9 + axis] = p[VERTEX * d + axis];
    corners[12 + axis] = p[VERTEX * e + axis];
    corners[15 + axis] = p[VERTEX * f + axis];
  }
  // Most pairs lie side by side on one sheet, so the axes within their planes come first.
  for (let which = 0; which < 2; which++) {
    const normal = which === 0 ? firstNormal : secondNormal;
    if (separates(normal[0], normal[1], normal[2], gap)) return true;
    for (let side = 0; side < 6; side++) if (separatesAcross(side, normal[0], normal[1], normal[2], gap)) return true;
  }
  for (let other = 9; other < 18; other += 3) {
    const end = other === 15 ? 9 : other + 3;
    const x = corners[end] - corners[other];
    const y = corners[end + 1] - corners[other + 1];
    const z = corners[end + 2] - corners[other + 2];
    for (let side = 0; side < 3; side++) if (separatesAcross(side, x, y, z, gap)) return true;
  }
  return false;
}

/** Tries the axis at right angles to one of the six sides and to a direction. */
function separatesAcross(side: number, x: number, y: number, z: number, gap: number): boolean {
  const start = 3 * side;
  const end = side === 2 || side === 5 ? start - 6 : start + 3;
  const u = corners[end] - corners[start];
  const v = corners[end + 1] - corners[start + 1];
  const w = corners[end + 2] - corners[start + 2];
  return separates(v * z - w * y, w * x - u * z, u * y - v * x, gap);
}

function separates(x: number, y: number, z: number, gap: number): boolean {
  const a = x * corners[0] + y * corners[1] + z * corners[2];
  const b = x * corners[3] + y * corners[4] + z * corners[5];
  const c = x * corners[6] + y * corners[7] + z * corners[8];
  const d = x * corners[9] + y * corners[10] + z * corners[11];
  const e = x * corners[12] + y * corners[13] + z * corners[14];
  const f = x * corners[15] + y * corners[16] + z * corners[17];
  const between = a < d ? least(d, e, f) + least(-a, -b, -c) : least(a, b, c) + least(-d, -e, -f);
  return between > 0 && between * between > gap * gap * (x * x + y * y + z * z);
}

function least(a: number, b: number, c: number): number {
  return a < b ? (a < c ? a : c) : b < c ? b : c;
}
