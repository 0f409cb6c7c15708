// An offset surface, or the inside of a hollow, has no triangles to hit. Its points are known only by their distance to
// the mesh, which is slow to find. The field's own numbers are right wherever the surface is smooth, so it is found only
// for the vertices where the mesh is bent.
import type { Task } from '../../core/task.js';
import type { Heights } from '../smooth.js';
import { EDGE, hasNormal, measureTriangle, NORMAL, setShare, shareOf, VERTEX, type Frame } from '../surface.js';
import type { Workpiece } from '../workpiece.js';
import type { Sources } from './source.js';

/** A triangle whose normal has a lower cosine with that at one of its vertices lies at a bend. */
const BENT = 0.99;
/** How far the numbers can put a vertex from the true surface, in voxels; and how near Newton's steps must bring it. */
const FARTHEST = 0.5;
const NEAR = 0.01;
const MOST_STEPS = 7;
const TRIANGLES_PER_STEP = 1 << 16;

/** Moves onto the sources, and gives normals to, the vertices without one that are about to be sharpened. */
export async function refineOnLevels(
  surface: Workpiece,
  [done, top]: Heights,
  sources: Sources,
  frame: Frame,
  task: Task,
) {
  if (sources.list.every(({ level }) => level === 0)) return;
  await sources.prepare(task);
  const { vertices, indices, triangleCount, vertexCount, patchSizes } = surface;
  const normals = new Float64Array(3 * triangleCount);
  const sums = new Float64Array(3 * vertexCount);
  const normal = new Float64Array(3);
  await task.inSteps(normals.length, 3 * TRIANGLES_PER_STEP, (from, to) => {
    for (let at = from; at < to; at += 3) {
      measureTriangle(vertices, indices[at], indices[at + 1], indices[at + 2], normal);
      for (let a = 0; a < 3; a++) {
        normals[at + a] = normal[a];
        for (let corner = at; corner < at + 3; corner++) sums[3 * indices[corner] + a] += normal[a];
      }
    }
  });

  const isWanted = new Uint8Array(vertexCount);
  await task.inSteps(triangleCount, TRIANGLES_PER_STEP, (from, to) => {
    for (let first = from; first < to; first++) {
      const end = 3 * (first + patchSizes[first]);
      let isBent = false;
      for (let corner = 3 * first; corner < end && !isBent; corner++) {
        const own = corner - (corner % 3);
        const at = 3 * indices[corner];
        const along = normals[own] * sums[at] + normals[own + 1] * sums[at + 1] + normals[own + 2] * sums[at + 2];
        isBent =
          along < BENT * Math.sqrt(sums[at] * sums[at] + sums[at + 1] * sums[at + 1] + sums[at + 2] * sums[at + 2]);
      }
      for (let corner = 3 * first; isBent && corner < end; corner++) isWanted[indices[corner]] = 1;
    }
  });
  await task.inSteps(vertexCount, 256, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      // Each has one turn, before any fan comes near it.
      const height = vertices[VERTEX * vertex + 2] + 1.5 * frame.spacing[2];
      if (!isWanted[vertex] || height < done || height >= top || hasNormal(vertices, vertex)) continue;
      if (vertices[VERTEX * vertex + EDGE]) moveOntoLevel(vertices, vertex, sources, frame);
    }
  });
}

/** Newton's method, with bisection where that would leave the stretch of the edge that is known to hold the crossing. */
function moveOntoLevel(vertices: Float64Array, vertex: number, sources: Sources, frame: Frame): void {
  const at = VERTEX * vertex;
  const outward = Math.sign(vertices[at + EDGE]);
  const axis = Math.abs(vertices[at + EDGE]) - 1;
  const start = vertices[at + axis];
  const { away, nearest } = sources;
  const project = () => sources.project(vertices[at], vertices[at + 1], vertices[at + 2]);
  if (project() > FARTHEST || nearest.level === 0) return;
  const { level } = nearest;
  let share = shareOf(vertices, vertex, frame);
  let [low, high] = [0, 1];
  /** Whether the mesh is farther than the level from the edge's inside end. It is asked only if the numbers were wrong. */
  let isFarInside: boolean | undefined;
  for (let step = 0; step < MOST_STEPS; step++) {
    const excess = nearest.fromMesh - level;
    const next = share - excess / (outward * away[axis] * frame.spacing[axis]);
    if (Math.abs(excess) < NEAR && Math.abs(next - share) < 0.1) {
      setShare(vertices, vertex, next, frame);
      for (let a = 0; a < 3; a++) vertices[at + NORMAL + a] = Math.sign(away[axis]) * outward * away[a];
      return;
    }
    if (isFarInside === undefined) {
      setShare(vertices, vertex, 0, frame);
      project();
      isFarInside = nearest.fromMesh > level;
    }
    if (excess > 0 === isFarInside) low = share;
    else high = share;
    share = next > low && next < high ? next : (low + high) / 2;
    setShare(vertices, vertex, share, frame);
    project();
  }
  vertices[at + axis] = start;
}
