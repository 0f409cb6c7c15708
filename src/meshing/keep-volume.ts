// Marching cubes cuts the corners off a mask, and smoothing shrinks it further: a rib would lose a third. So each cube
// notes what it lacks of its voxels' volume as a debt of its vertices. Debts spread over the surface, which cancels those of
// terraces, and are repaid by moving the vertices along their edges. They spread only a few voxels, since a thin vessel
// would else stay thin while its organ swelled.
import type { Task } from '../core/task.js';
import { clamp } from '../core/vector.js';
import { popCount } from '../volume/bits.js';
import { axisOfEdge, patchesOf, startOfEdge } from './cube-cases.js';
import type { Heights } from './smooth.js';
import { centreOf, DEBT, EDGE, insideEndOf, SEAM, setShare, shareOf, VERTEX, type Frame } from './surface.js';
import type { Workpiece } from './workpiece.js';

/** How often debts are spread to the neighbours before each round of repaying. Later rounds pay for the curvature of the first. */
const SPREADS = [6, 2, 1, 1];
/** The share of its edge that a vertex stays away from both centres. A lone voxel needs 0.09 to have its volume. */
const MARGIN = 0.06;

/** For each set of inside corners, the volume in voxels that its cube lacks while all vertices are halfway along their edges. */
const DEFICITS = Float64Array.from({ length: 256 }, (_, inside) => popCount(inside) / 8 - volumeInCube(inside));

/** By the divergence theorem: the columns under the cube's triangles, and under the solid part of its top face. */
function volumeInCube(inside: number): number {
  const top = inside >> 4;
  const isDiagonal = top === 6 || top === 9;
  let volume = [0, 1 / 8, isDiagonal ? 1 / 4 : 1 / 2, 7 / 8, 1][popCount(top)];
  const middleOf = (edge: number) => [0, 1, 2].map((a) => (a === axisOfEdge(edge) ? 0.5 : startOfEdge(edge, a)));
  for (const { triangles } of patchesOf(inside, 0)) {
    for (let i = 0; i < triangles.length; i += 3) {
      const [a, b, c] = Array.from(triangles.subarray(i, i + 3), middleOf);
      volume += (((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) * (a[2] + b[2] + c[2])) / 6;
    }
  }
  return volume;
}

export class VolumeKeeper {
  readonly #frame: Frame;
  readonly #task: Task;

  constructor(frame: Frame, task: Task) {
    this.#frame = frame;
    this.#task = task;
  }

  noteDebt({ vertices, indices, triangleCount }: Workpiece, inside: number, firstTriangle: number): void {
    const { spacing } = this.#frame;
    const share = (DEFICITS[inside] * spacing[0] * spacing[1] * spacing[2]) / (3 * (triangleCount - firstTriangle));
    for (let corner = 3 * firstTriangle; corner < 3 * triangleCount; corner++)
      vertices[VERTEX * indices[corner] + DEBT] += share;
  }

  /** Moves the vertices below `top`, which have all their triangles. */
  async repay(surface: Workpiece, [done, top]: Heights): Promise<undefined> {
    const { vertices, vertexCount } = surface;
    const frame = this.#frame;
    const indices = surface.indices.subarray(0, 3 * surface.triangleCount);
    const moves = new Float64Array(3 * vertexCount);
    const debts = new Float64Array(vertexCount);
    const areas = new Float64Array(vertexCount);
    const isFree = (vertex: number) => vertices[VERTEX * vertex + 2] < top && !vertices[VERTEX * vertex + SEAM];
    const axisOf = (vertex: number) => Math.abs(vertices[VERTEX * vertex + EDGE]) - 1;

    // What smoothing has done so far: the move from halfway along each edge.
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      const axis = axisOf(vertex);
      const halfway = insideEndOf(vertices, vertex, frame) + Math.sign(vertices[VERTEX * vertex + EDGE]) / 2;
      moves[3 * vertex + axis] = vertices[VERTEX * vertex + axis] - halfway * frame.spacing[axis];
      debts[vertex] = vertices[VERTEX * vertex + DEBT];
    }
    await this.#forTriangles(indices, (at) => {
      if (centreOf(surface, at / 3, 2) > done) sweep(vertices, indices, at, moves, debts);
    });

    const rates = new Float64Array(vertexCount);
    const gradients = new Float64Array(3 * vertexCount);
    for (const spreads of SPREADS) {
      gradients.fill(0);
      await this.#forTriangles(indices, (at) => addGradient(vertices, indices, at, gradients));
      // To move the surface by h along its normal, a vertex goes h / cos along its edge, and adds h × its area.
      for (let vertex = 0; vertex < vertexCount; vertex++) {
        const outward = Math.sign(vertices[VERTEX * vertex + EDGE]) * gradients[3 * vertex + axisOf(vertex)];
        const share = shareOf(vertices, vertex, frame);
        const room = debts[vertex] < 0 ? share : 1 - share;
        const canMove = isFree(vertex) && outward > 0 && room > 1.01 * MARGIN;
        const [x, y, z] = [gradients[3 * vertex], gradients[3 * vertex + 1], gradients[3 * vertex + 2]];
        rates[vertex] = canMove ? outward * frame.spacing[axisOf(vertex)] : 0;
        areas[vertex] = canMove ? Math.min(Math.sqrt(x * x + y * y + z * z), 2 * outward) : 0;
      }
      for (let i = 0; i < spreads; i++) await this.#spread(indices, debts, areas);
      for (let vertex = 0; vertex < vertexCount; vertex++) {
        const at = VERTEX * vertex + axisOf(vertex);
        const before = vertices[at];
        const share = shareOf(vertices, vertex, frame) + debts[vertex] / rates[vertex];
        if (rates[vertex] > 0) setShare(vertices, vertex, clamp(share, MARGIN, 1 - MARGIN), frame);
        moves[3 * vertex + axisOf(vertex)] = vertices[at] - before;
      }
      await this.#forTriangles(indices, (at) => sweep(vertices, indices, at, moves, debts));
    }
    for (let vertex = 0; vertex < vertexCount; vertex++) vertices[VERTEX * vertex + DEBT] = debts[vertex];
  }

  /** Each vertex hands its debt to itself and the other corners of its triangles, by their areas. */
  async #spread(indices: Uint32Array, debts: Float64Array, areas: Float64Array): Promise<void> {
    const around = new Float64Array(debts.length);
    for (let at = 0; at < indices.length; at += 3) {
      const area = areas[indices[at]] + areas[indices[at + 1]] + areas[indices[at + 2]];
      for (let corner = at; corner < at + 3; corner++) around[indices[corner]] += area;
    }
    await this.#task.pause();
    for (let vertex = 0; vertex < debts.length; vertex++) {
      if (around[vertex] === 0) continue;
      around[vertex] = debts[vertex] / around[vertex];
      debts[vertex] = 0;
    }
    for (let at = 0; at < indices.length; at += 3) {
      const depth = around[indices[at]] + around[indices[at + 1]] + around[indices[at + 2]];
      for (let corner = at; corner < at + 3; corner++) debts[indices[corner]] += depth * areas[indices[corner]];
    }
    await this.#task.pause();
  }

  #forTriangles(indices: Uint32Array, visit: (at: number) => void): Promise<void> {
    return this.#task.inSteps(indices.length, 3 << 15, (from, to) => {
      for (let at = from; at < to; at += 3) visit(at);
    });
  }
}

