// A triangle is measured in its own frame, by seven linear functions of a point: the height over its plane, and for
// each edge the place along it, from its middle, and across it, outward.
import { add, corner, dot3, lower, mul, scale, sub, upper, weigh, xOf, yOf, zOf } from './vector';

// The frame of the triangle in hand. Each of these is three vectors, for x, y and z, with a lane for each edge.
/** The corners a, b and c, at which the edges start, and a again. */
export const STARTS = memory.data(48, 16);
/** The unit directions of the edges. */
export const ALONG = memory.data(48, 16);
/** The same across them, with the normal in the fourth lane. */
export const ACROSS = memory.data(48, 16);
/** One vector: half the length of each edge. */
const HALVES = memory.data(16, 16);
/** For each lane of `ALONG` and then of `ACROSS`, a vector of what four points add to it. */
const LANES = memory.data(128, 16);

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
  const n = unitNormal(a, b, c);
  v128.store(STARTS, f32x4(xOf(a), xOf(b), xOf(c), xOf(a)));
  v128.store(STARTS, f32x4(yOf(a), yOf(b), yOf(c), yOf(a)), 16);
  v128.store(STARTS, f32x4(zOf(a), zOf(b), zOf(c), zOf(a)), 32);
  const edgeX = edgesOf(onAxis(STARTS, 0));
  const edgeY = edgesOf(onAxis(STARTS, 1));
  const edgeZ = edgesOf(onAxis(STARTS, 2));
  const lengths = f32x4.sqrt(dot3(edgeX, edgeY, edgeZ, edgeX, edgeY, edgeZ));
  const inverse = f32x4.div(f32x4.splat(1), lengths);
  const alongX = mul(edgeX, inverse);
  const alongY = mul(edgeY, inverse);
  const alongZ = mul(edgeZ, inverse);
  v128.store(ALONG, alongX);
  v128.store(ALONG, alongY, 16);
  v128.store(ALONG, alongZ, 32);
  v128.store(ACROSS, f32x4.replace_lane(sub(scale(alongY, zOf(n)), scale(alongZ, yOf(n))), 3, xOf(n)));
  v128.store(ACROSS, f32x4.replace_lane(sub(scale(alongZ, xOf(n)), scale(alongX, zOf(n))), 3, yOf(n)), 16);
  v128.store(ACROSS, f32x4.replace_lane(sub(scale(alongX, yOf(n)), scale(alongY, xOf(n))), 3, zOf(n)), 32);
  v128.store(HALVES, scale(lengths, 0.5));
}

/** By how much a step changes the functions of `ALONG` or `ACROSS`. */
export function changeOf(table: usize, step: v128): v128 {
  return weigh(step, onAxis(table, 0), onAxis(table, 1), onAxis(table, 2));
}

function valuesAt(table: usize, point: v128): v128 {
  const x = sub(f32x4.splat(xOf(point)), onAxis(STARTS, 0));
  const y = sub(f32x4.splat(yOf(point)), onAxis(STARTS, 1));
  const z = sub(f32x4.splat(zOf(point)), onAxis(STARTS, 2));
  return dot3(x, y, z, onAxis(table, 0), onAxis(table, 1), onAxis(table, 2));
}

export function alongAt(point: v128): v128 {
  return sub(inline.always(valuesAt(ALONG, point)), v128.load(HALVES));
}

export function acrossAt(point: v128): v128 {
  return inline.always(valuesAt(ACROSS, point));
}

/** Sets the four points that are measured at once: each is so many times one step, and so many times another, from a given point. */
export function setLanes(one: v128, times: v128, other: v128, otherTimes: v128): void {
  inline.always(storeLanes(LANES, changeOf(ALONG, one), times, changeOf(ALONG, other), otherTimes));
  inline.always(storeLanes(LANES + 64, changeOf(ACROSS, one), times, changeOf(ACROSS, other), otherTimes));
}

function storeLanes(at: usize, a: v128, times: v128, b: v128, otherTimes: v128): void {
  v128.store(at, add(scale(times, xOf(a)), scale(otherTimes, xOf(b))));
  v128.store(at, add(scale(times, yOf(a)), scale(otherTimes, yOf(b))), 16);
  v128.store(at, add(scale(times, zOf(a)), scale(otherTimes, zOf(b))), 32);
  v128.store(at, add(scale(times, f32x4.extract_lane(a, 3)), scale(otherTimes, f32x4.extract_lane(b, 3))), 48);
}

/** The squared distances of those four points, from the functions' values at the given one. */
export function squaredDistances(along: v128, across: v128): v128 {
  const acrossA = add(f32x4.shuffle(across, across, 0, 0, 0, 0), v128.load(LANES, 64));
  const acrossB = add(f32x4.shuffle(across, across, 1, 1, 1, 1), v128.load(LANES, 80));
  const acrossC = add(f32x4.shuffle(across, across, 2, 2, 2, 2), v128.load(LANES, 96));
  const height = add(f32x4.shuffle(across, across, 3, 3, 3, 3), v128.load(LANES, 112));
  const toA = inline.always(toEdge(0, f32x4.shuffle(along, along, 0, 0, 0, 0), acrossA));
  const toB = inline.always(toEdge(1, f32x4.shuffle(along, along, 1, 1, 1, 1), acrossB));
  const toC = inline.always(toEdge(2, f32x4.shuffle(along, along, 2, 2, 2, 2), acrossC));
  const outside = f32x4.gt(upper(acrossA, upper(acrossB, acrossC)), f32x4.splat(-EDGE_MARGIN));
  return add(mul(height, height), v128.and(outside, lower(toA, lower(toB, toC))));
}

/** The squared distance to an edge, within the triangle's plane. */
function toEdge(edge: usize, along: v128, across: v128): v128 {
  const half = v128.load32_splat(HALVES + edge * 4);
  const past = sub(upper(f32x4.abs(add(along, v128.load(LANES + edge * 16))), half), half);
  return add(mul(past, past), mul(across, across));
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
