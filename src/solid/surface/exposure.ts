// Whether a piece of a triangle is exposed, which is to say that it bounds the solid, or buried.
import type { Task } from '../../core/task.js';
import { clamp } from '../../core/vector.js';
import { Columns } from '../../geometry/columns.js';
import { Line } from '../../geometry/lines.js';
import type { Polygon } from '../../geometry/polygon.js';
import { ENDLESS } from '../../grid/window.js';
import { countAround } from '../backing.js';
import { CAP, CENTRE, CONTACT, type Faces } from '../faces.js';
import type { Spans } from '../spans.js';
import { Stretches, type Body } from '../stretches.js';
import type { DoubtFinder } from './doubt-finder.js';
import type { Plane } from './plane.js';

/** A piece that is all this near an empty centre, in voxels, lies about a voxel deep at most, since the surface is between. */
const NEAR_AIR = 1.3;

export class Exposure {
  /** The grid lines and triangles that were tried so far. */
  work = 0;
  readonly #faces: Faces;
  readonly #centres: Spans;
  readonly #stretches: Stretches;
  readonly #voxel = new Int32Array(3);
  readonly #line = new Line();
  /** A point, twice, which makes it a box too. */
  readonly #middle = new Float64Array(6);

  private constructor(
    body: Body,
    private readonly slits: Spans,
    private readonly finder: DoubtFinder,
    private readonly columns: Columns[],
    private readonly plane: Plane,
  ) {
    [this.#faces, this.#centres] = [body.faces, body.centres];
    this.#stretches = new Stretches(body);
  }

  static async of(body: Body, slits: Spans, finder: DoubtFinder, plane: Plane, task: Task): Promise<Exposure> {
    const columns: Columns[] = [];
    for (const axis of [0, 1, 2] as const)
      columns.push(
        await Columns.of(body.faces, await finder.list(body.faces, task, axis), axis, body.centres.window, task),
      );
    return new Exposure(body, slits, finder, columns, plane);
  }

  /** Whether a stretch of the solid ends at a piece's middle. It holds for all of a piece that no seam crosses. */
  byLine(piece: Polygon): boolean {
    const { u, v, w } = this.plane;
    const middle = this.#middleOf(piece);
    if (!this.finder.isNear(middle)) return true;
    const stretches = this.#stretches;
    this.work += this.columns[w].cast(middle[u], middle[v], CENTRE[w], this.#line);
    stretches.find(this.#line, w, middle[u] - CENTRE[u], middle[v] - CENTRE[v]);
    const depth = middle[w] - CENTRE[w];
    for (let at = 0; at < 2 * stretches.count; at++) if (Math.abs(stretches.ends[at] - depth) < CONTACT) return true;
    return false;
  }

  /** What the two centres nearest to a piece's middle say. */
  byNearestCentres(piece: Polygon): boolean | undefined {
    const middle = this.#middleOf(piece);
    return this.#onGridLine(voxelOf(middle[this.plane.u]), voxelOf(middle[this.plane.v]));
  }

  /** What the centres say of the pieces within a box, if they agree. It is wrong by under a voxel. */
  byAllCentres(box: Float64Array): boolean | undefined {
    const { u, v } = this.plane;
    const left = voxelOf(box[u]);
    const right = voxelOf(box[3 + u]);
    let verdict;
    for (let row = voxelOf(box[v]), last = voxelOf(box[3 + v]); row <= last; row++) {
      for (let column = left; column <= right; column++) {
        const own = this.#onGridLine(column, row);
        if (own === undefined || own !== (verdict ??= own)) return undefined;
      }
    }
    return verdict;
  }

  /**
   * Judges a piece under a voxel, which has this box, whatever seams cross it. It gives nothing if the piece may lie too
   * deep, and `canBeCut`. One that parts a set centre from an empty one is never dropped.
   */
  asWhole(piece: Polygon, box: Float64Array, canBeCut: boolean): boolean | undefined {
    const { u, v } = this.plane;
    const column = voxelOf(box[3 + u] - CENTRE[u]);
    const row = voxelOf(box[3 + v] - CENTRE[v]);
    const partsCentres = this.#passesThrough(piece, column, row, 0) && this.#onGridLine(column, row) === true;
    const verdict = partsCentres || this.byNearestCentres(piece);
    if (verdict === undefined) return this.byLine(piece);
    if (!verdict || this.#isNearAir(box)) return verdict;
    return canBeCut ? undefined : partsCentres || this.byLine(piece);
  }

  /** Whether all of a small box is within `NEAR_AIR` of one empty centre. */
  #isNearAir(box: Float64Array): boolean {
    const voxel = this.#voxel;
    for (let corner = 0; corner < 8; corner++) {
      let squared = 0;
      for (let a = 0; a < 3; a++) {
        voxel[a] = voxelOf((box[a] + box[3 + a] - 1) / 2) + ((corner >> a) & 1);
        const farthest = Math.max(voxel[a] + 0.5 - box[a], box[3 + a] - voxel[a] - 0.5);
        squared += farthest * farthest;
      }
      if (squared < NEAR_AIR * NEAR_AIR && !this.#centres.has(voxel[0], voxel[1], voxel[2])) return true;
    }
    return false;
  }

  /** Whether a piece, which has this box, somewhere has only set centres within about two voxels. */
  isAmidCentres(piece: Polygon, box: Float64Array): boolean {
    const { normal, u, v, w } = this.plane;
    const point = this.#middle;
    for (let row = voxelOf(box[v] + 0.5); row < box[3 + v] + 0.5; row += 2) {
      for (let column = voxelOf(box[u] + 0.5); column < box[3 + u] + 0.5; column += 2) {
        if (this.#onGridLine(column, row) !== false || !this.#passesThrough(piece, column, row, 1)) continue;
        point[u] = column + CENTRE[u];
        point[v] = row + CENTRE[v];
        point[w] = (normal[3] - normal[u] * point[u] - normal[v] * point[v]) / normal[w];
        if (countAround(this.#centres, point, 4) === 4 ** 3 && countAround(this.slits, point, 4) === 0) return true;
      }
    }
    return false;
  }

  /** Whether a grid line passes through a piece, or outside its edges by less than `margin`. */
  #passesThrough({ points, length }: Polygon, column: number, row: number, margin: number): boolean {
    const { normal, u, v, w } = this.plane;
    for (let q = 0, p = length - 3; q < length; p = q, q += 3) {
      const a = points[p + v] - points[q + v];
      const b = points[q + u] - points[p + u];
      const inward = a * (column + CENTRE[u] - points[p + u]) + b * (row + CENTRE[v] - points[p + v]);
      if (Math.sign(normal[w]) * inward < -margin * Math.sqrt(a * a + b * b)) return false;
    }
    return true;
  }

  /** Asks the two centres on either side of the plane. */
  #onGridLine(column: number, row: number): boolean | undefined {
    const { normal, triangle, u, v, w } = this.plane;
    const depth = (normal[3] - normal[u] * (column + CENTRE[u]) - normal[v] * (row + CENTRE[v])) / normal[w];
    const before = voxelOf(depth - CENTRE[w]);
    const set = +this.#centres.hasOnLine(w, column, row, before) + +this.#centres.hasOnLine(w, column, row, before + 1);
    this.work++;
    if (set === 1) return true;
    // They tell nothing of whether a face in the air is a sheet or was cut away, nor of a slit between them.
    if (set === 0) return this.#faces.bodies || this.#faces.roles[triangle] === CAP ? undefined : true;
    const hasSlit = this.slits.hasOnLine(w, column, row, before) || this.slits.hasOnLine(w, column, row, before + 1);
    return hasSlit ? undefined : false;
  }

  /** Off the true middle, which in a regular mesh lies in line with edges. */
  #middleOf({ points, length }: Polygon): Float64Array {
    const middle = this.#middle;
    let total = (middle[0] = middle[1] = middle[2] = 0);
    for (let at = 0; at < length; at += 3) {
      const weight = 1 + 0.0137 * at + 0.0011 * at * at;
      for (let a = 0; a < 3; a++) middle[a] += weight * points[at + a];
      total += weight;
    }
    for (let a = 0; a < 3; a++) middle[3 + a] = middle[a] /= total;
    return middle;
  }
}

const voxelOf = (place: number) => Math.floor(clamp(place, -ENDLESS, ENDLESS)) | 0;
