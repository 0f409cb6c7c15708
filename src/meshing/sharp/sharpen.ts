// Extended marching cubes (Kobbelt and others, 2001). Where the source's normals around a patch differ, an edge or a
// corner runs through it. The patch becomes a fan around the point where those planes meet, and the side between two such
// fans is flipped to join their points. Whatever of that would make triangles cross is undone, and tried again more gently.
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { cross, dot, perAxis } from '../../core/vector.js';
import { Edits } from '../edits.js';
import { hasNormal, MARKS, measureTriangle, NORMAL, SHARP, VERTEX, type Frame } from '../surface.js';
import { uncross } from '../uncross.js';
import type { Workpiece } from '../workpiece.js';
import { refineOnLevels } from './level-crossings.js';
import type { Sources } from './source.js';

/** Normals whose cosine is under this, 20°, lie on two faces. A blunter edge is cut off by less than a tenth of a voxel. */
const CREASE = 0.94;
/** A third face is one whose normal has more than this of the direction of the edge between two. */
const CORNER = 0.25;
/** How far from its cube the point of a fan may lie, in voxels. */
const REACH = 0.9;
/** Planes that meet farther than this from the source, in voxels, belong to no edge of it. */
const OFF_SOURCE = 0.25;
/** The patches this many slices below the top of the workpiece have all the neighbours that they could touch. */
const WAITING_SLICES = 4;
const TRIANGLES_PER_STEP = 1 << 11;

/** A patch with an edge or a corner. */
interface Feature {
  first: number;
  size: number;
  /** Its vertices, counter-clockwise. */
  rim: number[];
  /** Where the point of its fan may lie, the best first. */
  points: Vec3[];
}

/** Sharpens the patches that lie well below `top`, and gives the surface's triangles. */
export async function sharpen(surface: Workpiece, top: number, sources: Sources, frame: Frame, task: Task) {
  const limit = top - WAITING_SLICES * frame.spacing[2];
  await refineOnLevels(surface, top, sources, frame, task);
  const creased: Omit<Feature, 'points'>[] = [];
  await task.inSteps(surface.triangleCount, 8 * TRIANGLES_PER_STEP, (from, to) => {
    const { vertices, indices, patchSizes } = surface;
    for (let first = from; first < to; first++) {
      const size = patchSizes[first];
      if (!size) continue;
      const at = 3 * first;
      if (
        vertices[VERTEX * indices[at] + 2] +
          vertices[VERTEX * indices[at + 1] + 2] +
          vertices[VERTEX * indices[at + 2] + 2] >
        3 * limit
      )
        continue;
      patchSizes[first] = 0;
      if (isCreased(surface, first, size)) creased.push({ first, size, rim: rimOf(surface, first, size) });
    }
  });

  const edits = new Edits(surface);
  if (creased.length > 0) await sources.prepare(task);
  let features: Feature[] = [];
  await task.inSteps(creased.length, 256, (from, to) => {
    for (const patch of creased.slice(from, to))
      features.push({ ...patch, points: pointsOf(surface, patch.rim, sources, frame) });
  });
  let nearby = edits.live();
  for (let attempt = 0; ; attempt++) {
    features = features.filter(({ first, points }) => edits.isLive(first) && attempt < points.length);
    if (features.length === 0) return edits.live();
    const firstNew = surface.triangleCount;
    const near = trianglesNear(features, surface, nearby, frame);
    await task.inSteps(features.length, TRIANGLES_PER_STEP, (from, to) => {
      for (const feature of features.slice(from, to)) addFan(edits, feature, feature.points[attempt], frame);
    });
    await joinFans(edits, edits.live(firstNew, near), firstNew, sources, frame, task);
    await uncross(edits, firstNew, frame.clearance, task, near);
    nearby = edits.live(firstNew, near);
  }
}

