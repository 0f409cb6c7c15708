// A triangle is measured in its own frame, by seven linear functions of a point: the height over its plane, and for
// each edge the place along it, from its middle, and across it, outward.
import { add, corner, lower, mul, scale, sub, upper, xOf, yOf, zOf } from './vector';

// The frame of the triangle in hand. Each of these is three vectors, for x, y and z, with a lane for each edge.
/** The corners a, b and c, at which the edges start, and a again. */
export const STARTS = memory.data(48, 16);
/** The unit directions of the edges. */
export const ALONG = memory.data(48, 16);
/** The same across them, with the normal in the fourth lane. */
export const ACROSS = memory.data(48, 16);
/** One vector: half the length of each edge. */
export const HALVES = memory.data(16, 16);

/** A point this near an edge is measured to the edge. Rounding could else put it inside a sliver far past its tip. */
const EDGE_MARGIN: f32 = 1e-4;

/** One of the three vectors of `STARTS`, `ALONG` or `ACROSS`. */
export function onAxis(table: usize, axis: usize): v128 {
  return v128.load(table + axis * 16);
}

/** From each edge's start to its end, on one axis. */
export function edgesOf(starts: v128): v128 {
  return sub(f32x4.shuffle(starts, starts, 1, 2, 0, 1), starts);
}

export function takeTriangle(triangle: usize): void {
  const a = corner(triangle, 0);
  const b = corner(triangle, 1);
  const c = corner(triangle, 2);
  const normal = unitNormal(a, b, c);
  store3(
    STARTS,
    f32x4(xOf(a), xOf(b), xOf(c), xOf(a)),
    f32x4(yOf(a), yOf(b), yOf(c), yOf(a)),
    f32x4(zOf(a), zOf(b), zOf(c), zOf(a)),
  );
  const edgeX = edgesOf(onAxis(STARTS, 0));
  const edgeY = edgesOf(onAxis(STARTS, 1));
  const edgeZ = edgesOf(onAxis(STARTS, 2));
  const lengths = f32x4.sqrt(add(add(mul(edgeX, edgeX), mul(edgeY, edgeY)), mul(edgeZ, edgeZ)));
  const inverse = f32x4.div(f32x4.splat(1), lengths);
  const alongX = mul(edgeX, inverse);
  const alongY = mul(edgeY, inverse);
  const alongZ = mul(edgeZ, inverse);
  store3(ALONG, alongX, alongY, alongZ);
  store3(
    ACROSS,
    f32x4.replace_lane(sub(scale(alongY, zOf(normal)), scale(alongZ, yOf(normal))), 3, xOf(normal)),
    f32x4.replace_lane(sub(scale(alongZ, xOf(normal)), scale(alongX, zOf(normal))), 3, yOf(normal)),
    f32x4.replace_lane(sub(scale(alongX, yOf(normal)), scale(alongY, xOf(normal))), 3, zOf(normal)),
  );
  v128.store(HALVES, scale(lengths, 0.5));
}

function store3(table: usize, x: v128, y: v128, z: v128): void {
  v128.store(table, x);
  v128.store(table, y, 16);
  v128.store(table, z, 32);
}

/** The squared distances of four points, from their height, and their places along and across each edge. */
export function squaredDistances(
  height: v128,
  alongA: v128,
  acrossA: v128,
  alongB: v128,
  acrossB: v128,
  alongC: v128,
  acrossC: v128,
): v128 {
  const toA = inline.always(toEdge(alongA, acrossA, load<f32>(HALVES)));
  const toB = inline.always(toEdge(alongB, acrossB, load<f32>(HALVES, 4)));
  const toC = inline.always(toEdge(alongC, acrossC, load<f32>(HALVES, 8)));
  const outside = f32x4.gt(upper(acrossA, upper(acrossB, acrossC)), f32x4.splat(-EDGE_MARGIN));
  return add(mul(height, height), v128.and(outside, lower(toA, lower(toB, toC))));
}

/** The squared distance to an edge, within the triangle's plane. */
function toEdge(along: v128, across: v128, halfLength: f32): v128 {
  return add(inline.always(squaredExcess(along, halfLength)), mul(across, across));
}

/** The square of how far places lie outside the range from −`half` to `half`. */
export function squaredExcess(places: v128, half: f32): v128 {
  const halves = f32x4.splat(half);
  const excess = sub(upper(f32x4.abs(places), halves), halves);
  return mul(excess, excess);
}

/** In float64, since a sliver's normal is the difference of nearly equal products. No triangle is without area. */
function unitNormal(a: v128, b: v128, c: v128): v128 {
  const ux = f64(xOf(b)) - xOf(a);
  const uy = f64(yOf(b)) - yOf(a);
  const uz = f64(zOf(b)) - zOf(a);
  const vx = f64(xOf(c)) - xOf(a);
  const vy = f64(yOf(c)) - yOf(a);
  const vz = f64(zOf(c)) - zOf(a);
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const inverse = 1 / sqrt(x * x + y * y + z * z);
  return f32x4(f32(x * inverse), f32(y * inverse), f32(z * inverse), 0);
}
