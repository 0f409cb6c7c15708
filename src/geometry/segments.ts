// The first half of a scan-line algorithm: a row of parallel lines cuts each triangle in a segment. Two triangles agree on
// their shared edge to the last bit, so no line slips between them.
import { doubled } from '../core/buffers.js';
import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';

/**
 * Lines that stand in rows. In the right-handed coordinates u, v and w, line (column, row) runs along w at u = column
 * and v = row.
 */
export interface LineBundle {
  /** u, v and w as functions of a point: for each, the factors of x, y and z, and a constant. */
  frame: number[];
  columns: number;
  rows: number;
  /** The rows before this one are left out. */
  firstRow?: number;
  /** Each row is shifted along u by this much more than the one before, less any whole number. */
  stagger?: number;
}

/** Far more than rounding, as a share of a number. */
const HAIR = 1e-7;
/** Segments between two pauses. */
const CHUNK = 1 << 16;

/** Cuts one mesh by any number of bundles, a band of rows at a time, in the same memory. */
export class Segments {
  /**
   * Four numbers for each segment of the band, from place 4 up to `used`: one that is free for the caller, its code, its first
   * line, and the line past its last. Lines count from the band's first, row by row.
   */
  links = new Int32Array(1 << 10);
  /** At half that place: its depth at the first line, and how that rises from one line to the next. */
  depths = new Float64Array(1 << 9);
  used = 4;
  readonly #positions: Triangles['positions'];
  readonly #indices: Uint32Array;
  readonly #frame = new Float64Array(12);
  #columns = 0;
  #firstRow = 0;
  #rows = 0;
  #stagger = 0;
  /** A band has 2 to this power of rows. */
  #bandPower = 0;
  /** u, v and w of each vertex. */
  readonly #points: Float64Array;
  /** At the same places, the first column at or past each vertex, and the first row. */
  readonly #cells: Int32Array;
  /** The triangles that wait for each band, as a chain of their numbers + 1. */
  #waiting = new Int32Array(0);
  private readonly nextTriangle: Int32Array;

  constructor(mesh: Triangles) {
    this.#positions = mesh.positions;
    this.#indices = mesh.indices;
    this.#points = new Float64Array(mesh.positions.length);
    this.#cells = new Int32Array(mesh.positions.length);
    this.nextTriangle = new Int32Array(mesh.indices.length / 3);
  }

