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
import type { Plane } from './plane.js';

export class Exposure {
  /** The grid lines and triangles that were tried so far. */
  work = 0;
  readonly #faces: Faces;
  readonly #centres: Spans;
  readonly #stretches: Stretches;
  readonly #line = new Line();
  readonly #middle = new Float64Array(3);

  private constructor(
    body: Body,
    private readonly slits: Spans,
    private readonly columns: Columns[],
    private readonly plane: Plane,
  ) {
    [this.#faces, this.#centres] = [body.faces, body.centres];
    this.#stretches = new Stretches(body);
  }

  static async of(body: Body, slits: Spans, plane: Plane, task: Task): Promise<Exposure> {
    const columns: Columns[] = [];
    for (const axis of [0, 1, 2] as const) columns.push(await Columns.of(body.faces, axis, body.centres.window, task));
    return new Exposure(body, slits, columns, plane);
  }

  /** Whether a stretch of the solid ends at a piece's middle. It holds for all of a piece that no seam crosses. */
  byLine(piece: Polygon): boolean {
    const { u, v, w } = this.plane;
    const middle = this.#middleOf(piece);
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

  /** Whether a piece under a voxel, which has this box, parts a set centre from an empty one. */
  partsCentres(piece: Polygon, box: Float64Array): boolean {
    const { u, v } = this.plane;
    const column = voxelOf(box[3 + u] - CENTRE[u]);
    const row = voxelOf(box[3 + v] - CENTRE[v]);
    return this.#passesThrough(piece, column, row, 0) && this.#onGridLine(column, row) === true;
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
    for (let a = 0; a < 3; a++) middle[a] /= total;
    return middle;
  }
}

const voxelOf = (place: number) => Math.floor(clamp(place, -ENDLESS, ENDLESS)) | 0;
