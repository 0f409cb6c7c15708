// The one edit of the simplifier replaces the triangles around a vertex, its fan, by triangles from an apex to the same
// ring of neighbours. The apex is one of those neighbours, which is a half-edge collapse, or the vertex moved. Both fans
// must have an axis along which neither is seen folded.
import { clearance } from '../frame';
import { newTable } from '../list';
import { corners, nextSide, previousSide, triangleOf, vertices } from '../surface';
import { least, most, squared, Vector } from '../vector';
import { opposite, sideOf } from './links';

/** A vertex with more neighbours stays, since the work on it grows with their square. */
export const MAX_RING = 48;

/** The cosine between the axis and the steepest triangle that can still be taken as a height field. */
const STEEPEST = 0.02;
/** A new triangle may lean this far from the axis, or a little farther than an old one did. More would stand as a fin. */
const UPRIGHT = 0.5;
/** No new triangle is thinner than this, in voxels, unless an old one was. The normal of a sliver is mostly rounding. */
const SLIVER = 0.02;

/** The way from the centre to a neighbour. */
@unmanaged
export class Spoke extends Vector {
  vertex: i32 = 0;
  /** The triangle between this neighbour and the next, and the side beyond its outer one. */
  triangle: i32 = 0;
  beyond: i32 = 0;
  /** The new triangle in its place, once that is made; or −1 if it gets none. */
  made: i32 = 0;
}

/** A triangle's unit normal. */
@unmanaged
export class Facet extends Vector {
  doubleArea: f64 = 0;
}

export let centre = 0;
/** How many neighbours it has. */
export let size = 0;
/** Counter-clockwise, and the first once more. */
export const ring = newTable<Spoke>(MAX_RING + 1);
/** Of the old triangles, and after `canCollapse` or `canMove` of the new ones. */
export const facets = newTable<Facet>(MAX_RING);
export const newFacets = newTable<Facet>(MAX_RING);
/** The place in `ring` of the apex, or −1 if that is the moved centre; and the place before it. */
export let apexPlace = -1;
export let beforeApex = -1;
/** From the centre to the apex. */
export const apex = new Vector();
/** It is worked out only when it is needed. */
export const axis = new Vector();
let hasAxis = false;
/** The least cosine to the axis, and the square of the least height, that a new triangle may have. */
let leastLean: f64 = 0;
let leastSquaredHeight: f64 = 0;

/** Looks at the fan of a vertex, and tells whether it is small enough. */
export function loadFan(vertex: i32): bool {
  const middle = vertices[vertex];
  const first = sideOf[vertex];
  let count = 0;
  let side = first;
  do {
    if (count == MAX_RING) return false;
    const outer = nextSide(side);
    const spoke = ring[count++];
    spoke.vertex = corners[outer];
    spoke.triangle = triangleOf(side);
    spoke.beyond = opposite[outer];
    spoke.between(middle, vertices[spoke.vertex]);
    side = opposite[previousSide(side)];
  } while (side != first);
  ring[count].copy(ring[0]);
  ring[count].vertex = ring[0].vertex;
  centre = vertex;
  size = count;
  hasAxis = false;
  apex.set(0, 0, 0);
  let thinnest = squared(SLIVER);
  for (let i = 0; i < count; i++) {
    const longest = measure(i, facets[i]);
    if (squared(facets[i].doubleArea) < thinnest * longest) thinnest = squared(facets[i].doubleArea) / longest;
  }
  leastSquaredHeight = most(squared(2 * clearance), thinnest);
  return true;
}

/** Of the triangle from the apex to a neighbour and the next. It gives the square of the longest side. */
function measure(place: i32, facet: Facet): f64 {
  const longest = facet.normalOf(apex, ring[place], ring[place + 1]);
  facet.doubleArea = facet.normalize();
  return longest;
}

export function placeBefore(place: i32): i32 {
  return select(size, place, place == 0) - 1;
}

export function placeAfter(place: i32): i32 {
  return select(0, place + 1, place + 1 == size);
}

/** Whether the new fan has a triangle between that neighbour and the next. */
export function keeps(place: i32): bool {
  return place != apexPlace && place != beforeApex;
}

/** Whether the new fan has an edge to that neighbour that the old one has not. */
export function hasNewEdgeTo(place: i32): bool {
  return keeps(place) && keeps(placeBefore(place));
}

/** Makes a neighbour the apex, and tells whether the new triangles are sound. */
export function canCollapse(place: i32): bool {
  apexPlace = place;
  beforeApex = placeBefore(place);
  apex.copy(ring[place]);
  return isSound();
}

/** The same for the centre, moved by a multiple of a vector. */
export function canMove(direction: Vector, times: f64): bool {
  apexPlace = beforeApex = -1;
  apex.copy(direction).scale(times);
  return isSound();
}

/** Whether no neighbour is farther than this from the plane of the first triangle. */
export function isFlat(within: f64): bool {
  for (let i = 2; i < size; i++) if (abs(ring[i].dot(facets[0])) > within) return false;
  return true;
}

/** The volume that the new fan adds to the solid. */
export function gain(): f64 {
  let sum: f64 = 0;
  for (let i = 0; i < size; i++) if (keeps(i)) sum += newFacets[i].dot(apex) * newFacets[i].doubleArea;
  return sum / 6;
}

function isSound(): bool {
  if (!hasAxis) findAxis();
  for (let i = 0; i < size; i++) {
    if (!keeps(i)) continue;
    const facet = newFacets[i];
    const longest = measure(i, facet);
    if (!(squared(facet.doubleArea) >= leastSquaredHeight * longest && facet.dot(axis) >= leastLean)) return false;
  }
  return true;
}

const sum = new Vector();

/** Starts from the mean normal, and turns towards the steepest triangle, which ends between the faces of an edge. */
function findAxis(): void {
  hasAxis = true;
  sum.set(0, 0, 0);
  for (let i = 0; i < size; i++) sum.add(facets[i]);
  let lean: f64 = 0;
  for (let round = 0; round <= size; round++) {
    axis.copy(sum).normalize();
    lean = 1;
    for (let i = 0; i < size; i++) lean = least(lean, facets[i].dot(axis));
    if (lean > UPRIGHT) break;
    let steepest = 0;
    while (facets[steepest].dot(axis) > lean) steepest++;
    sum.add(facets[steepest]);
  }
  leastLean = lean > STEEPEST ? least(UPRIGHT, 0.8 * lean) : Infinity;
}
