// Where parts overlap, are cut or are open, the volume under the triangles is not the solid's. There each column gets many
// lines along z, and a cell's share is the mean length of their stretches within it.
import { doubled } from '../core/buffers.js';
import type { Span } from '../core/threads/in-pieces.js';
import type { Kernel } from '../core/threads/kernel.js';
import type { Vec3 } from '../core/types.js';
import { clamp } from '../core/vector.js';
import { LineCaster, stepOf, triangleOf, type Line, type LineVisitor } from '../geometry/lines.js';
import { CENTRE, SHEET } from '../solid/faces.js';
import { copiedBody, Stretches, type Body } from '../solid/stretches.js';

export interface LinePlan extends Body {
  dims: Vec3;
  /** For each column: 1 if it gets lines, or `ASKS_CENTRES` if those may disagree with the centres around them. */
  wanted: Uint8Array;
  /** The lines of a column stand as rooks that do not attack each other, each `step` places along x from the one before. */
  lines: number;
  step: number;
}

/** For each column of some rows, from `starts[i]` up to `starts[i + 1]`: the slices at which its share changes, and to what. */
export interface CountedRows {
  starts: Uint32Array;
  slices: Uint16Array;
  shares: Float32Array;
}

export const ASKS_CENTRES = 2;
/** Marks a share on which the lines agree with the winding number, by being taken off it. */
export const AGREED = 2;
/** Shares that differ by less than this are the same. */
const NOISE = 1e-6;
// The two things that are summed along a line: whether it is inside, and by how much that differs from its winding number.
const INSIDE = 0;
const EXCESS = 1;

export const linesKernel: Kernel<LinePlan, Span, CountedRows> = async (plan, task) => {
  const { dims, wanted, lines, step } = plan;
  const [caster, meter] = [new LineCaster(plan.faces), new LineMeter(plan)];
  return async ([from, to]) => {
    const frame = [1, 0, 0, -0.5 / lines, 0, lines, 0, -0.5, 0, 0, 1, -CENTRE[2]];
    const pattern = { frame, columns: dims[0], stagger: step / lines, firstRow: from * lines, rows: to * lines };
    meter.start(from, to);
    await caster.cast(pattern, meter, task, { lines: wanted, repeats: lines });
    return meter.finish();
  };
};

class LineMeter implements LineVisitor {
  readonly #roles: Uint8Array;
  readonly #bodies?: Uint32Array;
  readonly #stretches: Stretches;
  readonly #nx: number;
  readonly #nz: number;
  readonly #lines: number;
  readonly #step: number;
  /** The lengths within each cell of one row of columns, held as their changes from the cell below. */
  readonly #changes: Float64Array;
  /** A bit for each cell that has a change, and how many words of those a column has. */
  readonly #marks: Int32Array;
  readonly #words: number;
  /** The first row of the result, and the row in hand from there. */
  #first = 0;
  #row = 0;
  #starts = new Uint32Array(0);
  #slices = new Uint16Array(1 << 10);
  private readonly wanted: Uint8Array;
  private shares = new Float32Array(1 << 10);

  constructor(plan: LinePlan) {
    const { faces, dims, lines, step } = plan;
    const [nx, , nz] = dims;
    [this.#roles, this.#bodies, this.wanted] = [faces.roles, faces.bodies, plan.wanted];
    this.#stretches = new Stretches(copiedBody(plan), 'shares');
    [this.#nx, this.#nz, this.#lines, this.#step] = [nx | 0, nz | 0, lines, step];
    this.#words = (nz + 2 + 31) >> 5;
    this.#changes = new Float64Array(2 * 32 * this.#words * nx);
    this.#marks = new Int32Array(this.#words * nx);
  }

  start(from: number, to: number): void {
    [this.#first, this.#row] = [from, 0];
    this.#starts = new Uint32Array((to - from) * this.#nx + 1);
  }

  finish(): CountedRows {
    const starts = this.#starts;
    while (this.#row * this.#nx < starts.length - 1) this.#endRow();
    const length = starts[starts.length - 1];
    return { starts, slices: this.#slices.slice(0, length), shares: this.shares.slice(0, length) };
  }

  visit(line: Line, x: number, row: number): void {
    const lines = this.#lines;
    while (row >= (this.#first + this.#row + 1) * lines) this.#endRow();
    const stretches = this.#stretches;
    const across = x + (((row * this.#step) % lines) + 0.5) / lines;
    stretches.trustsRays = this.wanted[(this.#first + this.#row) * this.#nx + x] !== ASKS_CENTRES;
    stretches.find(line, 2, across - CENTRE[0], (row + 0.5) / lines - CENTRE[1]);
    const { ends, count } = stretches;
    const bodies = this.#bodies;
    let at = 0;
    for (let i = 0; i < line.count; i++) {
      const triangle = triangleOf(line.codes[i]);
      if (this.#roles[triangle] === SHEET || (bodies && bodies[triangle] & 1)) continue;
      // Most crossings end a stretch as their face says, and then leave no excess.
      if (at < 2 * count && ends[at] === line.depths[i] && (at & 1) !== (line.codes[i] & 1))
        this.#add(x, INSIDE, ends[at], 1 - 2 * (at++ & 1));
      else this.#add(x, EXCESS, line.depths[i], -stepOf(line.codes[i]));
    }
    for (; at < 2 * count; at++)
      for (let what = INSIDE; what <= EXCESS; what++) this.#add(x, what, ends[at], 1 - 2 * (at & 1));
  }

  /** From `depth` up, one line counts `step` more. */
  #add(x: number, what: number, depth: number, step: number): void {
    const height = clamp(depth + CENTRE[2], 0, this.#nz);
    const cell = 32 * this.#words * x + (height | 0);
    const under = height - (height | 0);
    this.#changes[2 * cell + what] += step * (1 - under);
    this.#changes[2 * cell + 2 + what] += step * under;
    this.#marks[cell >> 5] |= 1 << cell;
    this.#marks[(cell + 1) >> 5] |= 1 << (cell + 1);
  }

  /** Lists each column's share wherever it changes, and forgets the row's sums. */
  #endRow(): void {
    const changes = this.#changes;
    const marks = this.#marks;
    for (let x = 0, word = 0, column = this.#row++ * this.#nx; x < this.#nx; x++, column++) {
      let length = this.#starts[column];
      let inside = 0;
      let excess = 0;
      let last = -AGREED;
      for (let bottom = 0; bottom < 32 * this.#words; bottom += 32, marks[word++] = 0) {
        for (let bits = marks[word]; bits !== 0; bits &= bits - 1) {
          const bit = 31 - Math.clz32(bits & -bits);
          const at = 2 * (32 * word + bit);
          inside += changes[at + INSIDE];
          excess += changes[at + EXCESS];
          changes[at + INSIDE] = changes[at + EXCESS] = 0;
          const mean = inside < NOISE ? 0 : Math.min(1, inside / this.#lines);
          const share = Math.fround(mean - AGREED * +(Math.abs(excess) < NOISE));
          if (share === last) continue;
          if (length === this.#slices.length)
            [this.#slices, this.shares] = [doubled(this.#slices), doubled(this.shares)];
          this.#slices[length] = bottom + bit;
          this.shares[length++] = last = share;
        }
      }
      this.#starts[column + 1] = length;
    }
  }
}
