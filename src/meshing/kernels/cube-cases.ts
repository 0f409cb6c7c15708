// The triangles of marching cubes, derived from two rules that make every mesh watertight:
//   1. On a face, each group of adjacent inside corners is cut off by itself. Two that lie across the face from each other
//      are one group only if the face is said to be joined. Both cubes that share the face must say the same.
//   2. No triangle has a side within a face, but for those cuts. The cube next door could use the same side, which
//      would then belong to four triangles.
// A corner is numbered x + 2y + 4z, and an edge 8 × its axis + its lower corner. A face is 2 × its axis, plus 1 for the upper.
import { List, newTable } from './list';
import { squared } from './vector';

export const EDGE_NUMBERS = 24;
/** A loop of more edges, which only joined faces give, cannot be filled by rule 2. */
export const LONGEST_FILLED = 7;

export function axisOfEdge(edge: i32): i32 {
  return edge >> 3;
}

/** 0 or 1: where an edge starts on an axis. */
export function startOfEdge(edge: i32, axis: i32): i32 {
  return (edge >> axis) & 1;
}

export function middleOfEdge(edge: i32, axis: i32): f64 {
  return axis == axisOfEdge(edge) ? 0.5 : f64(startOfEdge(edge, axis));
}

/** The corners of a face run counter-clockwise from outside the cube, and `place` may go round more than once. */
function cornerOfFace(face: i32, place: i32): i32 {
  const axis = face >> 1;
  const turn = (face & 1 ? place : 3 - place) & 3;
  const u = turn == 1 || turn == 2 ? 1 << ((axis + 1) % 3) : 0;
  const v = turn >= 2 ? 1 << ((axis + 2) % 3) : 0;
  return u | v | ((face & 1) << axis);
}

/** The edge from that corner to the next. */
export function edgeOfFace(face: i32, place: i32): i32 {
  const from = cornerOfFace(face, place);
  const to = cornerOfFace(face, place + 1);
  return 8 * ctz(from ^ to) + (from & to);
}

function isInside(inside: i32, face: i32, place: i32): bool {
  return ((inside >> cornerOfFace(face, place)) & 1) != 0;
}

/** For each set of inside corners, as bits, the faces on which two inside corners lie across from each other. */
export const ambiguousFaces = newTable<u8>(256);
for (let inside = 0; inside < 256; inside++) {
  for (let face = 0; face < 6; face++) {
    let changes = 0;
    for (let i = 0; i < 4; i++) changes += i32(isInside(inside, face, i) != isInside(inside, face, i + 1));
    if (changes == 4) ambiguousFaces[inside] = u8(i32(ambiguousFaces[inside]) | (1 << face));
  }
}

/**
 * The patches of the cases that have come up. A patch is one sheet of the surface within a cube: the length of its loop,
 * and then three edges for each triangle, counter-clockwise from outside the solid. A loop of over `LONGEST_FILLED` has
 * its own edges instead. A 0 ends a case.
 */
export const patches = new List<u8>();
/** Where each case starts in `patches`, plus 1. */
const caseStarts = newTable<i32>(256 * 64);

/** Where the patches start for a set of inside corners and one of joined faces, as bits. */
export function caseOf(inside: i32, joined: i32): i32 {
  const key = inside + 256 * joined;
  if (!caseStarts[key]) caseStarts[key] = addCase(inside, joined) + 1;
  return caseStarts[key] - 1;
}

/** Along the closed paths in which the surface meets the cube's faces, the edge after each; or −1. */
const nextEdges = newTable<i32>(EDGE_NUMBERS);
const loop = newTable<i32>(12);

function addCase(inside: i32, joined: i32): i32 {
  const start = patches.length;
  cutFaces(inside, joined);
  for (let first = 0; first < EDGE_NUMBERS; first++) {
    let length = 0;
    for (let edge = first; nextEdges[edge] >= 0; length++) {
      loop[length] = edge;
      edge = nextEdges[edge];
      nextEdges[loop[length]] = -1;
    }
    if (length == 0) continue;
    patches.push(u8(length));
    if (length <= LONGEST_FILLED) triangulate(0, length - 1, true);
    else for (let i = 0; i < length; i++) patches.push(u8(loop[i]));
  }
  patches.push(0);
  return start;
}

function cutFaces(inside: i32, joined: i32): void {
  for (let edge = 0; edge < EDGE_NUMBERS; edge++) nextEdges[edge] = -1;
  for (let face = 0; face < 6; face++) {
    for (let before = 0; before < 4; before++) {
      if (isInside(inside, face, before) || !isInside(inside, face, before + 1)) continue;
      let last = before + ((joined >> face) & 1 ? 3 : 1);
      while (isInside(inside, face, last + 1)) last++;
      nextEdges[edgeOfFace(face, before)] = edgeOfFace(face, last);
    }
  }
}

/** Of all ways to fill a part of `loop`, finds that with the shortest diagonals, and gives their cost. */
function triangulate(first: i32, last: i32, writes: bool): f64 {
  if (last - first < 2) return 0;
  let best = first + 1;
  let lowest = Infinity;
  for (let apex = first + 1; apex < last; apex++) {
    let cost = triangulate(first, apex, false) + triangulate(apex, last, false);
    if (apex > first + 1) cost += diagonalCost(loop[first], loop[apex]);
    if (apex < last - 1) cost += diagonalCost(loop[apex], loop[last]);
    if (cost >= lowest) continue;
    lowest = cost;
    best = apex;
  }
  if (!writes) return lowest;
  patches.push(u8(loop[first]));
  patches.push(u8(loop[best]));
  patches.push(u8(loop[last]));
  triangulate(first, best, true);
  triangulate(best, last, true);
  return lowest;
}

/** The squared length between the middles of two edges, or Infinity if they share a face. */
function diagonalCost(first: i32, second: i32): f64 {
  let sum: f64 = 0;
  for (let axis = 0; axis < 3; axis++) {
    const gap = middleOfEdge(first, axis) - middleOfEdge(second, axis);
    if (gap == 0 && axis != axisOfEdge(first)) return Infinity;
    sum += squared(gap);
  }
  return sum;
}
