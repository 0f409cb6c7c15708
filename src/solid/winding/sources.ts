// The cap's triangles in a tree, each node with the moments that give its winding number from afar (Barill, Dickson,
// Schmidt, Levin and Jacobson 2018). Triangles and nodes are both "sources", numbered with the triangles first.
import { counting, doubled } from '../../core/buffers.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { clamp, cross, dot, perAxis } from '../../core/vector.js';
import { VOXEL_STEPS } from '../../grid/lattice-units.js';
import type { SnappedTriangles } from '../../grid/lattice.js';
import { buildTree } from '../../geometry/bvh.js';

// A source's numbers in `moments`. It starts with x, y and z of its centre of area.
/** Of a ball around the centre that holds the source. */
export const RADIUS = 3;
export const AREA = 4;
/** The sum of area × normal: x, y and z. */
export const DIPOLE = 5;
/** The sum of area × normal ⊗ offset from the centre: xx, yy, zz, xy + yx, yz + zy, and zx + xz. */
export const QUADRUPOLE = 8;
/** A node's children are the sources from `FIRST_CHILD` up to `END_CHILD`. */
export const FIRST_CHILD = 14;
export const END_CHILD = 15;
export const STRIDE = 16;

export interface Sources {
  /** Nine coordinates for each triangle. */
  corners: Float64Array;
  moments: Float64Array;
  /** How many sources are triangles. The next is the tree's root. */
  triangles: number;
}

/** Slivers are cut into pieces no shorter than this, in steps, and into no more than `MOST_PIECES` in all. */
const SHORTEST_PIECE = 8 * VOXEL_STEPS;
const MOST_PIECES = 1 << 19;
/** Keeps products of four lengths finite. */
const FARTHEST = 1e60;

/** `scale` stretches lattice steps to the mesh's own proportions, which solid angles depend on. */
export async function buildSources(cap: SnappedTriangles, scale: Vec3, task: Task): Promise<Sources | undefined> {
  const positions = await cutSlivers(cap, scale, task);
  const triangles = positions.length / 9;
  if (triangles === 0) return undefined;
  const { order, nodes } = await buildTree({ positions, indices: counting(triangles * 3) }, task);

  const corners = new Float64Array(positions.length);
  const moments = new Float64Array((triangles + nodes.length / 2) * STRIDE);
  await task.inSteps(triangles, 1 << 14, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) {
      for (let i = 0; i < 9; i++) corners[triangle * 9 + i] = positions[order[triangle] * 9 + i];
      measureTriangle(corners, triangle * 9, moments, triangle * STRIDE);
    }
  });
  // Children come after their parent, so nodes are summed from the last.
  await task.inSteps(nodes.length / 2, 1 << 13, (from, to) => {
    for (let node = nodes.length / 2 - 1 - from; node >= nodes.length / 2 - to; node--) {
      const at = (triangles + node) * STRIDE;
      const leafSize = nodes[node * 2 + 1];
      moments[at + FIRST_CHILD] = nodes[node * 2] + (leafSize ? 0 : triangles);
      moments[at + END_CHILD] = moments[at + FIRST_CHILD] + (leafSize || 2);
      sumChildren(moments, at);
    }
  });
  return { corners, moments, triangles };
}

const minus = (p: Vec3, q: Vec3): Vec3 => [p[0] - q[0], p[1] - q[1], p[2] - q[2]];
const distance = (p: Vec3, q: Vec3) => Math.sqrt(dot(minus(p, q), minus(p, q)));
const between = (p: Vec3, q: Vec3, part: number) => perAxis((a) => p[a] + (q[a] - p[a]) * part);

