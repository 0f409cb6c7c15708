// Rods, blades and narrow strips can pass between all grid lines. They are found from their triangles instead, which
// are narrow too: points along those look into the body, and where it is thin they lay a chain of voxels through it.
import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';
import { TreeSearch } from '../geometry/rays.js';
import { normalOf } from '../geometry/triangle.js';
import type { VoxelWindow } from '../grid/window.js';
import { buildTree } from '../mesh/bvh.js';
import { isBacked, isSetAt, THICK } from './backing.js';
import type { Doubts } from './doubts.js';
import { CAP, CENTRE, ROUNDING, SHEET, type Faces } from './faces.js';
import { SpanList, type Spans } from './spans.js';
import type { Body } from './stretches.js';

/** Between two points on a triangle, in voxels, at most. */
const SPACING = 1.5;
/** Where a triangle is wider than this, grid lines meet it closely enough. */
const NARROW = 2;
/** Faces enclose a thin part if their unit normals add up to less than this. Two faces 35° apart do. */
const CANCELLED = 0.6;
/** Of the 27 voxels around a point, a wall or a body sets at least this many, and a rod fewer. */
const WALL_VOXELS = 9;
/** Looks start this far in front of their face, so that they meet a face that lies on it. */
const HEAD_START = 1e-3;

/** The voxels that keep a body's rods whole. `kept` has its centres and its walls. It adds to `doubts` those rods that are buried. */
export async function findRods(body: Body, kept: Spans, doubts: Doubts, task: Task): Promise<SpanList> {
  const { faces, centres } = body;
  const points = new NarrowPoints(faces, centres.window);
  const { normal } = points;
  const isHeld = (x: number, y: number, z: number) =>
    (isSetAt(kept, x, y, z, normal, -0.5) || isSetAt(kept, x, y, z, normal, 0)) &&
    kept.countInCube(Math.floor(x) - 1, Math.floor(y) - 1, Math.floor(z) - 1, 3) >= WALL_VOXELS;

  // The far side of a rod is as unbacked as the near one, so only such triangles go into the tree.
  const [unbacked, loose]: number[][] = [[], []];
  await points.visit(
    faces.roles.length,
    (i) => i,
    task,
    (triangle, x, y, z) => {
      if (isBacked(centres, x, y, z, normal)) {
        const isBuried = isSetAt(centres, x, y, z, normal, 1) && countAround(centres, x, y, z) === 8;
        if (isBuried) doubts.mark(x, y, z);
        return;
      }
      if (unbacked[unbacked.length - 1] !== triangle) unbacked.push(triangle);
      if (loose[loose.length - 1] !== triangle && faces.roles[triangle] !== CAP && !isHeld(x, y, z))
        loose.push(triangle);
    },
  );
  const rods = new SpanList(centres.window);
  if (loose.length === 0) return rods;

  const indices = new Uint32Array(3 * unbacked.length).map(
    (_, i) => faces.indices[3 * unbacked[(i / 3) | 0] + (i % 3)],
  );
  const suspects = { positions: faces.positions, indices };
  const gauge = new Gauge(suspects, new TreeSearch(suspects, await buildTree(suspects, task)));
  const chain = new Chain(rods);
  await points.visit(
    loose.length,
    (i) => loose[i],
    task,
    (triangle, x, y, z) => {
      if (isBacked(centres, x, y, z, normal) || isHeld(x, y, z)) return;
      let depth = faces.roles[triangle] === SHEET ? 0 : gauge.depthOfMiddle(x, y, z, normal);
      // A face of an open mesh with nothing behind it is a sheet too.
      if (
        depth < 0 &&
        !body.closedBy &&
        countAround(centres, x - normal[0] / 2, y - normal[1] / 2, z - normal[2] / 2) === 0
      )
        depth = 0;
      if (depth >= 0) points.eachSegment((segment) => chain.lay(segment, normal, depth));
    },
  );
  return rods;
}

/** How many of the eight centres around a point are set. */
const countAround = (centres: Spans, x: number, y: number, z: number) =>
  centres.countInCube(Math.floor(x - 0.5), Math.floor(y - 0.5), Math.floor(z - 0.5), 2);

type VisitPoint = (triangle: number, x: number, y: number, z: number) => void;

