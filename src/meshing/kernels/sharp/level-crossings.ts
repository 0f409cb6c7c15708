// An offset surface, or the inside of a hollow, has no triangles to hit. Its points are known only by their distance to
// the mesh, which is slow to find. The field's own numbers are right wherever the surface is smooth, so it is found only
// for the vertices where the mesh is bent.
import { crossings, setShare, shareOf } from '../crossings';
import { spacing } from '../frame';
import { List } from '../list';
import { corners, normalOf, vertices } from '../surface';
import { Vector } from '../vector';
import { patchSizes } from '../workpiece';
import { away, fromMesh, fromSources, level } from './sources';

/** A triangle whose normal has a lower cosine with that at one of its vertices lies at a bend. */
const BENT = 0.99;
/** How far the numbers can put a vertex from the true surface, in voxels; and how near Newton's steps must bring it. */
const FARTHEST = 0.5;
const NEAR = 0.01;
const MOST_STEPS = 7;

/** For each vertex, the sum of its triangles' unit normals, and whether it belongs to a patch at a bend. */
const sums = new List<Vector>();
const isAtBend = new List<bool>();
const normal = new Vector();

export function startBends(): void {
  sums.reset(vertices.length);
  isAtBend.reset(vertices.length);
}

export function sumNormals(from: i32, to: i32): void {
  for (let triangle = from; triangle < to; triangle++) {
    normalOf(triangle, normal);
    normal.normalize();
    for (let i = 0; i < 3; i++) sums[corners[3 * triangle + i]].add(normal);
  }
}

export function findBends(from: i32, to: i32): void {
  for (let first = from; first < to; first++) {
    const end = first + patchSizes[first];
    let triangle = first;
    while (triangle < end && !isBent(triangle)) triangle++;
    if (triangle < end) for (let corner = 3 * first; corner < 3 * end; corner++) isAtBend[corners[corner]] = true;
  }
}

function isBent(triangle: i32): bool {
  normalOf(triangle, normal);
  for (let i = 0; i < 3; i++) {
    const sum = sums[corners[3 * triangle + i]];
    if (normal.dot(sum) < BENT * sqrt(normal.dot(normal) * sum.dot(sum))) return true;
  }
  return false;
}

/** Moves onto the sources, and gives normals to, the vertices at bends that have none and are about to be sharpened. */
export function moveOntoLevels(from: i32, to: i32, done: f64, top: f64): void {
  for (let vertex = from; vertex < to; vertex++) {
    // Each has one turn, before any fan comes near it.
    const height = vertices[vertex].z + 1.5 * spacing.z;
    if (!isAtBend[vertex] || height < done || height >= top) continue;
    if (crossings[vertex].step != 0 && !crossings[vertex].hasNormal) moveOntoLevel(vertex);
  }
}

/** Newton's method, with bisection where that would leave the stretch of the edge that is known to hold the crossing. */
function moveOntoLevel(vertex: i32): void {
  const point = vertices[vertex];
  const crossing = crossings[vertex];
  const outward = f64(crossing.step);
  const axis = crossing.axis;
  const start = point[axis];
  if (fromSources(point) > FARTHEST || level == 0) return;
  const ownLevel = level;
  let share = shareOf(vertex);
  let low: f64 = 0;
  let high: f64 = 1;
  // Whether the mesh is farther than the level from the edge's inside end. It is asked only if the numbers were wrong.
  let isFarInside = false;
  for (let step = 0; step < MOST_STEPS; step++) {
    const excess = fromMesh - ownLevel;
    const next = share - excess / (outward * away[axis] * spacing[axis]);
    if (abs(excess) < NEAR && abs(next - share) < 0.1) {
      setShare(vertex, next);
      crossing.setNormal(away, away[axis] < 0 ? -outward : outward);
      return;
    }
    if (step == 0) {
      setShare(vertex, 0);
      fromSources(point);
      isFarInside = fromMesh > ownLevel;
    }
    if (excess > 0 == isFarInside) low = share;
    else high = share;
    share = next > low && next < high ? next : (low + high) / 2;
    setShare(vertex, share);
    fromSources(point);
  }
  point[axis] = start;
}
