// Holds the new edges of a fan to the triangles that the surface had before simplifying. An upright plane through an
// edge cuts those in a path from one of its ends to the other. The path is straight within each triangle, so if its
// corners are within the limit of the edge, then all of the path is, and all of the edge is as near to the path.
import { List, resize } from '../list';
import { corners, nextSide, previousSide, vertices } from '../surface';
import { clamp, squared, Vector } from '../vector';
import { apex, apexPlace, centre, hasNewEdgeTo, newFacets, placeBefore, ring, size } from './fan';
import { limit } from './limits';
import { isOnSeam, opposite, sideOf } from './links';

/** The original's triangles and their links. */
const originalCorners = new List<i32>();
const originalOpposite = new List<i32>();
const originalSideOf = new List<i32>();
/** For each vertex, the original one that it is or was moved from. It is within the limit of that. */
export const anchors = new List<i32>();

/** Takes the surface and its links, as they are, for the original. */
export function keepOriginal(): void {
  copy(corners, originalCorners);
  copy(opposite, originalOpposite);
  copy(sideOf, originalSideOf);
}

function copy(from: List<i32>, to: List<i32>): void {
  to.length = 0;
  resize(to, from.length);
  memory.copy(to.start, from.start, 4 * from.length);
}

/** The new edge at hand: where it starts, the way to its end, and 1 over the square of its length. */
const start = new Vector();
const edge = new Vector();
let inverseSquare: f64 = 0;
/** The plane's normal, which points to the left of the way that the path takes. */
const left = new Vector();
const up = new Vector();

export function staysNearAnchor(): bool {
  return start.copy(vertices[centre]).add(apex).squaredDistanceTo(vertices[anchors[centre]]) <= squared(limit);
}

export function edgesStayNear(): bool {
  const own = anchors[apexPlace < 0 ? centre : ring[apexPlace].vertex];
  start.copy(vertices[centre]).add(apex);
  for (let i = 0; i < size; i++) {
    if (!hasNewEdgeTo(i)) continue;
    edge.between(apex, ring[i]);
    inverseSquare = 1 / edge.dot(edge);
    up.copy(newFacets[i]).add(newFacets[placeBefore(i)]);
    const other = anchors[ring[i].vertex];
    // A vertex of a seam lacks some of its triangles, so no path starts there.
    if (!(isOnSeam(own) ? hasPath(other, own) : hasPath(own, other))) return false;
  }
  return true;
}

function hasPath(from: i32, to: i32): bool {
  const origin = vertices[from];
  left.cross(up, left.between(origin, vertices[to]));
  const first = originalSideOf[from];
  for (let side = first; side >= 0;) {
    const outer = nextSide(side);
    const inward = previousSide(side);
    if (originalCorners[outer] == to || originalCorners[inward] == to) return true;
    const onRight = left.along(origin, vertices[originalCorners[outer]]);
    const onLeft = left.along(origin, vertices[originalCorners[inward]]);
    if (onRight < 0 && onLeft >= 0 && leadsOn(outer, from, to)) return true;
    side = originalOpposite[inward];
    if (side == first) break;
  }
  return false;
}

const corner = new Vector();

/** Follows the path from a side that it crosses. Each such side runs from the right of the plane to its left. */
function leadsOn(side: i32, from: i32, to: i32): bool {
  const origin = vertices[from];
  let right: Vector = vertices[originalCorners[side]];
  let other: Vector = vertices[originalCorners[nextSide(side)]];
  let onRight = left.along(origin, right);
  let onLeft = left.along(origin, other);
  while (true) {
    corner.blend(right, other, onRight / (onRight - onLeft)).add(start, -1);
    corner.add(edge, -clamp(corner.dot(edge) * inverseSquare, 0, 1));
    const back = originalOpposite[side];
    if (corner.dot(corner) > squared(limit) || back < 0) return false;
    const far = originalCorners[previousSide(back)];
    if (far == to || far == from) return far == to;
    const height = left.along(origin, vertices[far]);
    if (height < 0) {
      right = vertices[far];
      onRight = height;
      side = previousSide(back);
    } else {
      other = vertices[far];
      onLeft = height;
      side = nextSide(back);
    }
  }
}
