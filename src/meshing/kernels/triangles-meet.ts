// Whether two triangles of the surface meet anywhere but in the vertices that they share, by the separating axis test.
// A gap under the clearance counts as meeting.
import { clearance } from './frame';
import { newTable } from './list';
import { corners, nextSide, normalOf, previousSide, vertexAt } from './surface';
import { least, most, squared, Vector } from './vector';

/** The cosine between the normals of two neighbours that are folded onto each other: their wedge is under 14°. */
const FOLDED = -0.97;

/** For the normals of two neighbours, of any length. */
export function areFolded(first: Vector, second: Vector): bool {
  const along = first.dot(second);
  return along < 0 && squared(along) > squared(FOLDED) * first.dot(first) * second.dot(second);
}

const normals = newTable<Vector>(2);

export function trianglesMeet(first: i32, second: i32): bool {
  // A bit for each corner of one that the other has too.
  const inFirst = sharedCorners(first, second);
  const inSecond = sharedCorners(second, first);
  // Both start at a shared vertex, if there is one.
  const start = 3 * first + (inFirst ? ctz(inFirst) : 0);
  const otherStart = 3 * second + (inSecond ? ctz(inSecond) : 0);
  const a = vertexAt(start);
  const b = vertexAt(nextSide(start));
  const c = vertexAt(previousSide(start));
  const d = vertexAt(otherStart);
  const e = vertexAt(nextSide(otherStart));
  const f = vertexAt(previousSide(otherStart));
  const shared = popcnt(inFirst);
  if (shared == 1 && spreadApart(a, b, c, e, f)) return false;
  normalOf(first, normals[0]);
  normalOf(second, normals[1]);
  if (shared > 1) return areFolded(normals[0], normals[1]);
  if (shared == 0) return !areApart(a, b, c, d, e, f);
  // Triangles with a common corner meet elsewhere only if the far side of one meets the other.
  return !areApart(a, b, c, e, f, f) || !areApart(b, c, c, d, e, f);
}

function sharedCorners(triangle: i32, other: i32): i32 {
  const first = 3 * triangle;
  return has(other, corners[first]) | (has(other, corners[first + 1]) << 1) | (has(other, corners[first + 2]) << 2);
}

/** 1 if it is a corner of the triangle. */
function has(triangle: i32, vertex: i32): i32 {
  const first = 3 * triangle;
  return i32(corners[first] == vertex) | i32(corners[first + 1] == vertex) | i32(corners[first + 2] == vertex);
}

/** The three corners of each of two shapes. A segment has its second corner twice. */
const points = newTable<Vector>(6);
const axis = new Vector();
const side = new Vector();
const otherSide = new Vector();

/** A quick proof, for most triangles around the vertex `a`: a plane through it has b and c well on one side, and e and f on the other. */
function spreadApart(a: Vector, b: Vector, c: Vector, e: Vector, f: Vector): bool {
  // The plane's normal is the sum of the directions to b and c, less that of those to e and f. It is at most 4 long.
  const toB = 1 / sqrt(a.squaredDistanceTo(b));
  const toC = 1 / sqrt(a.squaredDistanceTo(c));
  const toE = 1 / sqrt(a.squaredDistanceTo(e));
  const toF = 1 / sqrt(a.squaredDistanceTo(f));
  axis.set(
    toB * (b.x - a.x) + toC * (c.x - a.x) - toE * (e.x - a.x) - toF * (f.x - a.x),
    toB * (b.y - a.y) + toC * (c.y - a.y) - toE * (e.y - a.y) - toF * (f.y - a.y),
    toB * (b.z - a.z) + toC * (c.z - a.z) - toE * (e.z - a.z) - toF * (f.z - a.z),
  );
  return least(least(axis.along(a, b), axis.along(a, c)), least(axis.along(e, a), axis.along(f, a))) > 4 * clearance;
}

function areApart(a: Vector, b: Vector, c: Vector, d: Vector, e: Vector, f: Vector): bool {
  points[0].copy(a);
  points[1].copy(b);
  points[2].copy(c);
  points[3].copy(d);
  points[4].copy(e);
  points[5].copy(f);
  // Most pairs lie side by side on one sheet, so the line between their centres and the axes within their planes come first.
  if (separates(axis.between(a, d).add(side.between(b, e)).add(side.between(c, f)))) return true;
  for (let which = 0; which < 2; which++) {
    for (let i = 0; i < 6; i++) if (separates(axis.cross(sideOf(i, side), normals[which]))) return true;
    if (separates(normals[which])) return true;
  }
  for (let other = 3; other < 6; other++) {
    sideOf(other, otherSide);
    for (let i = 0; i < 3; i++) if (separates(axis.cross(sideOf(i, side), otherSide))) return true;
  }
  return false;
}

/** One of the six sides of `points`. */
function sideOf(start: i32, into: Vector): Vector {
  return into.between(points[start], points[nextSide(start)]);
}

function separates(direction: Vector): bool {
  const a = direction.dot(points[0]);
  const b = direction.dot(points[1]);
  const c = direction.dot(points[2]);
  const d = direction.dot(points[3]);
  const e = direction.dot(points[4]);
  const f = direction.dot(points[5]);
  const gap = most(least(least(d, e), f) - most(most(a, b), c), least(least(a, b), c) - most(most(d, e), f));
  return gap > 0 && gap * gap > squared(clearance) * direction.dot(direction);
}