/** The corners of the triangles that have an area. Long thin ones come in pieces, or they would be near to everything. */
async function cutSlivers({ steps, indices }: SnappedTriangles, scale: Vec3, task: Task): Promise<Float64Array> {
  const coordinate = (corner: number, axis: number) =>
    clamp(steps[indices[corner] * 3 + axis], -FARTHEST, FARTHEST) * scale[axis];
  const point = (corner: number): Vec3 => [coordinate(corner, 0), coordinate(corner, 1), coordinate(corner, 2)];
  const mostStrips = Math.min(256, Math.floor(MOST_PIECES / indices.length));
  let pieces = new Float64Array(indices.length * 3);
  let length = 0;

  function add(a: Vec3, b: Vec3, c: Vec3): void {
    if (length === pieces.length) pieces = doubled(pieces);
    pieces.set([...a, ...b, ...c], length);
    length += 9;
  }

  /** Cuts a triangle into strips that run along its short side, from b to c. */
  function addNeedle(tip: Vec3, b: Vec3, c: Vec3, pieceLength: number): void {
    const strips = Math.min(mostStrips, Math.ceil(distance(tip, b) / pieceLength));
    for (let strip = 0; strip < strips; strip++) {
      const [near, far] = [strip / strips, (strip + 1) / strips];
      add(between(tip, b, near), between(tip, b, far), between(tip, c, far));
      if (strip > 0) add(between(tip, b, near), between(tip, c, far), between(tip, c, near));
    }
  }

  await task.inSteps(indices.length, 3 << 8, (from, to) => {
    for (let corner = from; corner < to; corner += 3) {
      let [a, b, c] = [point(corner), point(corner + 1), point(corner + 2)];
      const normal = cross(minus(b, a), minus(c, a));
      if (dot(normal, normal) === 0) continue;
      const longest = Math.max(distance(a, b), distance(b, c), distance(c, a));
      const pieceLength = Math.max(SHORTEST_PIECE, (4 * Math.sqrt(dot(normal, normal))) / longest);
      if (longest < 4 * pieceLength || mostStrips < 2) {
        add(a, b, c);
        continue;
      }
      while (distance(a, b) < longest) [a, b, c] = [b, c, a];
      const foot = between(a, b, dot(minus(c, a), minus(b, a)) / (longest * longest));
      addNeedle(a, foot, c, pieceLength);
      addNeedle(b, c, foot, pieceLength);
    }
  });
  return pieces.subarray(0, length);
}

function measureTriangle(corners: Float64Array, from: number, moments: Float64Array, at: number): void {
  const point = (i: number): Vec3 => [corners[i], corners[i + 1], corners[i + 2]];
  const [a, b, c] = [point(from), point(from + 3), point(from + 6)];
  const centre = between(between(a, b, 1 / 2), c, 1 / 3);
  const normal = cross(minus(b, a), minus(c, a));
  for (let axis = 0; axis < 3; axis++) {
    moments[at + axis] = centre[axis];
    moments[at + DIPOLE + axis] = normal[axis] / 2;
  }
  moments[at + RADIUS] = Math.max(distance(centre, a), distance(centre, b), distance(centre, c));
  // A node's centre is weighted by area, so none may be zero.
  moments[at + AREA] = Math.max(2 ** -40, Math.sqrt(dot(normal, normal)) / 2);
}

function sumChildren(moments: Float64Array, at: number): void {
  const first = moments[at + FIRST_CHILD] * STRIDE;
  const end = moments[at + END_CHILD] * STRIDE;
  for (let child = first; child < end; child += STRIDE) {
    moments[at + AREA] += moments[child + AREA];
    const share = moments[child + AREA] / moments[at + AREA];
    for (let axis = 0; axis < 3; axis++) moments[at + axis] += share * (moments[child + axis] - moments[at + axis]);
  }
  for (let child = first; child < end; child += STRIDE) {
    let squared = 0;
    for (let i = 0; i < 3; i++) {
      const j = (i + 1) % 3;
      const offset = moments[child + i] - moments[at + i];
      const nextOffset = moments[child + j] - moments[at + j];
      const dipole = moments[child + DIPOLE + i];
      squared += offset * offset;
      moments[at + DIPOLE + i] += dipole;
      moments[at + QUADRUPOLE + i] += moments[child + QUADRUPOLE + i] + dipole * offset;
      moments[at + QUADRUPOLE + 3 + i] +=
        moments[child + QUADRUPOLE + 3 + i] + dipole * nextOffset + moments[child + DIPOLE + j] * offset;
    }
    moments[at + RADIUS] = Math.max(moments[at + RADIUS], Math.sqrt(squared) + moments[child + RADIUS]);
  }
}
