// Where parts overlap, are cut or are open, the volume under the triangles, which is a cell's mean winding number, is not its
// share of the solid. There each column gets many lines along z, which measure both. What they miss of the winding number then
// tells what they miss of the share: it is a control variate.
import { doubled } from '../core/buffers.js';
import type { Span } from '../core/threads/in-pieces.js';
import type { Kernel } from '../core/threads/kernel.js';
import type { Vec3 } from '../core/types.js';
import { clamp } from '../core/vector.js';
import { LineCaster, stepOf, triangleOf, type Line, type LineVisitor } from '../geometry/lines.js';
import { CENTRE } from '../solid/faces.js';
import { copiedBody, Stretches, type Body } from '../solid/stretches.js';
import { weightsOf } from './cell-meter.js';

export interface LinePlan extends Body {
  dims: Vec3;
  /** For each column: 1 if it gets lines, or `ASKS_CENTRES` if those may disagree with the centres around them. */
  wanted: Uint8Array;
  /** The lines of a column stand as rooks that do not attack each other, each `step` places along x from the one before. */
  lines: number;
  step: number;
}

/** For each column of some rows, from `starts[i]` up to `starts[i + 1]`: the slices at which its count changes, and to what. */
export interface CountedRows {
  starts: Uint32Array;
  slices: Uint16Array;
  counts: Float32Array;
}

/** The numbers of a count: the lines' mean share and winding number, and the slope of the first over the second. */
export const COUNT = { share: 0, winding: 1, slope: 2, length: 3 } as const;
/** See `wanted`. */
export const ASKS_CENTRES = 2;
/** Sums that are less than this are what rounding leaves. */
const NOISE = 1e-6;
// The sums along a line: whether it is inside, the excess of its winding number over that, their product, and the excess squared.
const INSIDE = 0;
const EXCESS = 1;
const PRODUCT = 2;
const SQUARE = 3;
const SUMS = 4;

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
  /** 1 for each triangle that adds to the winding number. */
  readonly #weights: Int8Array;
  readonly #stretches: Stretches;
  readonly #nx: number;
  readonly #nz: number;
  readonly #lines: number;
  readonly #step: number;
  /** The sums within each cell of one row of columns, held as their changes from the cell below. */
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
  private counts = new Float32Array(COUNT.length << 10);

  constructor(plan: LinePlan) {
    const { faces, dims, lines, step } = plan;
    const [nx, , nz] = dims;
    [this.#weights, this.wanted] = [weightsOf(faces).map((weight) => +(weight > 0)), plan.wanted];
    this.#stretches = new Stretches(copiedBody(plan), 'shares');
    [this.#nx, this.#nz, this.#lines, this.#step] = [nx | 0, nz | 0, lines, step];
    this.#words = (nz + 2 + 31) >> 5;
    this.#changes = new Float64Array(SUMS * 32 * this.#words * nx);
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
    return { starts, slices: this.#slices.slice(0, length), counts: this.counts.slice(0, COUNT.length * length) };
  }

  visit(line: Line, x: number, row: number): void {
    const lines = this.#lines;
    while (row >= (this.#first + this.#row + 1) * lines) this.#endRow();
    const stretches = this.#stretches;
    const across = x + (((row * this.#step) % lines) + 0.5) / lines;
    stretches.trustsRays = this.wanted[(this.#first + this.#row) * this.#nx + x] !== ASKS_CENTRES;
    stretches.find(line, 2, across - CENTRE[0], (row + 0.5) / lines - CENTRE[1]);
    const { ends, count } = stretches;
    const { depths, codes } = line;
    const changes = this.#changes;
    for (let i = 0, at = 0, excess = 0; i < line.count || at < 2 * count;) {
      const depth = at < 2 * count && (i === line.count || ends[at] < depths[i]) ? ends[at] : depths[i];
      const wasInside = at & 1;
      let winding = wasInside + excess;
      for (; i < line.count && depths[i] === depth; i++)
        winding += this.#weights[triangleOf(codes[i])] * stepOf(codes[i]);
      while (at < 2 * count && ends[at] === depth) at++;
      const height = clamp(depth + CENTRE[2], 0, this.#nz);
      const cell = 32 * this.#words * x + (height | 0);
      const under = height - (height | 0);
      const inside = at & 1;
      this.#marks[cell >> 5] |= 1 << cell;
      this.#marks[(cell + 1) >> 5] |= 1 << (cell + 1);
      addStep(changes, SUMS * cell + INSIDE, under, inside - wasInside);
      if (winding === inside && excess === 0) continue;
      addStep(changes, SUMS * cell + EXCESS, under, winding - inside - excess);
      addStep(changes, SUMS * cell + PRODUCT, under, (winding - inside) * inside - excess * wasInside);
      addStep(changes, SUMS * cell + SQUARE, under, (winding - inside) * (winding - inside) - excess * excess);
      excess = winding - inside;
    }
  }

  /** Lists each column's count wherever it changes, and forgets the row's sums. */
  #endRow(): void {
    const changes = this.#changes;
    const marks = this.#marks;
    const [means, perLine] = [new Float64Array(SUMS), 1 / this.#lines];
    for (let x = 0, word = 0, column = this.#row++ * this.#nx; x < this.#nx; x++, column++) {
      let length = this.#starts[column];
      for (let what = 0; what < SUMS; what++) means[what] = 0;
      for (let bottom = 0; bottom < 32 * this.#words; bottom += 32, marks[word++] = 0) {
        for (let bits = marks[word]; bits !== 0; bits &= bits - 1) {
          const bit = 31 - Math.clz32(bits & -bits);
          for (let what = 0, at = SUMS * (32 * word + bit); what < SUMS; changes[at + what++] = 0)
            means[what] += changes[at + what] * perLine;
          if (length === this.#slices.length)
            [this.#slices, this.counts] = [doubled(this.#slices), doubled(this.counts)];
          this.#slices[length] = bottom + bit;
          writeCount(means, this.counts, COUNT.length * length++);
        }
      }
      this.#starts[column + 1] = length;
    }
  }
}

/** From a share `under` of a cell's height up, one line counts `step` more. */
function addStep(changes: Float64Array, at: number, under: number, step: number): void {
  changes[at] += step * (1 - under);
  changes[at + SUMS] += step * under;
}

/** The slope is that of least squares, over all points of the lines. */
function writeCount(means: Float64Array, counts: Float32Array, at: number): void {
  const share = means[INSIDE];
  const winding = share + means[EXCESS];
  const covariance = share + means[PRODUCT] - share * winding;
  const variance = share + 2 * means[PRODUCT] + means[SQUARE] - winding * winding;
  counts[at + COUNT.share] = share < NOISE ? 0 : share;
  counts[at + COUNT.winding] = winding;
  counts[at + COUNT.slope] = means[SQUARE] < NOISE ? 1 : variance < NOISE ? 0 : covariance / variance;
}
