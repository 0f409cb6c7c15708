// Casts single lines along one axis, at any places. The triangles are listed by the square columns that they reach into,
// which suits long thin ones far better than a tree of boxes does.
import { doubled } from '../core/buffers.js';
import { countingSort } from '../core/counting-sort.js';
import type { Task } from '../core/task.js';
import type { Axis, Triangles } from '../core/types.js';
import { clamp } from '../core/vector.js';
import { sortCrossings, type Line } from './lines.js';
import { Polygon } from './polygon.js';

/** The most columns along the box's longer side. */
const MOST_ACROSS = 192;
/** A column is cut into this many cells along each side. A place in it then fits a byte, with a bit to spare. */
const CELLS = 128;
const SPARE_BITS = 0x80808080 | 0;
/** The corners that the box is found from. */
const SAMPLES = 512;

/** A box of cells as four bytes, which all rise as it shrinks. So one subtraction tells whether it holds another. */
const packed = (left: number, front: number, right: number, back: number) =>
  left | (front << 8) | ((CELLS - 1 - right) << 16) | ((CELLS - 1 - back) << 24);

export class Columns {
  /** For each triangle: u, v and w of its corners. */
  readonly #corners: Float64Array;
  /** Columns along the box's longer side. Those at its border also hold all that lies beyond. */
  readonly #side: number;
  /** The box's lowest u and v, and the cells to a unit of length. */
  readonly #frame: Float64Array;
  /** Column c has the entries from `#starts[c]` up to `#starts[c + 1]`: a triangle, and the box of its cells there. */
  #starts: Uint32Array = new Uint32Array(0);
  #triangles: Uint32Array = new Uint32Array(1 << 10);
  #boxes: Uint32Array = new Uint32Array(1 << 10);
  /** Until they are sorted: each entry's column, and how many there are. */
  #columns = new Uint16Array(1 << 10);
  #count = 0;
  /** The triangle that is being entered, in u, v and w, and what it spans within a row. */
  readonly #face = new Polygon();
  readonly #span = new Float64Array(2);

  private constructor(
    private readonly numbers: Uint32Array,
    [left, right]: number[],
    [front, back]: number[],
  ) {
    this.#corners = new Float64Array(9 * numbers.length);
    // With about a column to a triangle, listing them takes no longer than the lines do.
    this.#side = Math.min(MOST_ACROSS, Math.ceil(Math.sqrt(1 + numbers.length))) | 0;
    this.#frame = Float64Array.of(left, front, (CELLS * this.#side) / Math.max(1, right - left, back - front));
  }

