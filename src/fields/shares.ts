// The share of each cell that triangles pass through: the volume under them, or in doubtful columns what lines count.
import type { Task } from '../core/task.js';
import { shareAll, spansOf } from '../core/threads/in-pieces.js';
import type { Vec3 } from '../core/types.js';
import { clamp } from '../core/vector.js';
import { cornersOf } from '../geometry/triangle.js';
import { NearDoubts } from '../solid/near-doubts.js';
import type { Solid } from '../solid/solid.js';
import type { FieldData } from '../volume/field.js';
import { CELL } from './cell-meter.js';
import { ASKS_CENTRES, COUNT, linesKernel, type CountedRows } from './line-meter.js';

/** Each step spreads its lines evenly. The fewest are for many columns of an open mesh, whose solid is less sharply known. */
const PATTERNS = [
  { lines: 64, step: 19 },
  { lines: 32, step: 7 },
  { lines: 16, step: 5 },
];
/** So many doubtful columns can afford the most lines. */
const FEW_COLUMNS = 1 << 11;
/**
 * Lines that all agree on a cell miss no more than about so many lines' worth, and others twice that. If the winding number says
 * more, an overlap of many layers lies between them.
 */
const LINES_OFF = 2;
/** Threads share the grid in this many strips of rows. */
const STRIPS = 24;
/** Lines in a ms, at best. */
const SPEED = 10_000;
/** Less than this is what rounding leaves of sums that cancel. */
const NOISE = 1e-9;

export class Shares {
  /** For each column, the shadow of all triangles so far, and how many of its counted changes lie below. */
  readonly #shadows: Float64Array;
  readonly #passed: Uint16Array;

  /** Each of the `strips` has `stripColumns`, unless it is the last. */
  private constructor(
    private readonly wanted: Uint8Array,
    private readonly strips: CountedRows[],
    private readonly stripColumns: number,
    private readonly lines: number,
  ) {
    this.#shadows = new Float64Array(wanted.length);
    this.#passed = new Uint16Array(wanted.length);
  }

  static async of(solid: Solid, dims: Vec3, task: Task): Promise<Shares> {
    const { centres, closedBy } = solid;
    const doubts = await NearDoubts.of(solid, task);
    const [nx, ny] = dims;
    const wanted = new Uint8Array(nx * ny);
    let columns = 0;
    for (let y = 0; y < ny && !doubts.isEmpty; y++, await task.pause())
      columns += doubts.markColumns(y, wanted.subarray(y * nx, (y + 1) * nx));
    const askAround = (x: number, y: number) => {
      for (let i = 0; i < 9; i++)
        wanted[clamp(y + ((i / 3) | 0) - 1, 0, ny - 1) * nx + clamp(x + (i % 3) - 1, 0, nx - 1)] &&= ASKS_CENTRES;
    };
    await (await solid.overruled.toSpans(task)).eachSpan({ visitStack: askAround }, task);
    const { lines, step } = PATTERNS[columns <= FEW_COLUMNS ? 0 : closedBy || columns <= 4 * FEW_COLUMNS ? 1 : 2];
    const { indices, roles, bodies } = solid.faces;
    const met = columns > 0 ? await doubts.list(solid.faces, task, 2) : new Uint32Array();
    const own = { indices: cornersOf(indices, met), roles: new Uint8Array(met.map((i) => roles[i])) };
    const faces = { ...solid.faces, ...own, bodies: bodies && met.map((i) => bodies[i]) };
    const rows = Math.ceil(ny / STRIPS);
    const input = { faces, centres, closedBy, dims, wanted, lines, step };
    const pieces = spansOf(columns > 0 ? ny : 0, rows);
    const work = { kernel: linesKernel, input, pieces, milliseconds: (columns * lines) / SPEED };
    const strips = await shareAll({ name: 'lines', ...work }, task);
    return new Shares(wanted, strips, (rows * nx) | 0, lines);
  }

  /** Takes the touched cells of each slice in turn, writes their shares unless it lies under the grid, and gives their sum. */
  write(cells: Float64Array, z: number, slice?: FieldData): number {
    let sum = 0;
    for (let at = 0; at < cells.length; at += CELL.length) {
      const column = cells[at + CELL.column] | 0;
      const winding = (this.#shadows[column] += cells[at + CELL.shadow]) - cells[at + CELL.under];
      if (!slice) continue;
      const part = this.wanted[column] ? this.#countedAt(column, z, winding) : Math.abs(winding);
      sum += slice[column] = part < NOISE ? 0 : Math.min(1, part);
    }
    return sum;
  }

  #countedAt(column: number, z: number, winding: number): number {
    const { starts, slices, counts } = this.strips[(column / this.stripColumns) | 0];
    const own = column % this.stripColumns;
    let at = starts[own] + this.#passed[column];
    while (at < starts[own + 1] && slices[at] <= z) at++;
    this.#passed[column] = at - starts[own];
    const most = LINES_OFF / this.lines;
    if (at === starts[own]) return Math.min(winding, most);
    const count = COUNT.length * (at - 1);
    const share = counts[count + COUNT.share];
    const missed = counts[count + COUNT.slope] * (winding - counts[count + COUNT.winding]);
    return share + (share > 0 && share < 1 ? clamp(missed, -2 * most, 2 * most) : clamp(missed, -most, most));
  }
}
