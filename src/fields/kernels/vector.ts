// A point or a direction is x, y and z in the first three lanes of a v128. The fourth lane means nothing.

/** A triangle is nine floats: x, y and z of each corner. */
export const TRIANGLE_BYTES: usize = 36;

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

/** The fourth lane, of a vector that holds four numbers of one kind. */
export function wOf(v: v128): f32 {
  return f32x4.extract_lane(v, 3);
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

export function dot(a: v128, b: v128): f32 {
  const products = mul(a, b);
  return xOf(products) + yOf(products) + zOf(products);
}

export function length(v: v128): f32 {
  return sqrt<f32>(dot(v, v));
}

function yzx(v: v128): v128 {
  return f32x4.shuffle(v, v, 1, 2, 0, 3);
}

export function cross(a: v128, b: v128): v128 {
  return yzx(sub(mul(a, yzx(b)), mul(yzx(a), b)));
}

/** The normal of a triangle, twice as long as its area. */
export function normalOf(triangle: usize): v128 {
  return cross(sub(corner(triangle, 1), corner(triangle, 0)), sub(corner(triangle, 2), corner(triangle, 0)));
}

export function largest(v: v128): f32 {
  return max(xOf(v), max(yOf(v), zOf(v)));
}
