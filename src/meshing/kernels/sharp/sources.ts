// The sources' triangles, and how far a point is from the sources. ../../sources.ts finds their nearest point.
import { squaredDistanceToTriangle } from '../../../geometry/point-triangle';
import { crossings } from '../crossings';
import { dims, spacing } from '../frame';
import { project } from '../host';
import { List } from '../list';
import { most, squared, Vector } from '../vector';

/** The triangles of the sources that are no offset surfaces, in the frame. The JavaScript writes them. */
export const sourcePoints = new List<Vector>();
export const sourceCorners = new List<i32>();

export function sourceCorner(triangle: i32, corner: i32): Vector {
  return sourcePoints[sourceCorners[3 * triangle + corner]];
}

const p = new Vector();
const e = new Vector();
const f = new Vector();

/** Whether a point is within a distance of the triangle that a vertex lies on. That is far quicker than to project it. */
export function isNearSourceOf(vertex: i32, point: Vector, distance: f64): bool {
  const triangle = crossings[vertex].source;
  if (triangle < 0) return false;
  const first = sourceCorner(triangle, 0);
  p.between(first, point);
  e.between(first, sourceCorner(triangle, 1));
  f.between(first, sourceCorner(triangle, 2));
  return squaredDistanceToTriangle(p.x, p.y, p.z, e.x, e.y, e.z, f.x, f.y, f.z) <= squared(distance);
}

/** Of the last point that was projected: the unit direction to it from the nearest source's mesh, and its distance from that. */
export const away = new Vector();
export let fromMesh: f64 = 0;
/** That source's own distance from its mesh. */
export let level: f64 = 0;

/** The JavaScript's answer to `project`. */
export function setProjection(x: f64, y: f64, z: f64, distance: f64, ownLevel: f64): void {
  away.set(x, y, z);
  fromMesh = distance;
  level = ownLevel;
}

/** Projects a point, and gives its distance from the nearest source. */
export function fromSources(point: Vector): f64 {
  project(point.x, point.y, point.z);
  return abs(fromMesh - level);
}

/** How far a point is from an edge of the grid's own box, which a solid gets where two sides cut it off. */
export function fromGridEdge(point: Vector): f64 {
  let sum: f64 = 0;
  let farthest: f64 = 0;
  for (let axis = 0; axis < 3; axis++) {
    const half = (dims[axis] * spacing[axis]) / 2;
    const gap = abs(abs(point[axis] + spacing[axis] / 2 - half) - half);
    sum += gap;
    farthest = most(farthest, gap);
  }
  return sum - farthest;
}