/** Those of some triangles that lie in the cubes around the features, or may reach into them. It lists a few others too. */
function trianglesNear(
  features: Feature[],
  { vertices, indices }: Workpiece,
  triangles: Uint32Array,
  { spacing }: Frame,
) {
  const isMarked = new Uint8Array(1 << 20);
  const slotOf = (x: number, y: number, z: number) => (x + 1021 * y + 349_529 * z) & (isMarked.length - 1);
  const cubeOf = (triangle: number, a: number) => {
    const at = 3 * triangle;
    const sum =
      vertices[VERTEX * indices[at] + a] +
      vertices[VERTEX * indices[at + 1] + a] +
      vertices[VERTEX * indices[at + 2] + a];
    return Math.floor(sum / (3 * spacing[a]));
  };
  for (const { first } of features) {
    const [x, y, z] = perAxis((a) => cubeOf(first, a));
    for (let i = 0; i < 27; i++)
      isMarked[slotOf(x + (i % 3) - 1, y + (Math.floor(i / 3) % 3) - 1, z + Math.floor(i / 9) - 1)] = 1;
  }
  const near: number[] = [];
  for (let i = 0; i < triangles.length; i++) {
    const triangle = triangles[i];
    const isOfFan = vertices[VERTEX * indices[3 * triangle] + MARKS] === SHARP;
    if (isOfFan || isMarked[slotOf(cubeOf(triangle, 0), cubeOf(triangle, 1), cubeOf(triangle, 2))]) near.push(triangle);
  }
  return near;
}

/** Whether two vertices of a patch lie on different faces. */
function isCreased({ vertices, indices }: Workpiece, first: number, size: number): boolean {
  const [from, to] = [3 * first, 3 * (first + size)];
  // Mostly all normals are within half that angle of the first.
  let isFlat = true;
  for (let i = from + 1; i < to && isFlat; i++) isFlat = cosine(vertices, indices[from], indices[i]) > (CREASE + 3) / 4;
  for (let i = from; i < to && !isFlat; i++) {
    for (let j = from; j < i && hasNormal(vertices, indices[i]); j++) {
      if (cosine(vertices, indices[i], indices[j]) < CREASE && hasNormal(vertices, indices[j])) return true;
    }
  }
  return false;
}

function cosine(vertices: Float64Array, first: number, second: number): number {
  const a = VERTEX * first + NORMAL;
  const b = VERTEX * second + NORMAL;
  return vertices[a] * vertices[b] + vertices[a + 1] * vertices[b + 1] + vertices[a + 2] * vertices[b + 2];
}

/** The loop of the sides that only one triangle of the patch has. */
function rimOf({ indices }: Workpiece, first: number, size: number): number[] {
  const [from, to] = [3 * first, 3 * (first + size)];
  const endOf = (side: number) => indices[side % 3 === 2 ? side - 2 : side + 1];
  const outer: number[] = [];
  for (let side = from; side < to; side++) {
    let other = from;
    while (other < to && (indices[other] !== endOf(side) || endOf(other) !== indices[side])) other++;
    if (other === to) outer.push(side);
  }
  const rim = [indices[outer[0]]];
  while (rim.length < outer.length)
    rim.push(endOf(outer.find((side) => indices[side] === rim[rim.length - 1]) as number));
  return rim;
}

const vectorAt = (vertices: Float64Array, at: number): Vec3 => [vertices[at], vertices[at + 1], vertices[at + 2]];

/** The corner of a patch if it has one; the point of its edge that is nearest to it; and one half as far out. */
function pointsOf({ vertices }: Workpiece, rim: number[], sources: Sources, { spacing, dims }: Frame): Vec3[] {
  const middle = perAxis((a) => rim.reduce((sum, vertex) => sum + vertices[VERTEX * vertex + a], 0) / rim.length);
  const planes: Plane[] = [];
  let [widest, edge] = [1, [0, 0, 0] as Vec3];
  for (const vertex of rim) {
    if (!hasNormal(vertices, vertex)) continue;
    const normal = vectorAt(vertices, VERTEX * vertex + NORMAL);
    for (const other of planes) {
      // Of two faces that look opposite ways, the edge is not known.
      const across = cross(normal, other.normal);
      if (1 - dot(across, across) < widest) [widest, edge] = [1 - dot(across, across), across];
    }
    planes.push({ normal, offset: dot(normal, vectorAt(vertices, VERTEX * vertex)) - dot(normal, middle) });
  }
  const along = perAxis((a) => edge[a] / Math.sqrt(1 - widest));
  const hasCorner = planes.some(({ normal }) => Math.abs(dot(normal, along)) > CORNER);
  const moves = [...(hasCorner ? [meet(planes)] : []), meet([...planes, { normal: along, offset: 0 }])];

  const isInReach = (point: ArrayLike<number>) =>
    spacing.every((edge, a) => {
      const place = point[a] / edge;
      return (
        Math.abs(place - Math.floor(middle[a] / edge) - 0.5) <= 0.5 + REACH &&
        Math.abs(place - (dims[a] - 1) / 2) <= dims[a] / 2 + 0.01
      );
    });
  const points: Vec3[] = [];
  for (const move of moves) {
    const point = perAxis((a) => middle[a] + move[a]);
    if (isInReach(point) && sources.project(...point) <= OFF_SOURCE && isInReach(sources.point)) {
      points.push(vectorAt(sources.point, 0));
    }
  }
  const last = points.at(-1);
  return last ? [...points, perAxis((a) => (last[a] + middle[a]) / 2)] : [];
}

