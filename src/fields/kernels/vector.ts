// A point or a direction is x, y and z in the first three lanes of a v128. The fourth lane means nothing.

/** A triangle is nine floats: x, y and z of each corner. */
export const TRIANGLE_BYTES: usize = 36;

export const RAMP = f32x4(0, 1, 2, 3);

export function corner(triangle: usize, index: usize): v128 {
  return v128.load(triangle + index * 12);
}

export function xOf(v: v128): f32 {
  return f32x4.extract_lane(v, 0);
}

export function yOf(v: v128): f32 {
  return f32x4.extract_lane(v, 1);
}

export function zOf(v: v128): f32 {
  return f32x4.extract_lane(v, 2);
}

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function scale(v: v128, factor: f32): v128 {
  return f32x4.mul(v, f32x4.splat(factor));
}

/** The smaller of each lane. Unlike `f32x4.min`, it is one instruction. */
export function lower(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}

export function upper(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}

export function squaredLength(v: v128): f32 {
  return xOf(v) * xOf(v) + yOf(v) * yOf(v) + zOf(v) * zOf(v);
}

export function length(v: v128): f32 {
  return sqrt<f32>(squaredLength(v));
}

export function largest(v: v128): f32 {
  return max(xOf(v), max(yOf(v), zOf(v)));
}

/** The dot products of four pairs of vectors, one pair in each lane. */
export function dot3(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return add(add(mul(ax, bx), mul(ay, by)), mul(az, bz));
}

/** The same, of one vector with four. */
export function weigh(v: v128, x: v128, y: v128, z: v128): v128 {
  return add(add(scale(x, xOf(v)), scale(y, yOf(v))), scale(z, zOf(v)));
}

/** The least of all four lanes. */
export function least(v: v128): f32 {
  const pairs = lower(v, f32x4.shuffle(v, v, 1, 0, 3, 2));
  return xOf(lower(pairs, f32x4.shuffle(pairs, pairs, 2, 3, 0, 1)));
}

export function most(v: v128): f32 {
  return -least(f32x4.neg(v));
}
