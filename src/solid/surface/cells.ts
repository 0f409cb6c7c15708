// Judges a piece of a triangle by the grid lines along which it is seen most squarely. It is exposed at a line that has an
// end near its plane. Each line speaks for a cell of that plane: a rectangle, which reaches at most 0.94 voxel from it.
import { clamp } from '../../core/vector.js';
import type { Polygon } from '../../geometry/polygon.js';
import { CAP, CENTRE, CONTACT, type Faces } from '../faces.js';
import type { LineEnds } from '../line-ends.js';
import type { Spans } from '../spans.js';
import type { Plane } from './plane.js';

/** A line may pass beside a piece, and meet the surface this far from its plane, in voxels, since surfaces curve. */
const SAG = 0.18;
/** A piece that reaches less far than this into a cell is not in it. */
const HAIR = 1e-3;

export class Cells {
  /** Where the last piece's verdicts first changed: a, b and `level` of the line a u + b v = `level`. */
  readonly border = new Float64Array(3);
  /** For each axis, the strip of each row. */
  readonly #strips: LineEnds[][] = [[], [], []];
  readonly #window: Int32Array;
  /** The least and the most u of some rows of a piece. */
  readonly #span = new Float64Array(2);

  constructor(
    private readonly faces: Faces,
    private readonly centres: Spans,
    private readonly cuts: Spans | undefined,
    ends: LineEnds[],
    private readonly plane: Plane,
  ) {
    for (const own of ends)
      for (let row = own.strip[1]; row < own.strip[2]; row++) this.#strips[own.strip[0]].push(own);
    this.#window = Int32Array.from(centres.window);
  }

  /** Whether a piece, which has this box, is exposed in all its cells or in none. If they differ, it gives nothing. */
  judge(piece: Polygon, box: Float64Array, isProbed: boolean): boolean | undefined {
    const { normal, u, v, w } = this.plane;
    const { border } = this;
    const span = this.#span;
    // Cells stand in rows of one v, and this makes their sides square to the rows.
    const shear = (normal[u] * normal[v]) / (normal[w] * normal[w] + normal[u] * normal[u]);
    const firstRow = this.#cellOf(v, box[v] + HAIR);
    const lastRow = Math.max(firstRow, this.#cellOf(v, box[3 + v] - HAIR));
    let verdict = true;
    for (let row = firstRow; row <= lastRow; row++) {
      const shift = shear * (row + CENTRE[v]);
      piece.findSpan(u, v, shear, row === firstRow ? -Infinity : row, row === lastRow ? Infinity : row + 1, span);
      const first = this.#cellOf(u, span[0] - shift + HAIR);
      const last = Math.max(first, this.#cellOf(u, span[1] - shift - HAIR));
      if (row === firstRow) verdict = this.#firstOtherThan(true, row, first, first + 1, SAG, isProbed) > first;
      const column = this.#firstOtherThan(verdict, row, first, last + 1, SAG, isProbed);
      if (column > last) continue;
      border[0] = +(row === firstRow);
      border[1] = row === firstRow ? shear : 1;
      border[2] = row === firstRow ? column + shift : row;
      return undefined;
    }
    return verdict;
  }

  /** Whether all grid lines that pass through a piece bear out what a probe has found. */
  confirm(piece: Polygon, box: Float64Array, isExposed: boolean): boolean {
    const { u, v } = this.plane;
    const span = this.#span;
    for (let row = this.#cellOf(v, box[v]), lastRow = this.#cellOf(v, box[3 + v]); row <= lastRow; row++) {
      piece.findSpan(u, v, 0, row + CENTRE[v], row + CENTRE[v], span);
      const first = this.#cellOf(u, span[0] + 1 - CENTRE[u]);
      const end = Math.ceil(clamp(span[1] - CENTRE[u], first, this.#window[3 + u])) | 0;
      if (this.#firstOtherThan(isExposed, row, first, end, isExposed ? CONTACT : HAIR, isExposed) < end) return false;
    }
    return true;
  }

  #cellOf(axis: number, place: number): number {
    return clamp(place, this.#window[axis], this.#window[3 + axis] - 1) | 0;
  }

  /** The first cell of a row, from `column` up to `end`, that has another verdict. Without one it gives `end`. */
  #firstOtherThan(
    verdict: boolean,
    row: number,
    column: number,
    end: number,
    margin: number,
    isProbed: boolean,
  ): number {
    const { normal, u, v, w } = this.plane;
    const { strip, columns, starts, depths } = this.#strips[w][row - this.#window[v]];
    const firstLine = ((row - this.#window[v] - strip[1]) * columns - this.#window[u]) | 0;
    const slope = normal[u] / normal[w];
    const start = (normal[3] - normal[v] * (row + CENTRE[v])) / normal[w] - CENTRE[w] - slope * CENTRE[u];
    for (; column < end; column++, this.plane.work++) {
      const depth = start - slope * column;
      const from = starts[firstLine + column] | 0;
      const to = starts[firstLine + column + 1] | 0;
      let at = from;
      while (at < to && depths[at] < depth - margin) at++;
      let isExposed;
      if (at < to && depths[at] <= depth + margin) {
        // A line that runs within a joint finds air where the centres are set.
        const inAir = at & 1 ? Math.floor(depths[at] + 1 + CONTACT) : Math.ceil(depths[at] - 1 - CONTACT);
        const beyond = at & 1 ? at + 1 : at - 1;
        const isSlit = beyond >= from && beyond < to && (depths[beyond] - inAir) * (depths[at] - inAir) >= 0;
        isExposed = isSlit || !this.centres.hasOnLine(w, column, row, inAir | 0);
      } else isExposed = (at & 1) === 0 && (isProbed || this.#isLoose(column, row, depth));
      if (isExposed !== verdict) break;
    }
    return column;
  }

  /** A face in the air belongs to a rod or a sheet that the line has missed, unless it was made up or cut away. */
  #isLoose(column: number, row: number, depth: number): boolean {
    const { faces, cuts } = this;
    const { triangle, w } = this.plane;
    if (faces.roles[triangle] === CAP || (faces.bodies && faces.bodies[triangle] & 1)) return false;
    return !cuts?.hasOnLine(w, column, row, Math.floor(depth)) && !cuts?.hasOnLine(w, column, row, Math.ceil(depth));
  }
}
