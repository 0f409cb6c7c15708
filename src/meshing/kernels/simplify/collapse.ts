// Takes the centre of a fan out, by collapsing it into the neighbour that moves the surface least.
import { newTable } from '../list';
import { corners, FLAT, nextSide, previousSide, vertices } from '../surface';
import { most, squared } from '../vector';
import { deviation } from './deviation';
import { apex, apexPlace, canCollapse, centre, facets, hasNewEdgeTo, MAX_RING, ring, size } from './fan';
import { colorWeight, exact, IN_PLANE, limit } from './limits';
import { isOnSeam, opposite, sideOf } from './links';
import { tryReplacing } from './replace';

/** How many neighbours are tried as the apex. */
const TRIES = 4;
/** How much length counts against deviation in choosing among them. On a flat face the nearest wins, which avoids slivers. */
const LENGTH_WEIGHT = 1e-5;
/** The longest edge to a vertex of a seam, in voxels. */
const LONGEST_AT_SEAM = 4;
/** A triangle between vertices of flat faces lies in such a face if twice its area is over this, in voxels. */
const IN_FLAT_FACE = 4;

/** The square of each neighbour's cost. */
const costs = newTable<f64>(MAX_RING);

/** Gives 0 if it has taken the centre out, and else the cost that must be allowed to try it again. */
export function collapse(allowed: f64): f64 {
  rateNeighbours();
  for (let tries = min(TRIES, size); tries > 0; tries--) {
    let place = 0;
    for (let i = 1; i < size; i++) place = select(i, place, costs[i] < costs[place]);
    const cost = sqrt(costs[place]);
    costs[place] = Infinity;
    if (cost > allowed) return cost;
    if (reachesSeam(place) || !canCollapse(place) || tiltsFlatFace() || !staysManifold()) continue;
    const moved = cost < 1.1 * IN_PLANE && !colorWeight ? 2 * IN_PLANE : deviation();
    if (moved <= 2 * limit && tryReplacing(moved)) return 0;
  }
  return Infinity;
}

/** A neighbour's cost is its root mean square distance from the planes of the fan, which one quadric gives. */
function rateNeighbours(): void {
  let xx: f64 = 0;
  let yy: f64 = 0;
  let zz: f64 = 0;
  let xy: f64 = 0;
  let xz: f64 = 0;
  let yz: f64 = 0;
  for (let i = 0; i < size; i++) {
    const facet = facets[i];
    const x = facet.x * facet.doubleArea;
    const y = facet.y * facet.doubleArea;
    xx += x * facet.x;
    xy += x * facet.y;
    xz += x * facet.z;
    yy += y * facet.y;
    yz += y * facet.z;
    zz += facet.z * facet.doubleArea * facet.z;
  }
  const perArea = 1 / (xx + yy + zz);
  for (let i = 0; i < size; i++) {
    const p = ring[i];
    const sum = p.x * (xx * p.x + 2 * (xy * p.y + xz * p.z)) + p.y * (yy * p.y + 2 * yz * p.z) + zz * p.z * p.z;
    costs[i] = most(squared(IN_PLANE), sum * perArea) * squared(1 + LENGTH_WEIGHT * p.dot(p));
  }
}

/** Whether a collapse would draw a long edge to a seam. Its close vertices would get slivers, which are slow to work on. */
function reachesSeam(place: i32): bool {
  const isFromSeam = isOnSeam(ring[place].vertex);
  for (let i = 0; i < size; i++) {
    if (!isFromSeam && !isOnSeam(ring[i].vertex)) continue;
    if (ring[i].squaredDistanceTo(ring[place]) > squared(LONGEST_AT_SEAM)) return true;
  }
  return false;
}

function isOnFlat(vertex: i32): bool {
  return vertices[vertex].mark == FLAT;
}

function tiltsFlatFace(): bool {
  if (!isOnFlat(centre)) return false;
  for (let i = 0; i < size; i++) {
    const isFlat = isOnFlat(ring[i].vertex) && isOnFlat(ring[i + 1].vertex) && facets[i].doubleArea > IN_FLAT_FACE;
    if (isFlat && abs(facets[i].dot(apex)) > 2 * exact) return true;
  }
  return false;
}

/** Whether none of the new edges is there already. One between two vertices of a seam might be, in the other piece. */
function staysManifold(): bool {
  const top = ring[apexPlace].vertex;
  for (let i = 0; i < size; i++) {
    if (!hasNewEdgeTo(i)) continue;
    const other = ring[i].vertex;
    if (isOnSeam(other) ? isOnSeam(top) || areJoined(top, other) : areJoined(other, top)) return false;
  }
  return true;
}

/** The first vertex must be on no seam. */
function areJoined(vertex: i32, other: i32): bool {
  const first = sideOf[vertex];
  let side = first;
  do {
    if (corners[nextSide(side)] == other) return true;
    side = opposite[previousSide(side)];
  } while (side != first);
  return false;
}