/** Points on the spokes from a triangle's corners to its middle, as far as it is narrow there. */
class NarrowPoints {
  /** Of the triangle in hand. */
  readonly normal = new Float64Array(3);
  readonly #faces: Faces;
  readonly #window: VoxelWindow;
  /** The three corners, and then the middle. */
  readonly #corners = new Float64Array(12);
  readonly #segment = new Float64Array(6);
  /** The spoke of the point in hand, or −1 for a small triangle, whose middle stands for all three. */
  #spoke = -1;
  /** The shares of that spoke at which its neighbours lie. */
  readonly #shares = new Float64Array(2);

  constructor(faces: Faces, window: VoxelWindow) {
    this.#faces = faces;
    this.#window = window;
  }

  async visit(count: number, triangleAt: (i: number) => number, task: Task, visit: VisitPoint): Promise<void> {
    for (let i = 0; i < count; await task.pause()) {
      for (let work = 0; i < count && work < 1 << 12; i++) work += this.#visitTriangle(triangleAt(i), visit);
    }
  }

  /** Gives the ends of the pieces of spoke that the point in hand stands for. */
  eachSegment(use: (segment: Float64Array) => void): void {
    const corners = this.#corners;
    for (let spoke = 0; spoke < 3; spoke++) {
      if (this.#spoke >= 0 && spoke !== this.#spoke) continue;
      // A corner on a voxel's face stays on its own side.
      const least = Math.min(1, (2 * ROUNDING) / this.#lengthOf(spoke));
      for (let i = 0; i < 6; i++) {
        const corner = corners[spoke * 3 + (i % 3)];
        this.#segment[i] = corner + Math.max(least, this.#shares[i < 3 ? 0 : 1]) * (corners[9 + (i % 3)] - corner);
      }
      use(this.#segment);
    }
  }

  /** Tells how many points it had. */
  #visitTriangle(triangle: number, visit: VisitPoint): number {
    const { positions, indices, bodies } = this.#faces;
    const corners = this.#corners;
    const twiceArea = normalOf(this.#faces, triangle, this.normal);
    if (twiceArea === 0 || (bodies && bodies[triangle] & 1)) return 1;
    for (let a = 0; a < 3; a++) {
      for (let i = 0; i < 3; i++) corners[i * 3 + a] = positions[indices[triangle * 3 + i] * 3 + a];
      corners[9 + a] = (corners[a] + corners[3 + a] + corners[6 + a]) / 3;
    }
    if (Math.max(this.#lengthOf(0), this.#lengthOf(1), this.#lengthOf(2)) < SPACING) {
      this.#spoke = -1;
      this.#shares[0] = 0;
      this.#shares[1] = 1;
      visit(triangle, corners[9], corners[10], corners[11]);
      return 1;
    }
    return (
      this.#visitSpoke(triangle, 0, twiceArea, visit) +
      this.#visitSpoke(triangle, 1, twiceArea, visit) +
      this.#visitSpoke(triangle, 2, twiceArea, visit)
    );
  }

  #lengthOf(spoke: number): number {
    const corners = this.#corners;
    const x = corners[9] - corners[spoke * 3];
    const y = corners[10] - corners[spoke * 3 + 1];
    const z = corners[11] - corners[spoke * 3 + 2];
    return Math.sqrt(x * x + y * y + z * z);
  }

  #visitSpoke(triangle: number, spoke: number, twiceArea: number, visit: VisitPoint): number {
    const corners = this.#corners;
    const at = spoke * 3;
    const length = this.#lengthOf(spoke);
    // Across a spoke, a triangle widens evenly, to 4/9 of twice its area over the spoke's length.
    let from = 0;
    let to = Math.min(1, (NARROW * length) / ((4 / 9) * twiceArea));
    for (let a = 0; a < 3; a++) {
      const low = (this.#window[a] - 1 - corners[at + a]) / (corners[9 + a] - corners[at + a]);
      const high = (this.#window[a + 3] + 1 - corners[at + a]) / (corners[9 + a] - corners[at + a]);
      from = Math.max(from, Math.min(low, high));
      to = Math.min(to, Math.max(low, high));
    }
    const count = to > from ? Math.ceil(((to - from) * length) / SPACING) : 0;
    const step = (to - from) / count;
    this.#spoke = spoke;
    for (let i = 0; i < count; i++) {
      const share = from + (i + 0.5) * step;
      this.#shares[0] = Math.max(from, share - step);
      this.#shares[1] = Math.min(1, share + step);
      visit(
        triangle,
        corners[at] + share * (corners[9] - corners[at]),
        corners[at + 1] + share * (corners[10] - corners[at + 1]),
        corners[at + 2] + share * (corners[11] - corners[at + 2]),
      );
    }
    return 1 + count;
  }
}

/**
 * Tells a thin part from the edge of a thick one. It walks into the body, away from the faces that it has met so far.
 * In a rod their normals soon cancel, and under an edge the way stays free.
 */
class Gauge {
  readonly #mesh: Triangles;
  readonly #search: TreeSearch;
  readonly #ray = new Float64Array(6);
  readonly #sum = new Float64Array(3);
  readonly #normal = new Float64Array(3);

  constructor(mesh: Triangles, search: TreeSearch) {
    this.#mesh = mesh;
    this.#search = search;
  }

  /** How far behind a point of the surface the middle of a thin part lies, or −1 if it is not thin. */
  depthOfMiddle(x: number, y: number, z: number, normal: Float64Array): number {
    const ray = this.#ray;
    const sum = this.#sum;
    const { box } = this.#search;
    sum.set(normal);
    ray[0] = x + HEAD_START * normal[0];
    ray[1] = y + HEAD_START * normal[1];
    ray[2] = z + HEAD_START * normal[2];
    for (let faces = 1, depth = -1; ; faces++) {
      const length = Math.sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
      if (length < CANCELLED) return depth;
      if (faces === 3) return -1;
      for (let a = 0; a < 3; a++) {
        ray[3 + a] = -sum[a] / length;
        box[a] = Math.min(ray[a], ray[a] + THICK * ray[3 + a]);
        box[3 + a] = Math.max(ray[a], ray[a] + THICK * ray[3 + a]);
      }
      let distance = THICK;
      let exit = -1;
      for (const triangle of this.#search.findInBox()) {
        const reached = this.#search.distanceToExit(ray, triangle);
        if (reached >= distance) continue;
        distance = reached;
        exit = triangle;
      }
      if (exit < 0) return -1;
      // A wall of this thickness holds together by its own centres, and so does a bar between such walls.
      if (depth < 0 && distance > Math.abs(normal[0]) + Math.abs(normal[1]) + Math.abs(normal[2])) return -1;
      if (depth < 0) depth = distance / 2;
      normalOf(this.#mesh, exit, this.#normal);
      for (let a = 0; a < 3; a++) {
        sum[a] += this.#normal[a];
        ray[a] += (distance / 2) * ray[3 + a];
      }
    }
  }
}

/** Sets the voxels that segments pass through, which hold together face to face (Amanatides and Woo 1987). */
class Chain {
  readonly #list: SpanList;
  readonly #from = new Float64Array(3);
  readonly #to = new Float64Array(3);
  readonly #voxel = new Float64Array(3);

  constructor(list: SpanList) {
    this.#list = list;
  }

  /** Lays the segment at a depth behind its face. */
  lay(segment: Float64Array, normal: Float64Array, depth: number): void {
    const [from, to, voxel] = [this.#from, this.#to, this.#voxel];
    for (let a = 0; a < 3; a++) {
      from[a] = this.#inGrid(a, segment[a] - depth * normal[a]);
      to[a] = this.#inGrid(a, segment[3 + a] - depth * normal[a]);
      voxel[a] = Math.floor(from[a]);
    }
    for (;;) {
      this.#list.add(voxel[0], voxel[1], voxel[2]);
      let axis = -1;
      let soonest = Infinity;
      for (let a = 0; a < 3; a++) {
        if (voxel[a] === Math.floor(to[a])) continue;
        const share = (voxel[a] + +(to[a] > from[a]) - from[a]) / (to[a] - from[a]);
        if (share < soonest) [axis, soonest] = [a, share];
      }
      if (axis < 0) return;
      voxel[axis] += Math.sign(to[axis] - from[axis]);
    }
  }

  /** A coordinate whose floor is its voxel, with ties broken as for walls. */
  #inGrid(axis: number, value: number): number {
    const { window } = this.#list;
    return Math.abs(value - window[axis]) < ROUNDING ? window[axis] : value + 0.5 - CENTRE[axis];
  }
}
