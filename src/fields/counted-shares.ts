// Where parts overlap, are cut or are open, the volume under the triangles is not the solid's. There each column gets many
// lines along z, and a cell's share is the mean length of their stretches within it.
import { doubled } from '../core/buffers.js';
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { clamp } from '../core/vector.js';
import { LineCaster, stepOf, triangleOf, type Line } from '../geometry/lines.js';
import { CENTRE, SHEET } from '../solid/faces.js';
import type { Solid } from '../solid/solid.js';
import { Stretches } from '../solid/stretches.js';

/**
 * The lines of a column stand as rooks that do not attack each other, so 16 place a wall along z to 1/32 voxel. Each is
 * `step` places along x from the one before, which spreads them evenly. Fewer columns can afford more lines.
 */
const PATTERNS = [
  { mostColumns: 1 << 11, lines: 64, step: 19 },
  { mostColumns: 1 << 13, lines: 32, step: 7 },
  { mostColumns: Infinity, lines: 16, step: 5 },
];
/** The lines of a cell miss or overcount no more than about so many lines' worth. */
const LINES_OFF = 2;
/** Marks a share on which the lines agree with the winding number, by being taken off it. */
const AGREED = 2;
/** Shares that differ by less than this are the same. */
const NOISE = 1e-6;

/** For each column, the slices at which its share changes, and the share from there up. */
export class CountedShares {
  /** For each column, its next change, and the end of its changes. */
  readonly #next: Uint32Array;
  readonly #ends: Uint32Array;
  #slices = new Uint16Array(1 << 10);
  #shares = new Float32Array(1 << 10);
  #length = 0;

  readonly #wanted: Uint8Array;
  readonly #tolerance: number;

  private constructor(wanted: Uint8Array, lines: number) {
    const columns = wanted.length;
    this.#wanted = wanted;
    this.#tolerance = LINES_OFF / lines;
    this.#next = new Uint32Array(columns);
    this.#ends = new Uint32Array(columns);
  }

  static async of(solid: Solid, [nx, ny, nz]: Vec3, task: Task): Promise<CountedShares> {
    const wanted = new Uint8Array(nx * ny);
    const box = Float64Array.of(0, 0, 0, 0, 0, nz);
    await task.inSteps(ny, 16, (from, to) => {
      for (let y = from; y < to; y++)
        for (let x = 0; x < nx; x++) {
          box[3] = (box[0] = x) + 1;
          box[4] = (box[1] = y) + 1;
          wanted[y * nx + x] = +solid.doubts.areNear(box);
        }
    });

    const columns = wanted.reduce((sum, isWanted) => sum + isWanted, 0);
    const { lines, step } = PATTERNS.filter(({ mostColumns }) => columns <= mostColumns)[0];
    const stagger = step / lines;
    const shares = new CountedShares(wanted, lines);
    const { roles, bodies } = solid.faces;
    const stretches = new Stretches(solid, false);
    const sums = new RowSums(nx, nz);
    let y = 0;
    const flush = () => sums.drain(lines, (x, z, share) => shares.#add(y * nx + x, z, share));
    const visit = (line: Line, x: number, row: number) => {
      if (row >= (y + 1) * lines) {
        flush();
        y = Math.floor(row / lines);
      }
      const across = x + ((row * stagger) % 1) + 0.5 / lines;
      stretches.find(line, 2, across - CENTRE[0], (row + 0.5) / lines - CENTRE[1]);
      for (let at = 0; at < 2 * stretches.count; at++)
        sums.addStep(x, INSIDE, stretches.ends[at] + CENTRE[2], at % 2 ? -1 : 1);
      for (let i = 0; i < line.count; i++) {
        const triangle = triangleOf(line.codes[i]);
        if (roles[triangle] === SHEET || (bodies && bodies[triangle] & 1)) continue;
        sums.addStep(x, WINDING, line.depths[i] + CENTRE[2], stepOf(line.codes[i]));
      }
    };
    const caster = new LineCaster(solid.faces);
    const frame = [1, 0, 0, -0.5 / lines, 0, lines, 0, -0.5, 0, 0, 1, -CENTRE[2]];
    await caster.cast({ frame, columns: nx, rows: ny * lines, stagger, wanted }, visit, task);
    flush();
    return shares;
  }

  /** A cell's share, given the volume under its triangles. Each column must be asked from bottom to top. */
  shareOf(column: number, z: number, covered: number): number {
    if (!this.#wanted[column]) return covered;
    const end = this.#ends[column];
    let at = this.#next[column];
    while (at + 1 < end && this.#slices[at + 1] <= z) at++;
    this.#next[column] = at;
    const share = at < end && this.#slices[at] <= z ? this.#shares[at] : -AGREED;
    if (share >= 0) return share;
    // The triangles are exact, unless an overlap of many layers lies between the lines.
    return Math.abs(covered - (share + AGREED)) < this.#tolerance ? covered : share + AGREED;
  }

  #add(column: number, z: number, share: number): void {
    const isFirst = this.#ends[column] === 0;
    if (!isFirst && Math.fround(share) === this.#shares[this.#length - 1]) return;
    if (isFirst) this.#next[column] = this.#length;
    if (this.#length === this.#slices.length)
      [this.#slices, this.#shares] = [doubled(this.#slices), doubled(this.#shares)];
    this.#slices[this.#length] = z;
    this.#shares[this.#length] = share;
    this.#ends[column] = ++this.#length;
  }
}

// The two things that are summed along a line: whether it is inside, and its winding number, which the triangles give.
const INSIDE = 0;
const WINDING = 1;

/** The lengths within each cell of one row of columns, held as their changes from the cell below. */
class RowSums {
  readonly #slices: number;
  readonly #words: number;
  readonly #changes: Float64Array;
  /** A bit for each cell that has a change. */
  readonly #marks: Int32Array;

  constructor(nx: number, nz: number) {
    this.#slices = nz;
    this.#words = (nz + 2 + 31) >> 5;
    this.#changes = new Float64Array(2 * 32 * this.#words * nx);
    this.#marks = new Int32Array(this.#words * nx);
  }

  /** From `height` up, one line counts `step` more. */
  addStep(x: number, what: number, height: number, step: number): void {
    const within = clamp(height, 0, this.#slices);
    const cell = 32 * this.#words * x + (within | 0);
    const under = within - (within | 0);
    this.#changes[2 * cell + what] += step * (1 - under);
    this.#changes[2 * cell + 2 + what] += step * under;
    this.#marks[cell >> 5] |= 1 << cell;
    this.#marks[(cell + 1) >> 5] |= 1 << (cell + 1);
  }

  /** Gives each column's share wherever it may change, and forgets the row. */
  drain(lines: number, use: (x: number, z: number, share: number) => void): void {
    const [changes, marks, words] = [this.#changes, this.#marks, this.#words];
    for (let x = 0; x * words < marks.length; x++) {
      let [inside, winding] = [0, 0];
      for (let word = 0; word < words; word++) {
        for (let bits = marks[x * words + word]; bits !== 0; bits &= bits - 1) {
          const z = 32 * word + 31 - Math.clz32(bits & -bits);
          const at = 2 * (32 * words * x + z);
          inside += changes[at + INSIDE];
          winding += changes[at + WINDING];
          changes[at + INSIDE] = changes[at + WINDING] = 0;
          const share = inside < NOISE ? 0 : Math.min(1, inside / lines);
          use(x, z, Math.abs(inside - winding) < NOISE ? share - AGREED : share);
        }
        marks[x * words + word] = 0;
      }
    }
  }
}
