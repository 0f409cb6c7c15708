// Where the edge or the corner of a feature lies: where the source's planes at its vertices meet.
import { crossings } from '../crossings';
import { clearance, dims, spacing } from '../frame';
import { List, newTable } from '../list';
import { vertices } from '../surface';
import { Vector } from '../vector';
import { Feature, features, rims } from './features';
import { away, fromGridEdge, fromMesh, fromSources, isNearSourceOf, level } from './sources';

/** A third face is one whose normal has more than this of the direction of the edge between two. */
const CORNER = 0.25;
/** How far from its cube the point of a fan may lie, in voxels. Under 1, it can meet only triangles of the cubes next door. */
const REACH = 0.9;
/** Planes that meet farther than this from the source, in voxels, belong to no edge of it. */
const OFF_SOURCE = 0.25;
/** A point that is this near to it lies on it, but for the rounding of the normals. */
const ON_SOURCE = 1e-5;

/** For each feature, the best first: its corner if it has one; the nearest point of its edge; and one half as far out. */
export const fanPoints = new List<Vector>();

export function findFanPoints(from: i32, to: i32): void {
  for (let i = from; i < to; i++) {
    features[i].nextPoint = fanPoints.length;
    addPointsOf(features[i]);
    features[i].pointsEnd = fanPoints.length;
  }
}

const middle = new Vector();
const normals = newTable<Vector>(12);
const edge = new Vector();
const point = new Vector();

function addPointsOf(feature: Feature): void {
  middle.set(0, 0, 0);
  for (let i = feature.rimStart; i < feature.rimEnd; i++) middle.add(vertices[rims[i]]);
  middle.scale(1 / f64(feature.rimEnd - feature.rimStart));
  for (let row = 0; row < 3; row++) matrix[row].set(0, 0, 0);
  target.set(0, 0, 0);
  edge.set(0, 0, 0);
  let count = 0;
  for (let i = feature.rimStart; i < feature.rimEnd; i++) {
    if (!crossings[rims[i]].hasNormal) continue;
    const normal = crossings[rims[i]].readNormal(normals[count]);
    for (let other = 0; other < count; other++) {
      point.cross(normal, normals[other]);
      if (point.dot(point) > edge.dot(edge)) edge.copy(point);
    }
    addPlane(normal, normal.along(middle, vertices[rims[i]]));
    count++;
  }

  edge.normalize();
  let hasCorner = false;
  for (let i = 0; i < count; i++) if (abs(normals[i].dot(edge)) > CORNER) hasCorner = true;
  if (hasCorner) tryMeeting(feature);
  addPlane(edge, 0);
  tryMeeting(feature);
  if (fanPoints.length == feature.nextPoint) return;
  point.blend(fanPoints[fanPoints.length - 1], middle, 0.5);
  fanPoints.add().copy(point);
}

/** The normal equations for the point with the least sum of squared distances to some planes, from `middle`. */
const matrix = newTable<Vector>(3);
const target = new Vector();

/** The plane of the points p with normal · p = offset. */
function addPlane(normal: Vector, offset: f64): void {
  for (let row = 0; row < 3; row++) matrix[row].add(normal, normal[row]);
  target.add(normal, offset);
}

const cofactors = new Vector();

/** Adds the point of the source where the planes meet, if there is one. */
function tryMeeting(feature: Feature): void {
  // By Cramer's rule. The point is no number, or far off, if the planes do not fix one.
  for (let row = 0; row < 3; row++) {
    cofactors.cross(matrix[(row + 1) % 3], matrix[(row + 2) % 3]);
    point[row] = middle[row] + cofactors.dot(target) / cofactors.dot(matrix[row]);
  }
  if (!isInReach()) return;
  if (!isOnSourceAround(feature) && fromGridEdge(point) >= clearance) {
    if (fromSources(point) > OFF_SOURCE) return;
    point.add(away, level - fromMesh);
  }
  if (isInReach()) fanPoints.add().copy(point);
}

function isOnSourceAround(feature: Feature): bool {
  for (let i = feature.rimStart; i < feature.rimEnd; i++) if (isNearSourceOf(rims[i], point, ON_SOURCE)) return true;
  return false;
}

/** Whether `point` is near the cube that holds `middle`, and within the grid. */
function isInReach(): bool {
  for (let axis = 0; axis < 3; axis++) {
    const place = point[axis] / spacing[axis];
    if (!(abs(place - floor(middle[axis] / spacing[axis]) - 0.5) <= 0.5 + REACH)) return false;
    if (place < -0.51 || place > dims[axis] - 0.49) return false;
  }
  return true;
}
