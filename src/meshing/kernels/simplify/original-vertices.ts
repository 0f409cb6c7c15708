// Holds a new fan to the vertices that the surface had before simplifying. Each triangle lists those that it stands for.
import { nearestWeights, squaredDistanceToTriangle } from '../../../geometry/point-triangle';
import { List, newTable, resize } from '../list';
import { triangleCount, vertices } from '../surface';
import { least, squared, Vector } from '../vector';
import { colorBetween, largestChannel } from './deviation';
import { apex, apexPlace, centre, keeps, MAX_RING, newFacets, ring, size } from './fan';
import { colorWeight, limit } from './limits';

/** A point whose weights for a triangle's corners are no lower than this lies over it, but for rounding. */
const OVER = -1e-9;

/** For each vertex, the triangle that stands for it, or −1. The JavaScript writes them first, and reads them last. */
export const owners = new List<i32>();
/** Linked lists of original vertices: the first of each triangle, and the next after each; or −1. */
export const firstOwned = new List<i32>();
const nextOwned = new List<i32>();

export function listOwned(): void {
  firstOwned.reset(triangleCount(), 255);
  resize(nextOwned, vertices.length);
  for (let vertex = 0; vertex < owners.length; vertex++) if (owners[vertex] >= 0) own(owners[vertex], vertex);
}

function own(triangle: i32, vertex: i32): void {
  nextOwned[vertex] = firstOwned[triangle];
  firstOwned[triangle] = vertex;
}

/** Notes in `owners` that a triangle has got this number. */
export function noteOwner(triangle: i32, number: i32): void {
  for (let vertex = firstOwned[triangle]; vertex >= 0; vertex = nextOwned[vertex]) owners[vertex] = number;
}

/** The original vertices of the last fan, each followed by the place of its new triangle. */
const found = new List<i32>();
/** The places of the new triangles, which are listed once a vertex needs them. */
const places = newTable<i32>(MAX_RING);
let placeCount = 0;
/** The way from the apex to each neighbour. */
const edges = newTable<Vector>(MAX_RING + 1);
/** For each place, the gradients of the weights of its new triangle's two corners on the ring. */
const gradients = newTable<Vector>(2 * MAX_RING);
const origin = new Vector();
/** From the apex to the vertex at hand. */
const point = new Vector();

/** Whether each original vertex of the old fan is within the limit of a new triangle. It notes which, for `handOver`. */
export function staysNearVertices(countsCentre: bool): bool {
  found.length = placeCount = 0;
  if (countsCentre && !findHolder(centre)) return false;
  for (let i = 0; i < size; i++) {
    for (let vertex = firstOwned[ring[i].triangle]; vertex >= 0; vertex = nextOwned[vertex]) {
      if (!findHolder(vertex)) return false;
    }
  }
  return true;
}

/** Gives the vertices that `staysNearVertices` has placed to the new triangles, once those are made. */
export function handOver(): void {
  for (let i = 0; i < found.length; i += 2) own(ring[found[i + 1]].made, found[i]);
  for (let i = 0; i < size; i++) firstOwned[ring[i].triangle] = -1;
}

function listPlaces(): void {
  origin.copy(vertices[centre]).add(apex);
  for (let i = 0; i <= size; i++) edges[i].between(apex, ring[i]);
  for (let i = 0; i < size; i++) {
    if (!keeps(i)) continue;
    places[placeCount++] = i;
    // Each corner's weight grows at right angles to the other corner's edge.
    const scale = 1 / newFacets[i].doubleArea;
    gradients[2 * i].cross(edges[i + 1], newFacets[i]).scale(scale);
    gradients[2 * i + 1].cross(newFacets[i], edges[i]).scale(scale);
  }
}

/** Finds a new triangle that an original vertex lies over, or else the nearest; if any is within the limit. */
function findHolder(vertex: i32): bool {
  if (placeCount == 0) listPlaces();
  point.between(origin, vertices[vertex]);
  let holder = placeUnder(vertex);
  if (holder < 0) holder = nearestPlace(vertex);
  const at = found.extend(2);
  found[at] = vertex;
  found[at + 1] = holder;
  return holder >= 0;
}

function placeUnder(vertex: i32): i32 {
  for (let i = 0; i < placeCount; i++) {
    const place = places[i];
    const u = gradients[2 * place].dot(point);
    const v = gradients[2 * place + 1].dot(point);
    if (least(least(u, v), 1 - u - v) < OVER || abs(newFacets[place].dot(point)) > limit) continue;
    if (colorWeight && colorError(vertex, place, u, v) > limit) continue;
    // The next vertex mostly lies over the same one.
    places[i] = places[0];
    places[0] = place;
    return place;
  }
  return -1;
}

function nearestPlace(vertex: i32): i32 {
  let best = -1;
  let nearest = squared(limit);
  for (let i = 0; i < placeCount; i++) {
    const place = places[i];
    if (abs(newFacets[place].dot(point)) > limit) continue;
    const e = edges[place];
    const f = edges[place + 1];
    const distance = squaredDistanceToTriangle(point.x, point.y, point.z, e.x, e.y, e.z, f.x, f.y, f.z);
    if (distance > nearest) continue;
    if (colorWeight && colorError(vertex, place, nearestWeights.u, nearestWeights.v) > limit) continue;
    nearest = distance;
    best = place;
  }
  return best;
}

const error = new Vector();
const tint = new Vector();

/** How far a vertex's colour is from that of a new triangle, where its corners on the ring have the weights `u` and `v`. */
function colorError(vertex: i32, place: i32, u: f64, v: f64): f64 {
  const first = apexPlace < 0 ? centre : ring[apexPlace].vertex;
  colorBetween(vertex, first, error);
  error.add(colorBetween(first, ring[place].vertex, tint), u);
  return largestChannel(error.add(colorBetween(first, ring[place + 1].vertex, tint), v));
}
