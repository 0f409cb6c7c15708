// The nearest point of the sources, which ../../sources.ts finds.
import { dims, spacing } from '../frame';
import { project } from '../host';
import { most, Vector } from '../vector';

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
