// One attempt at sharpening: each feature that is still blunt becomes a fan around the next of its points, and the side
// between two fans is flipped to join their points.
import { addPoint, crossings } from '../crossings';
import { endEdit, isLive, retire } from '../edits';
import { clearance, margin, spacing } from '../frame';
import { List } from '../list';
import { addTriangle, centreOf, corners, isWiderThan, SHARP, triangleCount, vertexAt, vertices } from '../surface';
import { nearby } from '../uncross';
import { least, most, Vector } from '../vector';
import { fanPoints } from './feature-points';
import { Feature, features, HALF_CREASE, rims } from './features';
import { PairMap } from './pair-map';

/** Cubes are hashed into a table of this many slots, with these strides along y and z. */
const SLOTS = 1 << 19;
const ROW = 521;
const SLICE = 41_947;
/** Whether a cube is next to a feature's, or shares the slot of one that is. */
const isNearFeature = new List<bool>();
/** The first triangle of this attempt. */
let firstNew = 0;
let nearbyCount = 0;
/** The triangles of fans by their outer side, where that runs from one face to another; and the points that are joined. */
const sides = new PairMap();

export function startSharpening(): void {
  features.length = rims.length = fanPoints.length = nearby.length = 0;
  nearby.extend(triangleCount());
  for (let triangle = 0; triangle < nearby.length; triangle++) nearby[triangle] = triangle;
}

/** Keeps the features that are blunt and have a point left, and counts them. */
export function startAttempt(): i32 {
  let count = 0;
  for (let i = 0; i < features.length; i++) {
    if (isLive(features[i].first) && features[i].nextPoint < features[i].pointsEnd) features[count++] = features[i];
  }
  features.length = count;
  if (count > 0) isNearFeature.reset(SLOTS);
  firstNew = triangleCount();
  nearbyCount = 0;
  return count;
}

function slotOf(triangle: i32): i32 {
  // The border's cubes start at −1.
  const x = i32(centreOf(triangle, 0) / spacing.x + 1);
  const y = i32(centreOf(triangle, 1) / spacing.y + 1);
  const z = i32(centreOf(triangle, 2) / spacing.z + 1);
  return x + ROW * y + SLICE * z;
}

export function markFeatures(from: i32, to: i32): void {
  for (let i = from; i < to; i++) {
    const slot = slotOf(features[i].first);
    for (let z = -1; z <= 1; z++) {
      for (let y = -1; y <= 1; y++) {
        for (let x = -1; x <= 1; x++) isNearFeature[(slot + x + ROW * y + SLICE * z) & (SLOTS - 1)] = true;
      }
    }
  }
}

/** Of some of `nearby`, keeps those that lie in the cubes around the features, or may reach into them. */
export function keepNearFeatures(from: i32, to: i32): void {
  for (let i = from; i < to; i++) {
    const triangle = nearby[i];
    if (!isLive(triangle)) continue;
    if (vertexAt(3 * triangle).mark == SHARP || isNearFeature[slotOf(triangle) & (SLOTS - 1)]) {
      nearby[nearbyCount++] = triangle;
    }
  }
  if (to == nearby.length) nearby.length = nearbyCount;
}

function isThick(a: i32, b: i32, c: i32): bool {
  return isWiderThan(2 * clearance, a, b, c);
}

function addNearby(a: i32, b: i32, c: i32): void {
  nearby.push(triangleCount());
  addTriangle(a, b, c);
}

export function addFans(from: i32, to: i32): void {
  for (let i = from; i < to; i++) addFan(features[i]);
}

function addFan(feature: Feature): void {
  const point = fanPoints[feature.nextPoint++];
  const apex = addPoint(point.x, point.y, point.z);
  vertices[apex].mark = SHARP;
  const start = feature.rimStart;
  const end = feature.rimEnd;
  for (let i = start; i < end; i++) if (!isThick(apex, rims[i], rims[i + 1 < end ? i + 1 : start])) return;
  for (let i = start; i < end; i++) addNearby(apex, rims[i], rims[i + 1 < end ? i + 1 : start]);
  for (let i = 0; i < feature.size; i++) retire(feature.first + i);
  endEdit();
}

export function startJoining(): void {
  sides.reset(vertices.length);
}

/** For some of `nearby`: flips the side between two fans, of which one is new, where that brings it nearer to the source. */
export function joinFans(from: i32, to: i32): void {
  for (let i = from; i < to; i++) {
    const triangle = nearby[i];
    const apex = corners[3 * triangle];
    if (vertices[apex].mark != SHARP || !isLive(triangle)) continue;
    const a = corners[3 * triangle + 1];
    const b = corners[3 * triangle + 2];
    if (vertices[b].mark == SHARP || crossings[a].cosineTo(crossings[b]) > HALF_CREASE) continue;
    const other = sides.get(b, a);
    if (other < 0) sides.set(a, b, triangle);
    if (other < 0 || triangle < firstNew) continue;
    const far = corners[3 * other];
    if (sides.get(min(apex, far), max(apex, far)) >= 0 || !isThick(apex, a, far) || !isThick(far, b, apex)) continue;
    if (!isNoFartherFlipped(a, b, apex, far)) continue;
    sides.set(min(apex, far), max(apex, far), triangle);
    addNearby(apex, a, far);
    addNearby(far, b, apex);
    retire(triangle);
    retire(other);
    endEdit();
  }
}

const middle = new Vector();
const normal = new Vector();
const otherNormal = new Vector();

/** Whether the middle between two fans' points is as near to the source as that of their side from `a` to `b`. */
function isNoFartherFlipped(a: i32, b: i32, apex: i32, far: i32): bool {
  const before = offWedge(a, b, middle.blend(vertices[a], vertices[b], 0.5));
  return offWedge(a, b, middle.blend(vertices[apex], vertices[far], 0.5)) <= before + margin;
}

/** How far a point is from the wedge that the source's planes at two vertices form. */
function offWedge(a: i32, b: i32, point: Vector): f64 {
  const overA = crossings[a].readNormal(normal).along(vertices[a], point);
  const overB = crossings[b].readNormal(otherNormal).along(vertices[b], point);
  const isConvex = normal.add(otherNormal, -1).along(vertices[a], vertices[b]) < 0;
  return abs(isConvex ? most(overA, overB) : least(overA, overB));
}