  /** It lists only some `triangles`. */
  static async of({ positions, indices }: Triangles, triangles: Uint32Array, axis: Axis, task: Task): Promise<Columns> {
    // The box leaves out the farthest few, so that a huge floor does not press all else into one column.
    const [across, down] = [1, 2].map((turn) => {
      const placeOf = (_: unknown, i: number) =>
        positions[
          3 * indices[3 * triangles[Math.floor((i * triangles.length) / SAMPLES)] + (i % 3)] + ((axis + turn) % 3)
        ] || 0;
      const sorted = Float64Array.from({ length: SAMPLES }, placeOf).sort();
      return [sorted[SAMPLES >> 6], sorted[SAMPLES - 1 - (SAMPLES >> 6)]];
    });
    const own = new Columns(triangles, across, down);
    await task.inSteps(triangles.length, 1 << 10, (from, to) => own.#enterSome(positions, indices, axis, from, to));
    const sort = (values: Uint32Array) =>
      countingSort(values.subarray(0, own.#count), own.#columns, own.#side ** 2, task);
    own.#boxes = (await sort(own.#boxes)).sorted;
    ({ starts: own.#starts, sorted: own.#triangles } = await sort(own.#triangles));
    return own;
  }

  /** Fills `line` with the crossings at (u, v), by their depth past `start`. It tells how many triangles it tried. */
  cast(u: number, v: number, start: number, line: Line): number {
    const corners = this.#corners;
    const boxes = this.#boxes;
    const x = this.#cellOf(u, 0);
    const y = this.#cellOf(v, 1);
    const column = ((y / CELLS) | 0) * this.#side + ((x / CELLS) | 0);
    const cell = packed(x % CELLS, y % CELLS, x % CELLS, y % CELLS) | SPARE_BITS;
    line.count = 0;
    for (let at = this.#starts[column], end = this.#starts[column + 1]; at < end; at++) {
      if (((cell - boxes[at]) & SPARE_BITS) !== SPARE_BITS) continue;
      const a = 9 * this.#triangles[at];
      // Twice the area between the line and each edge, which is the weight of the opposite corner.
      const ofA = (corners[a + 3] - u) * (corners[a + 7] - v) - (corners[a + 4] - v) * (corners[a + 6] - u);
      const ofB = (corners[a + 6] - u) * (corners[a + 1] - v) - (corners[a + 7] - v) * (corners[a] - u);
      const ofC = (corners[a] - u) * (corners[a + 4] - v) - (corners[a + 1] - v) * (corners[a + 3] - u);
      if (!(+(ofA * ofB > 0) & +(ofA * ofC > 0))) continue;
      line.makeRoom();
      line.depths[line.count] =
        (ofA * corners[a + 2] + ofB * corners[a + 5] + ofC * corners[a + 8]) / (ofA + ofB + ofC) - start;
      line.codes[line.count++] = 2 * this.numbers[this.#triangles[at]] + +(ofA < 0);
    }
    sortCrossings(line.depths, line.codes, 0, line.count, line.count);
    return this.#starts[column + 1] - this.#starts[column];
  }

  #cellOf(coordinate: number, across: 0 | 1): number {
    return clamp((coordinate - this.#frame[across]) * this.#frame[2], 0, CELLS * this.#side - 1) | 0;
  }

  #enterSome(positions: Triangles['positions'], indices: Uint32Array, axis: Axis, from: number, to: number): void {
    const corners = this.#corners;
    for (let triangle = from, a = 9 * from; triangle < to; triangle++, a += 9) {
      for (let corner = 0; corner < 3; corner++)
        for (let i = 0; i < 3; i++)
          corners[a + 3 * corner + i] =
            positions[3 * indices[3 * this.numbers[triangle] + corner] + ((axis + 1 + i) % 3)];
      const isEdgeOn =
        (corners[a + 3] - corners[a]) * (corners[a + 7] - corners[a + 1]) ===
        (corners[a + 4] - corners[a + 1]) * (corners[a + 6] - corners[a]);
      if (!isEdgeOn) this.#enter(triangle);
    }
  }

  #enter(triangle: number): void {
    const corners = this.#corners;
    const a = 9 * triangle;
    const face = this.#face;
    for (let i = 0; i < 9; i++) face.points[i] = corners[a + i];
    face.length = 9;
    const front = this.#cellOf(Math.min(corners[a + 1], corners[a + 4], corners[a + 7]), 1);
    const back = this.#cellOf(Math.max(corners[a + 1], corners[a + 4], corners[a + 7]), 1);
    for (let row = (front / CELLS) | 0, y = CELLS * row; y <= back; row++, y += CELLS) {
      const low = y <= front ? -Infinity : this.#frame[1] + y / this.#frame[2];
      const high = y + CELLS > back ? Infinity : this.#frame[1] + (y + CELLS) / this.#frame[2];
      face.findSpan(0, 1, 0, low, high, this.#span);
      const left = this.#cellOf(this.#span[0], 0);
      const right = this.#cellOf(this.#span[1], 0);
      for (let column = (left / CELLS) | 0, x = CELLS * column; x <= right; column++, x += CELLS) {
        if (this.#count === this.#columns.length)
          [this.#columns, this.#triangles, this.#boxes] = [
            doubled(this.#columns),
            doubled(this.#triangles),
            doubled(this.#boxes),
          ];
        this.#columns[this.#count] = row * this.#side + column;
        this.#triangles[this.#count] = triangle;
        this.#boxes[this.#count++] = packed(
          Math.max(0, left - x),
          Math.max(0, front - y),
          Math.min(CELLS - 1, right - x),
          Math.min(CELLS - 1, back - y),
        );
      }
    }
  }
}
