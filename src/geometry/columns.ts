// Casts single lines along one axis, at any places. The triangles are listed by the square columns that they reach into,
// which suits long thin ones far better than a tree of boxes does.
import { addUp } from '../core/counting-sort.js';
import type { Task } from '../core/task.js';
import type { Axis, Box, Triangles } from '../core/types.js';
import { clamp } from '../core/vector.js';
import type { Line } from './lines.js';

/** The most columns along the box's longer side. */
const MOST_ACROSS = 192;

export class Columns {
  readonly #positions: Float64Array;
  readonly #indices: Uint32Array;
  /** Columns along the box's longer side. Those at its border also hold all that lies beyond. */
  readonly #side: number;
  readonly #axes: Int32Array;
  /** The box's lowest u and v, and the columns to a unit of length. */
  readonly #frame: Float64Array;
  /** Column c lists the triangles from `#starts[c]` up to `#starts[c + 1]`. */
  readonly #starts: Uint32Array;
  #triangles = new Uint32Array(0);

  private constructor(mesh: Triangles & { positions: Float64Array }, axis: Axis, box: Box) {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    this.#positions = mesh.positions;
    this.#indices = mesh.indices;
    // With about a column to a triangle, listing them takes no longer than the lines do.
    this.#side = Math.min(MOST_ACROSS, Math.ceil(Math.sqrt(1 + mesh.indices.length / 3))) | 0;
    this.#starts = new Uint32Array(this.#side * this.#side + 2);
    this.#axes = Int32Array.of(u, v, axis);
    this.#frame = Float64Array.of(
      box[u],
      box[v],
      Math.min(1, this.#side / Math.max(box[3 + u] - box[u], box[3 + v] - box[v])),
    );
  }

  /** Lines are cast fastest within `box`. No column is narrower than 1. */
  static async of(mesh: Triangles & { positions: Float64Array }, axis: Axis, box: Box, task: Task): Promise<Columns> {
    const columns = new Columns(mesh, axis, box);
    const starts = columns.#starts;
    const enterAll = (isCounting: boolean) =>
      task.inSteps(mesh.indices.length / 3, 1 << 10, (from, to) => columns.#enterSome(from, to, isCounting));
    await enterAll(true);
    addUp(starts, 2, starts.length);
    columns.#triangles = new Uint32Array(starts[starts.length - 1]);
    await enterAll(false);
    return columns;
  }

  /** Fills `line` with the crossings at (u, v), by their depth past `start`. It tells how many triangles it tried. */
  cast(u: number, v: number, start: number, line: Line): number {
    const positions = this.#positions;
    const indices = this.#indices;
    const i = this.#axes[0];
    const j = this.#axes[1];
    const k = this.#axes[2];
    const column = this.#cellOf(v, 1) * this.#side + this.#cellOf(u, 0);
    line.count = 0;
    for (let at = this.#starts[column], end = this.#starts[column + 1]; at < end; at++) {
      const triangle = this.#triangles[at];
      const a = indices[triangle * 3] * 3;
      const b = indices[triangle * 3 + 1] * 3;
      const c = indices[triangle * 3 + 2] * 3;
      // Twice the area between the line and each edge, which is the weight of the opposite corner.
      const ofA = (positions[b + i] - u) * (positions[c + j] - v) - (positions[b + j] - v) * (positions[c + i] - u);
      const ofB = (positions[c + i] - u) * (positions[a + j] - v) - (positions[c + j] - v) * (positions[a + i] - u);
      const ofC = (positions[a + i] - u) * (positions[b + j] - v) - (positions[a + j] - v) * (positions[b + i] - u);
      if (!(+(ofA * ofB > 0) & +(ofA * ofC > 0))) continue;
      const depth = (ofA * positions[a + k] + ofB * positions[b + k] + ofC * positions[c + k]) / (ofA + ofB + ofC);
      line.makeRoom();
      line.depths[line.count] = depth - start;
      line.codes[line.count++] = 2 * triangle + +(ofA < 0);
    }
    line.sort();
    return this.#starts[column + 1] - this.#starts[column];
  }

  #cellOf(coordinate: number, across: 0 | 1): number {
    return clamp((coordinate - this.#frame[across]) * this.#frame[2], 0, this.#side - 1) | 0;
  }

  #enterSome(from: number, to: number, isCounting: boolean): void {
    for (let triangle = from; triangle < to; triangle++) this.#enter(triangle, isCounting);
  }

  #enter(triangle: number, isCounting: boolean): void {
    const positions = this.#positions;
    const indices = this.#indices;
    const starts = this.#starts;
    const i = this.#axes[0];
    const j = this.#axes[1];
    const a = indices[triangle * 3] * 3;
    const b = indices[triangle * 3 + 1] * 3;
    const c = indices[triangle * 3 + 2] * 3;
    const first = this.#cellOf(Math.min(positions[a + j], positions[b + j], positions[c + j]), 1);
    const last = this.#cellOf(Math.max(positions[a + j], positions[b + j], positions[c + j]), 1);
    const leftmost = Math.min(positions[a + i], positions[b + i], positions[c + i]);
    const rightmost = Math.max(positions[a + i], positions[b + i], positions[c + i]);
    const fillsBox = last - first < 2 || (rightmost - leftmost) * this.#frame[2] < 1;
    for (let row = first; row <= last; row++) {
      // For a long slanted triangle, what the three edges span within the row.
      let left = fillsBox ? leftmost : Infinity;
      let right = fillsBox ? rightmost : -Infinity;
      for (let corner = 0; corner < 3 && !fillsBox; corner++) {
        const low = row === 0 ? -Infinity : this.#frame[1] + row / this.#frame[2];
        const high = row === this.#side - 1 ? Infinity : this.#frame[1] + (row + 1) / this.#frame[2];
        const p = corner === 0 ? a : corner === 1 ? b : c;
        const q = corner === 0 ? b : corner === 1 ? c : a;
        const from = clamp(positions[p + j], low, high);
        const to = clamp(positions[q + j], low, high);
        if (from === to) continue;
        const slope = (positions[q + i] - positions[p + i]) / (positions[q + j] - positions[p + j]);
        const one = positions[p + i] + slope * (from - positions[p + j]);
        const other = positions[p + i] + slope * (to - positions[p + j]);
        left = Math.min(left, one, other);
        right = Math.max(right, one, other);
      }
      if (!(left < right)) continue;
      for (
        let column = row * this.#side + this.#cellOf(left, 0), end = row * this.#side + this.#cellOf(right, 0);
        column <= end;
        column++
      ) {
        if (isCounting) starts[column + 2]++;
        else this.#triangles[starts[column + 1]++] = triangle;
      }
    }
  }
}