  /** A band has at least `bandLines`, unless it is the last. Each that has segments is handed to `take`, by its rows. */
  async cut(
    { frame, columns, rows, firstRow = 0, stagger = 0 }: LineBundle,
    bandLines: number,
    take: (from: number, to: number) => Promise<void>,
    task: Task,
  ): Promise<void> {
    if (columns * (rows - firstRow) === 0) return;
    this.#frame.set(frame);
    [this.#columns, this.#firstRow, this.#rows, this.#stagger] = [columns | 0, firstRow | 0, rows | 0, stagger];
    const power = (this.#bandPower = 32 - Math.clz32(Math.min(rows - firstRow - 1, bandLines / columns)));
    this.#waiting = new Int32Array(((rows - firstRow - 1) >> power) + 1);
    await task.inSteps(this.#points.length / 3, 1 << 17, (from, to) => this.#project(from, to));
    await task.inSteps(this.nextTriangle.length, 1 << 17, (from, to) => this.#sortIntoBands(from, to));
    for (let band = 0, row = firstRow | 0; row < rows; band++, row += 1 << power) {
      for (this.used = 4; this.#cutSome(band);) await task.pause();
      if (this.used > 4) await take(row, Math.min(rows, row + (1 << power)) | 0);
    }
  }

  #project(from: number, to: number): void {
    const positions = this.#positions;
    const points = this.#points;
    const cells = this.#cells;
    const frame = this.#frame;
    for (let i = 3 * from; i < 3 * to; i += 3) {
      const x = positions[i];
      const y = positions[i + 1];
      const z = positions[i + 2];
      const u = (points[i] = frame[0] * x + frame[1] * y + frame[2] * z + frame[3]);
      const v = (points[i + 1] = frame[4] * x + frame[5] * y + frame[6] * z + frame[7]);
      points[i + 2] = frame[8] * x + frame[9] * y + frame[10] * z + frame[11];
      cells[i] = firstLineFrom(u, this.#columns);
      cells[i + 1] = Math.max(this.#firstRow, firstLineFrom(v, this.#rows));
    }
  }

  /** Most triangles of a fine mesh lie between two rows or two columns, and are left out here. */
  #sortIntoBands(from: number, to: number): void {
    const indices = this.#indices;
    const cells = this.#cells;
    const staggered = +(this.#stagger !== 0);
    for (let triangle = from; triangle < to; triangle++) {
      const a = indices[triangle * 3] * 3;
      const b = indices[triangle * 3 + 1] * 3;
      const c = indices[triangle * 3 + 2] * 3;
      const spansColumns = (cells[a] ^ cells[b]) | (cells[a] ^ cells[c]) | staggered;
      const spansRows = (cells[a + 1] ^ cells[b + 1]) | (cells[a + 1] ^ cells[c + 1]);
      if ((-spansColumns & -spansRows) >= 0) continue;
      this.#wait(triangle, (Math.min(cells[a + 1], cells[b + 1], cells[c + 1]) - this.#firstRow) >> this.#bandPower);
    }
  }

  #wait(triangle: number, band: number): void {
    this.nextTriangle[triangle] = this.#waiting[band];
    this.#waiting[band] = triangle + 1;
  }

  /** Cuts a chunk of the band's triangles, and tells whether it has more. */
  #cutSome(band: number): boolean {
    const waiting = this.#waiting;
    for (let work = 0; waiting[band] !== 0 && work < CHUNK;) {
      const triangle = waiting[band] - 1;
      waiting[band] = this.nextTriangle[triangle];
      work += this.#cutTriangle(triangle, band);
    }
    return waiting[band] !== 0;
  }

  /** Adds a triangle's segments within a band, and tells how many rows that took. */
  #cutTriangle(triangle: number, band: number): number {
    const indices = this.#indices;
    const columns = this.#columns;
    const stagger = this.#stagger;
    const points = this.#points;
    const a = indices[triangle * 3] * 3;
    const b = indices[triangle * 3 + 1] * 3;
    const c = indices[triangle * 3 + 2] * 3;
    // The corners by rising v. An odd number of pairs out of order turns the triangle over.
    const aOverB = +(points[a + 1] > points[b + 1]);
    const aOverC = +(points[a + 1] > points[c + 1]);
    const bOverC = +(points[b + 1] > points[c + 1]);
    const low = (a & ((aOverB | aOverC) - 1)) | (b & -(aOverB & ~bOverC)) | (c & -(aOverC & bOverC));
    const high = (a & -(aOverB & aOverC)) | (b & -(bOverC & ~aOverB)) | (c & ((aOverC | bOverC) - 1));
    const middle = a + b + c - low - high;
    const turned = aOverB ^ aOverC ^ bOverC;

    const bandStart = this.#firstRow + (band << this.#bandPower);
    const bandEnd = Math.min(this.#rows, bandStart + (1 << this.#bandPower));
    const cells = this.#cells;
    const first = Math.max(bandStart, cells[low + 1]);
    const end = Math.min(bandEnd, cells[high + 1]);
    if (cells[high + 1] > bandEnd) this.#wait(triangle, band + 1);
    while (this.used + 4 * (end - first) > this.links.length)
      [this.links, this.depths] = [doubled(this.links), doubled(this.depths)];
    const links = this.links;
    const depths = this.depths;
    let at = this.used;

    // A row cuts the long edge, and one of the two short ones. Each edge counts from its lower end, as its neighbour's does.
    const perLong = 1 / (points[high + 1] - points[low + 1]);
    // A sliver passes between the lines of most rows, which its long edge and its width show at little cost.
    const run = (points[high] - points[low]) * perLong;
    const start = points[low] - points[low + 1] * run;
    const width =
      Math.abs(start + points[middle + 1] * run - points[middle]) + HAIR * (1 + Math.abs(start) + Math.abs(run));
    const isSliver = width < 0.25;
    for (let row = first; row < end;) {
      const isLower = row < cells[middle + 1];
      const from = isLower ? low : middle;
      const to = isLower ? middle : high;
      const perShort = 1 / (points[to + 1] - points[from + 1]);
      for (const last = Math.min(end, cells[to + 1]); row < last; row++) {
        if (isSliver) {
          const near = start + row * (run - stagger);
          if (Math.abs(near - Math.floor(near + 0.5)) > width) continue;
        }
        const shift = stagger === 0 ? 0 : row * stagger - Math.floor(row * stagger);
        const alongLong = (row - points[low + 1]) * perLong;
        const alongShort = (row - points[from + 1]) * perShort;
        const onLong = points[low] + alongLong * (points[high] - points[low]) - shift;
        const onShort = points[from] + alongShort * (points[to] - points[from]) - shift;
        const pastLong = firstLineFrom(onLong, columns);
        const pastShort = firstLineFrom(onShort, columns);
        if (pastLong === pastShort) continue;

        const isShortLeft = +(pastShort < pastLong);
        const left = pastLong + ((pastShort - pastLong) & -isShortLeft);
        const depth = points[low + 2] + alongLong * (points[high + 2] - points[low + 2]);
        const slope =
          (points[from + 2] + alongShort * (points[to + 2] - points[from + 2]) - depth) / (onShort - onLong);
        const rowStart = (row - bandStart) * columns;
        depths[at >> 1] = depth + slope * (left - onLong);
        depths[(at >> 1) + 1] = slope;
        links[at + 1] = 2 * triangle + (turned ^ isShortLeft);
        links[at + 2] = rowStart + left;
        links[at + 3] = rowStart + pastLong + pastShort - left;
        at += 4;
      }
    }
    this.used = at;
    return 1 + end - first;
  }
}

/** The first of `count` lines that lies at or past a place, or `count` if none does. */
const firstLineFrom = (place: number, count: number) => (place <= 0 ? 0 : place < count ? Math.ceil(place) | 0 : count);
