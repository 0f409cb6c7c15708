// Judges a piece of a triangle by one line through it. That holds for all of a piece that no seam crosses.
import type { Task } from '../../core/task.js';
import { Columns } from '../../geometry/columns.js';
import { Line } from '../../geometry/lines.js';
import type { Polygon } from '../../geometry/polygon.js';
import { CENTRE, CONTACT } from '../faces.js';
import type { NearDoubts } from '../near-doubts.js';
import { Stretches, type Body } from '../stretches.js';
import type { Plane } from './plane.js';

export class Probe {
  readonly #line = new Line();
  /** A point, twice, which makes it a box too. */
  readonly #middle = new Float64Array(6);

  private constructor(
    private readonly stretches: Stretches,
    private readonly doubts: NearDoubts,
    private readonly columns: Columns[],
    private readonly plane: Plane,
  ) {}

  static async of(body: Body, doubts: NearDoubts, plane: Plane, task: Task): Promise<Probe> {
    const { faces } = body;
    const columns: Columns[] = [];
    for (const axis of [0, 1, 2] as const)
      columns.push(await Columns.of(faces, await doubts.list(faces, task, axis), axis, task));
    return new Probe(new Stretches(body, 'surface'), doubts, columns, plane);
  }

  /** Whether a stretch of the solid ends at a piece's middle. */
  isExposed({ points, length }: Polygon): boolean {
    const { u, v, w } = this.plane;
    const { stretches } = this;
    const middle = this.#middle;
    // The weights are uneven, since in a regular mesh the true middle lies in line with edges.
    let total = (middle[0] = middle[1] = middle[2] = 0);
    for (let at = 0; at < length; at += 3) {
      const weight = 1 + 0.0137 * at + 0.0011 * at * at;
      for (let a = 0; a < 3; a++) middle[a] += weight * points[at + a];
      total += weight;
    }
    for (let a = 0; a < 3; a++) middle[3 + a] = middle[a] /= total;
    if (!this.doubts.areNear(middle)) return true;
    this.plane.work += this.columns[w].cast(middle[u], middle[v], CENTRE[w], this.#line);
    stretches.find(this.#line, w, middle[u] - CENTRE[u], middle[v] - CENTRE[v]);
    const depth = middle[w] - CENTRE[w];
    for (let at = 0; at < 2 * stretches.count; at++) if (Math.abs(stretches.ends[at] - depth) < CONTACT) return true;
    return false;
  }
}
