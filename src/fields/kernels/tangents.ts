// The distance from a triangle is a convex function of the place, so it never falls under its tangent at any point. That
// tangent is the height over a plane that has the whole triangle behind it.
import { add, dot3, lower, mul, sub, upper, xOf, yOf, zOf } from './vector';

/** Four tangents: their heights at the point, and then x, y and z of their unit slopes. */
export const TANGENTS_BYTES: usize = 64;

function gather(a: usize, b: usize, c: usize, d: usize, float: usize): v128 {
  const low = v128.load32_lane(b + 4 * float, v128.load32_zero(a + 4 * float), 1);
  return v128.load32_lane(d + 4 * float, v128.load32_lane(c + 4 * float, low, 2), 3);
}

/** The share of an edge at which it is nearest to a point, from the edge's products with that point and with itself. */
function shareOf(withPoint: v128, withItself: v128): v128 {
  return lower(f32x4.splat(1), upper(f32x4.splat(0), f32x4.div(withPoint, withItself)));
}

/** By how much the squared distance is less at that share than at the edge's start. */
function gainAt(share: v128, withPoint: v128, withItself: v128): v128 {
  return mul(share, sub(add(withPoint, withPoint), mul(share, withItself)));
}

/** Writes the tangents at `point` of the four triangles whose addresses are at `list`, one in each lane. */
export function findTangents(list: usize, point: v128, target: usize): void {
  const a = load<usize>(list);
  const b = load<usize>(list, 4);
  const c = load<usize>(list, 8);
  const d = load<usize>(list, 12);
  // The point p and the edges e and f start at the first corner.
  const x = inline.always(gather(a, b, c, d, 0));
  const y = inline.always(gather(a, b, c, d, 1));
  const z = inline.always(gather(a, b, c, d, 2));
  const ex = sub(inline.always(gather(a, b, c, d, 3)), x);
  const ey = sub(inline.always(gather(a, b, c, d, 4)), y);
  const ez = sub(inline.always(gather(a, b, c, d, 5)), z);
  const fx = sub(inline.always(gather(a, b, c, d, 6)), x);
  const fy = sub(inline.always(gather(a, b, c, d, 7)), y);
  const fz = sub(inline.always(gather(a, b, c, d, 8)), z);
  const px = sub(f32x4.splat(xOf(point)), x);
  const py = sub(f32x4.splat(yOf(point)), y);
  const pz = sub(f32x4.splat(zOf(point)), z);
  const ee = dot3(ex, ey, ez, ex, ey, ez);
  const ef = dot3(ex, ey, ez, fx, fy, fz);
  const ff = dot3(fx, fy, fz, fx, fy, fz);
  const pe = dot3(px, py, pz, ex, ey, ez);
  const pf = dot3(px, py, pz, fx, fy, fz);

  // The nearest point of the three edges is u e + v f.
  const onE = shareOf(pe, ee);
  const onF = shareOf(pf, ff);
  const third = dot3(sub(fx, ex), sub(fy, ey), sub(fz, ez), sub(fx, ex), sub(fy, ey), sub(fz, ez));
  const withThird = add(sub(pf, pe), sub(ee, ef));
  const onThird = shareOf(withThird, third);
  const gainE = gainAt(onE, pe, ee);
  const gainF = gainAt(onF, pf, ff);
  const isE = f32x4.gt(gainE, gainF);
  const isThird = f32x4.gt(add(sub(add(pe, pe), ee), gainAt(onThird, withThird, third)), upper(gainE, gainF));
  const u = v128.bitselect(sub(f32x4.splat(1), onThird), v128.and(onE, isE), isThird);
  const v = v128.bitselect(onThird, v128.andnot(onF, isE), isThird);

  // Over the face, the slope is the normal instead.
  const ofE = sub(mul(ff, pe), mul(ef, pf));
  const ofF = sub(mul(ee, pf), mul(ef, pe));
  const isOver = f32x4.gt(lower(lower(ofE, ofF), sub(sub(mul(ee, ff), mul(ef, ef)), add(ofE, ofF))), f32x4.splat(0));
  const nx = sub(mul(ey, fz), mul(ez, fy));
  const ny = sub(mul(ez, fx), mul(ex, fz));
  const nz = sub(mul(ex, fy), mul(ey, fx));
  const side = v128.and(dot3(nx, ny, nz, px, py, pz), f32x4.splat(-0));
  const gx = v128.bitselect(v128.xor(nx, side), sub(px, add(mul(u, ex), mul(v, fx))), isOver);
  const gy = v128.bitselect(v128.xor(ny, side), sub(py, add(mul(u, ey), mul(v, fy))), isOver);
  const gz = v128.bitselect(v128.xor(nz, side), sub(pz, add(mul(u, ez), mul(v, fz))), isOver);

  // The plane goes through the foremost corner, so a slope that rounding has tilted still gives a lower bound.
  const foremost = upper(f32x4.splat(0), upper(dot3(gx, gy, gz, ex, ey, ez), dot3(gx, gy, gz, fx, fy, fz)));
  const inverse = f32x4.div(f32x4.splat(1), f32x4.sqrt(add(dot3(gx, gy, gz, gx, gy, gz), f32x4.splat(1e-30))));
  v128.store(target, mul(sub(dot3(gx, gy, gz, px, py, pz), foremost), inverse));
  v128.store(target, mul(gx, inverse), 16);
  v128.store(target, mul(gy, inverse), 32);
  v128.store(target, mul(gz, inverse), 48);
}
