// The triangles of marching cubes, derived from two rules that make every mesh watertight:
//   1. On a face, each group of adjacent inside corners is cut off by itself. Two that lie across the face from each other
//      are one group only if the face is said to be joined. Both cubes that share the face must say the same.
//   2. No triangle has a side within a face, but for those cuts. The cube next door could use the same side, which
//      would then belong to four triangles.
// A corner is numbered x + 2y + 4z, and an edge 8 × its axis + its lower corner. A face is 2 × its axis, plus 1 for the upper.

export const EDGE_NUMBERS = 24;
/** A loop of more edges, which only joined faces give, cannot be filled by rule 2. */
const LONGEST_FILLED = 7;

export const axisOfEdge = (edge: number) => edge >> 3;
/** 0 or 1: where an edge starts on an axis. */
export const startOfEdge = (edge: number, axis: number) => (edge >> axis) & 1;

const edgeBetween = (a: number, b: number) => 8 * Math.log2(a ^ b) + (a & b);
const middleOfEdge = (edge: number) => [0, 1, 2].map((a) => (a === axisOfEdge(edge) ? 0.5 : startOfEdge(edge, a)));

/** The corners of each face, counter-clockwise from outside the cube. */
const FACES = [0, 1, 2].flatMap((axis) => {
  const [u, v] = [1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3)];
  return [[v, u | v, u, 0], [0, u, u | v, v].map((corner) => corner | (1 << axis))];
});

/** The edges of each face, in an order that is the same from both sides. */
export const FACE_EDGES = FACES.map((face) =>
  face.map((a, i) => edgeBetween(a, face[(i + 1) % 4])).sort((a, b) => a - b),
);

/** For each set of inside corners, as bits, the faces on which two inside corners lie across from each other. */
export const AMBIGUOUS_FACES = Uint8Array.from({ length: 256 }, (_, inside) =>
  FACES.reduce((faces, corners, face) => {
    const [a, b, c, d] = corners.map((corner) => (inside >> corner) & 1);
    return a === c && b === d && a !== b ? faces | (1 << face) : faces;
  }, 0),
);

/** One sheet of the surface within a cube. Both lists are of edges, counter-clockwise from outside the solid. */
export interface Patch {
  loop: Uint8Array;
  /** Three for each triangle. It is empty if the loop can only be filled around a vertex within the cube. */
  triangles: Uint8Array;
}

const patchesByCase = new Array<Patch[] | undefined>(256 * 64).fill(undefined);

/** For a set of inside corners and one of joined faces, as bits. */
export function patchesOf(inside: number, joined: number): Patch[] {
  return patchesByCase[inside + 256 * joined] ?? (patchesByCase[inside + 256 * joined] = makePatches(inside, joined));
}

function makePatches(inside: number, joined: number): Patch[] {
  return findLoops(inside, joined).map((loop) => ({
    loop: Uint8Array.from(loop),
    triangles: Uint8Array.from(loop.length > LONGEST_FILLED ? [] : triangulate(loop).edges),
  }));
}

/** The closed paths, from edge to edge, in which the surface meets the cube's faces. */
function findLoops(inside: number, joined: number): number[][] {
  const nextEdge = new Map<number, number>();
  for (const [number, face] of FACES.entries()) {
    const isInside = (i: number) => (inside >> face[i % 4]) & 1;
    for (let before = 0; before < 4; before++) {
      if (isInside(before) || !isInside(before + 1)) continue;
      let last = before + ((joined >> number) & 1 ? 3 : 1);
      while (isInside(last + 1)) last++;
      const entry = edgeBetween(face[before], face[(before + 1) % 4]);
      nextEdge.set(entry, edgeBetween(face[last % 4], face[(last + 1) % 4]));
    }
  }
  const loops: number[][] = [];
  for (const first of nextEdge.keys()) {
    const loop: number[] = [];
    for (let edge = first, next; (next = nextEdge.get(edge)) !== undefined; edge = next) {
      loop.push(edge);
      nextEdge.delete(edge);
    }
    loops.push(loop);
  }
  return loops;
}

/** Of all ways to fill a loop, that with the shortest diagonals. */
function triangulate(loop: number[]): { edges: number[]; cost: number } {
  if (loop.length < 3) return { edges: [], cost: 0 };
  const last = loop.length - 1;
  let best = { edges: [] as number[], cost: Infinity };
  for (let apex = 1; apex < last; apex++) {
    const [before, after] = [triangulate(loop.slice(0, apex + 1)), triangulate(loop.slice(apex))];
    let cost = before.cost + after.cost;
    if (apex > 1) cost += diagonalCost(loop[0], loop[apex]);
    if (apex < last - 1) cost += diagonalCost(loop[apex], loop[last]);
    if (cost < best.cost) best = { edges: [loop[0], loop[apex], loop[last], ...before.edges, ...after.edges], cost };
  }
  return best;
}

/** The squared length between the middles of two edges, or Infinity if they share a face. */
function diagonalCost(first: number, second: number): number {
  const [p, q] = [middleOfEdge(first), middleOfEdge(second)];
  if (p.some((value, a) => value !== 0.5 && value === q[a])) return Infinity;
  return p.reduce((sum, value, a) => sum + (value - q[a]) ** 2, 0);
}
