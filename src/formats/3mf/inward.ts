// 3MF fills by the positive rule: what faces inward takes away from what faces outward, and adds nothing by itself. Our
// fills count any winding as inside, so an inward body that overlaps an outward one becomes a `subtract` part.
import type { Task } from '../../core/task.js';
import type { Box, Triangles } from '../../core/types.js';
import type { MeshPart } from '../../mesh/mesh.js';

const STEP = 1 << 16;

/** Triangles that hang together by their vertices. */
interface Body {
  box: Box;
  /** Six times the signed volume. */
  volume: number;
  /** The edges' checksum, to which an edge and its reverse add nothing. So it is 0 for a closed body. */
  edges: number;
}

const emptyBox = (): Box => [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
const overlaps = (a: Box, b: Box) => [0, 1, 2].every((axis) => a[axis] < b[axis + 3] && b[axis] < a[axis + 3]);
const holds = (a: Box, b: Box) => [0, 1, 2].every((axis) => a[axis] < b[axis] && b[axis + 3] < a[axis + 3]);

function widen(box: Box, positions: ArrayLike<number>, vertex: number): void {
  for (let axis = 0; axis < 3; axis++) {
    const value = positions[vertex * 3 + axis];
    if (value < box[axis]) box[axis] = value;
    if (value > box[axis + 3]) box[axis + 3] = value;
  }
}

/**
 * Gives a test for the vertices of a mesh's inward bodies, or nothing if it has none. A cavity does not count, since
 * every fill leaves it empty as it is.
 */
export async function findInwardBodies(
  mesh: Triangles,
  task: Task,
): Promise<((vertex: number) => boolean) | undefined> {
  const { bodies, bodyOf } = await findBodies(mesh, task);
  const outward = bodies.filter(({ volume }) => volume > 0);
  const inward = new Set<Body>();
  for (const body of bodies.filter(({ volume, edges }) => volume < 0 && edges === 0)) {
    if (!outward.some(({ box }) => holds(box, body.box))) inward.add(body);
    await task.pause();
  }
  return inward.size > 0 ? (vertex) => inward.has(bodies[bodyOf[vertex]]) : undefined;
}

/** The bodies, and the number of each vertex's, or −1. It is a union-find. */
async function findBodies({ positions: p, indices }: Triangles, task: Task) {
  const parent = new Int32Array(p.length / 3);
  for (let vertex = 0; vertex < parent.length; vertex++) parent[vertex] = vertex;
  await task.inSteps(indices.length, 3 * STEP, (from, to) => {
    for (let i = from; i < to; i += 3) {
      const root = rootOf(parent, indices[i]);
      parent[rootOf(parent, indices[i + 1])] = root;
      parent[rootOf(parent, indices[i + 2])] = root;
    }
  });

  const bodies: Body[] = [];
  const bodyOf = new Int32Array(parent.length).fill(-1);
  await task.inSteps(indices.length, 3 * STEP, (from, to) => {
    for (let i = from; i < to; i += 3) {
      const a = indices[i];
      const b = indices[i + 1];
      const c = indices[i + 2];
      const root = rootOf(parent, a);
      if (bodyOf[root] < 0) bodyOf[root] = bodies.push({ box: emptyBox(), volume: 0, edges: 0 }) - 1;
      const body = bodies[bodyOf[root]];
      body.volume += tripleProduct(p, 3 * root, 3 * a, 3 * b, 3 * c);
      body.edges = (body.edges + edgeHash(a, b) + edgeHash(b, c) + edgeHash(c, a)) | 0;
    }
  });
  await task.inSteps(parent.length, STEP, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      const body = (bodyOf[vertex] = bodyOf[rootOf(parent, vertex)]);
      if (body >= 0) widen(bodies[body].box, p, vertex);
    }
  });
  return { bodies, bodyOf };
}

function rootOf(parent: Int32Array, vertex: number): number {
  while (parent[vertex] !== vertex) vertex = parent[vertex] = parent[parent[vertex]];
  return vertex;
}

/** The reverse edge has the negative. */
function edgeHash(from: number, to: number): number {
  return (Math.imul(scramble(from), to + 1) - Math.imul(scramble(to), from + 1)) | 0;
}

function scramble(vertex: number): number {
  const mixed = Math.imul(vertex + 1, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** Six times the signed volume between the point `o` and a triangle. All four are places in `p`. */
export function tripleProduct(p: ArrayLike<number>, o: number, a: number, b: number, c: number): number {
  const bx = p[b] - p[o];
  const by = p[b + 1] - p[o + 1];
  const bz = p[b + 2] - p[o + 2];
  const cx = p[c] - p[o];
  const cy = p[c + 1] - p[o + 1];
  const cz = p[c + 2] - p[o + 2];
  return (
    (p[a] - p[o]) * (by * cz - bz * cy) +
    (p[a + 1] - p[o + 1]) * (bz * cx - bx * cz) +
    (p[a + 2] - p[o + 2]) * (bx * cy - by * cx)
  );
}

/**
 * Takes the parts of one build item with their triangles, and marks as `subtract` each inward one that cuts another.
 * One that cuts nothing stays a solid, as its author meant. Returns the parts that lie in a cavity, which must spare them.
 */
export async function settleInwardParts(
  parts: (MeshPart & { inward?: boolean })[],
  { positions, indices }: Triangles,
  task: Task,
): Promise<MeshPart[]> {
  const boxes = new Map<MeshPart, Box>();
  let start = 0;
  for (const part of parts) {
    const box = emptyBox();
    await task.inSteps(part.triangles * 3, STEP, (from, to) => {
      for (let i = from; i < to; i++) widen(box, positions, indices[start + i]);
    });
    start += part.triangles * 3;
    boxes.set(part, box);
  }
  const boxOf = (part: MeshPart) => boxes.get(part) as Box;
  const solids = parts.filter(({ inward, subtract }) => !inward && !subtract);
  const islands: MeshPart[] = [];
  for (const part of parts.filter(({ inward }) => inward)) {
    const box = boxOf(part);
    const inside = solids.filter((solid) => holds(box, boxOf(solid)));
    part.subtract = solids.some((solid) => overlaps(box, boxOf(solid)) && !holds(box, boxOf(solid)));
    if (solids.some((solid) => holds(boxOf(solid), box))) islands.push(...inside);
    await task.pause();
  }
  return islands;
}