/** Adds a third of a triangle's vector area to its corners. The sum is the volume that a vertex adds for each unit that it moves. */
function addGradient(p: Float64Array, indices: Uint32Array, at: number, gradients: Float64Array): void {
  const a = VERTEX * indices[at];
  const b = VERTEX * indices[at + 1];
  const c = VERTEX * indices[at + 2];
  for (let axis = 0, u = 1, v = 2; axis < 3; u = v, v = axis++) {
    const area = ((p[b + u] - p[a + u]) * (p[c + v] - p[a + v]) - (p[b + v] - p[a + v]) * (p[c + u] - p[a + u])) / 6;
    for (let corner = at; corner < at + 3; corner++) gradients[3 * indices[corner] + axis] += area;
  }
}

/** Takes from the debts of a triangle's corners the volume that it has swept in coming to its place by `moves`. */
function sweep(p: Float64Array, indices: Uint32Array, at: number, moves: Float64Array, debts: Float64Array): void {
  const a = indices[at];
  const b = indices[at + 1];
  const c = indices[at + 2];
  for (let axis = 0, u = 1, v = 2; axis < 3; u = v, v = axis++) {
    if (moves[3 * a + axis] === 0 && moves[3 * b + axis] === 0 && moves[3 * c + axis] === 0) continue;
    // The sides e and f halfway through the move, and what the move has added to them.
    const du = moves[3 * b + u] - moves[3 * a + u];
    const dv = moves[3 * b + v] - moves[3 * a + v];
    const gu = moves[3 * c + u] - moves[3 * a + u];
    const gv = moves[3 * c + v] - moves[3 * a + v];
    const eu = p[VERTEX * b + u] - p[VERTEX * a + u] - du / 2;
    const ev = p[VERTEX * b + v] - p[VERTEX * a + v] - dv / 2;
    const fu = p[VERTEX * c + u] - p[VERTEX * a + u] - gu / 2;
    const fv = p[VERTEX * c + v] - p[VERTEX * a + v] - gv / 2;
    // A third of the triangle's area across this axis, as a mean over the move.
    const area = (eu * fv - ev * fu + (du * gv - dv * gu) / 12) / 6;
    debts[a] -= area * moves[3 * a + axis];
    debts[b] -= area * moves[3 * b + axis];
    debts[c] -= area * moves[3 * c + axis];
  }
}