/** The points p with normal · p = offset. */
interface Plane {
  normal: Vec3;
  offset: number;
}

/** The point with the least sum of squared distances to some planes, by Cramer's rule. */
function meet(planes: Plane[]): Vec3 {
  const rows: Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
    [0, 0, 0],
  ];
  const target = [0, 0, 0];
  for (const { normal, offset } of planes) {
    for (let a = 0; a < 3; a++) {
      for (let b = 0; b < 3; b++) rows[a][b] += normal[a] * normal[b];
      target[a] += normal[a] * offset;
    }
  }
  const inverse = [cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1])];
  return perAxis((a) => dot(inverse[a], target) / dot(rows[0], inverse[0]));
}

const scratchNormal = new Float64Array(3);
const isThick = ({ vertices }: Workpiece, a: number, b: number, c: number, { clearance }: Frame) =>
  measureTriangle(vertices, a, b, c, scratchNormal) > 2 * clearance;

function addFan(edits: Edits, { first, size, rim }: Feature, point: Vec3, frame: Frame): void {
  const surface = edits.surface as Workpiece;
  const apex = surface.addVertex(...point);
  surface.vertices[VERTEX * apex + MARKS] = SHARP;
  if (!rim.every((vertex, i) => isThick(surface, apex, vertex, rim[(i + 1) % rim.length], frame))) return;
  rim.forEach((vertex, i) => surface.addTriangle(apex, vertex, rim[(i + 1) % rim.length]));
  edits.replace(
    Array.from({ length: size }, (_, i) => first + i),
    size,
  );
}

/** Flips the side between two fans, of which one is new, where that brings it nearer to the source. */
async function joinFans(
  edits: Edits,
  triangles: Uint32Array,
  firstNew: number,
  sources: Sources,
  frame: Frame,
  task: Task,
): Promise<void> {
  const surface = edits.surface as Workpiece;
  const { vertices, vertexCount } = surface;
  const isSharp = (vertex: number) => vertices[VERTEX * vertex + MARKS] === SHARP;
  const offSource = (a: number, b: number) =>
    sources.project(...perAxis((axis) => (vertices[VERTEX * a + axis] + vertices[VERTEX * b + axis]) / 2));
  /** The triangles of fans by their outer side, where that runs from one face to another. */
  const bySide = new Map<number, number>();
  const joined = new Set<number>();
  await task.inSteps(triangles.length, TRIANGLES_PER_STEP, (from, to) => {
    for (const triangle of triangles.subarray(from, to)) {
      const { indices } = surface;
      const apex = indices[3 * triangle];
      if (!isSharp(apex) || !edits.isLive(triangle)) continue;
      const [a, b] = [indices[3 * triangle + 1], indices[3 * triangle + 2]];
      if (isSharp(b) || cosine(vertices, a, b) > (CREASE + 3) / 4) continue;
      const other = bySide.get(b * vertexCount + a);
      if (other === undefined) bySide.set(a * vertexCount + b, triangle);
      if (other === undefined || triangle < firstNew) continue;
      const far = indices[3 * other];
      const pair = Math.min(apex, far) * vertexCount + Math.max(apex, far);
      if (joined.has(pair) || !isThick(surface, apex, a, far, frame) || !isThick(surface, far, b, apex, frame))
        continue;
      if (offSource(apex, far) > offSource(a, b) + frame.margin) continue;
      joined.add(pair);
      surface.addTriangle(apex, a, far);
      surface.addTriangle(far, b, apex);
      edits.replace([triangle, other], 2);
    }
  });
}
