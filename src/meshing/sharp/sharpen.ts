// Extended marching cubes (Kobbelt and others, 2001). Where the source's normals around a patch differ, an edge or a
// corner runs through it. The patch becomes a fan around the point where those planes meet, and the side between two such
// fans is flipped to join their points. Whatever of that would make triangles cross is undone, and tried again more gently.
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { Edits } from '../edits.js';
import { centreOf, hasNormal, MARKS, measureTriangle, NORMAL, SHARP, VERTEX, type Frame } from '../surface.js';
import type { Heights } from '../smooth.js';
import { uncross } from '../uncross.js';
import type { Workpiece } from '../workpiece.js';
import { featurePoints } from './feature-points.js';
import { refineOnLevels } from './level-crossings.js';
import type { Sources } from './source.js';

/** Normals whose cosine is under this, 20°, lie on two faces. A blunter edge is cut off by less than a tenth of a voxel. */
const CREASE = 0.94;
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
export async function sharpen(surface: Workpiece, [done, top]: Heights, sources: Sources, frame: Frame, task: Task) {
  const limit = top - WAITING_SLICES * frame.spacing[2];
  await refineOnLevels(surface, [done, top], sources, frame, task);
  const creased: Omit<Feature, 'points'>[] = [];
  await task.inSteps(surface.triangleCount, 8 * TRIANGLES_PER_STEP, (from, to) => {
    const { patchSizes } = surface;
    for (let first = from; first < to; first++) {
      const size = patchSizes[first];
      if (!size || centreOf(surface, first, 2) > limit) continue;
      patchSizes[first] = 0;
      if (isCreased(surface, first, size)) creased.push({ first, size, rim: rimOf(surface, first, size) });
    }
  });

  const edits = new Edits(surface);
  if (creased.length > 0) await sources.prepare(task);
  let features: Feature[] = [];
  await task.inSteps(creased.length, 256, (from, to) => {
    for (const { first, size, rim } of creased.slice(from, to)) {
      features.push({ first, size, rim, points: featurePoints(surface.vertices, rim, sources, frame) });
    }
  });
  let nearby = edits.live();
  for (let attempt = 0; ; attempt++) {
    features = features.filter(({ first, points }) => edits.isLive(first) && attempt < points.length);
    if (features.length === 0) return edits.live();
    const firstNew = surface.triangleCount;
    const near = await trianglesNear(features, surface, nearby, frame, task);
    await task.inSteps(features.length, TRIANGLES_PER_STEP, (from, to) => {
      for (const feature of features.slice(from, to)) addFan(edits, feature, feature.points[attempt], frame);
    });
    await joinFans(edits, edits.live(firstNew, near), firstNew, sources, frame, task);
    await uncross(edits, firstNew, frame.clearance, task, near);
    nearby = edits.live(firstNew, near);
  }
}

/** Those of some triangles that lie in the cubes around the features, or may reach into them. It lists a few others too. */
async function trianglesNear(
  features: Feature[],
  surface: Workpiece,
  triangles: Uint32Array,
  { spacing }: Frame,
  task: Task,
) {
  const isMarked = new Uint8Array(SLOTS);
  for (const { first } of features) {
    const slot = slotOf(surface, first, spacing);
    for (const step of AROUND) isMarked[(slot + step) & (SLOTS - 1)] = 1;
  }
  const near: number[] = [];
  await task.inSteps(triangles.length, 64 * TRIANGLES_PER_STEP, (from, to) =>
    addMarked(surface, triangles.subarray(from, to), isMarked, spacing, near),
  );
  return near;
}

function addMarked(surface: Workpiece, triangles: Uint32Array, isMarked: Uint8Array, spacing: Vec3, marked: number[]) {
  const { vertices, indices } = surface;
  for (let i = 0; i < triangles.length; i++) {
    const triangle = triangles[i];
    const isOfFan = vertices[VERTEX * indices[3 * triangle] + MARKS] === SHARP;
    if (isOfFan || isMarked[slotOf(surface, triangle, spacing)]) marked.push(triangle);
  }
}

/** Cubes are hashed into a table of this many slots, with these strides along y and z. */
const SLOTS = 1 << 19;
const [ROW, SLICE] = [521, 41_947];
const AROUND = [-SLICE, 0, SLICE].flatMap((z) => [-ROW, 0, ROW].flatMap((y) => [z + y - 1, z + y, z + y + 1]));

function slotOf(surface: Workpiece, triangle: number, spacing: Vec3): number {
  // The border's cubes start at −1.
  const x = (centreOf(surface, triangle, 0) / spacing[0] + 1) | 0;
  const y = (centreOf(surface, triangle, 1) / spacing[1] + 1) | 0;
  const z = (centreOf(surface, triangle, 2) / spacing[2] + 1) | 0;
  return (x + ROW * y + SLICE * z) & (SLOTS - 1);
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

const scratchNormal = new Float64Array(3);
const isThick = ({ vertices }: Workpiece, a: number, b: number, c: number, { clearance }: Frame) =>
  measureTriangle(vertices, a, b, c, scratchNormal) > 2 * clearance;

function addFan(edits: Edits, { first, size, rim }: Feature, point: Vec3, frame: Frame): void {
  const surface = edits.surface as Workpiece;
  const apex = surface.addVertex(point[0], point[1], point[2]);
  surface.vertices[VERTEX * apex + MARKS] = SHARP;
  if (!rim.every((vertex, i) => isThick(surface, apex, vertex, rim[(i + 1) % rim.length], frame))) return;
  rim.forEach((vertex, i) => surface.addTriangle(apex, vertex, rim[(i + 1) % rim.length]));
  edits.replace(
    rim.map((_, i) => first + i),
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
  const middle = (a: number, b: number, axis: number) =>
    (vertices[VERTEX * a + axis] + vertices[VERTEX * b + axis]) / 2;
  const offSource = (a: number, b: number) => {
    const [x, y, z] = [middle(a, b, 0), middle(a, b, 1), middle(a, b, 2)];
    return Math.min(sources.fromGridEdge(x, y, z), sources.project(x, y, z));
  };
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
      const off = offSource(apex, far) - frame.margin;
      if (off > 0 && off > offSource(a, b)) continue;
      joined.add(pair);
      surface.addTriangle(apex, a, far);
      surface.addTriangle(far, b, apex);
      edits.replace([triangle, other], 2);
    }
  });
}
