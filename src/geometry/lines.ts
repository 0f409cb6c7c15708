// Casts parallel lines through a mesh, and tells where each crosses it. The triangles are scan-converted, so the time
// follows the crossings. Two triangles agree on their shared edge to the last bit, so no line slips between them.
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
  /** Each row is shifted along u by this much more than the one before, less any whole number. */
  stagger?: number;
  /** If given, only the lines with a 1 here are cast. Each of its rows stands for as many of the bundle's. */
  wanted?: Uint8Array;
}

/** The crossings of one line, by rising depth. */
export class Line {
  count = 0;
  /** The w of each crossing. */
  depths = new Float64Array(64);
  /** Twice its triangle's number, plus 1 if the line passes from the triangle's front to its back. */
  codes = new Int32Array(64);

  add(depth: number, code: number): void {
    if (this.count === this.depths.length) [this.depths, this.codes] = [doubled(this.depths), doubled(this.codes)];
    this.depths[this.count] = depth;
    this.codes[this.count++] = code;
  }

  /** Shell's sort, which on the few crossings of most lines is one pass of insertion. */
  sort(): void {
    const { depths, codes, count } = this;
    for (let gap = count >> 3; ; gap = (gap / 3) | 0) {
      gap ||= 1;
      for (let i = gap; i < count; i++) {
        const depth = depths[i];
        const code = codes[i];
        let to = i;
        for (; to >= gap && depths[to - gap] > depth; to -= gap) {
          depths[to] = depths[to - gap];
          codes[to] = codes[to - gap];
        }
        depths[to] = depth;
        codes[to] = code;
      }
      if (gap === 1) return;
    }
  }
}

export const triangleOf = (code: number) => code >> 1;
/** 1 where a line enters an outward face, and −1 where it leaves one. */
export const stepOf = (code: number) => 2 * (code & 1) - 1;

/** The line is valid only during the call. */
export type VisitLine = (line: Line, column: number, row: number) => void;

/** A band of this many lines is cast at a time, which stays in the cache. */
const BAND_LINES = 1 << 12;
/** Rows and crossings between two pauses. */
const CHUNK = 1 << 16;

/** Casts any number of bundles through one mesh, one after another, in the same memory. */
export class LineCaster {
  readonly #mesh: Triangles;
  #bundle: LineBundle = { frame: [], columns: 0, rows: 0, stagger: 0, wanted: undefined };
  #bandRows = 0;
  /** u, v and w of each vertex. */
  readonly #points: Float64Array;
  /** For each vertex, the first column at or past it, and the first row, both kept within the bundle. */
  readonly #cells: Int32Array;
  /** The triangles that wait for each band, as a chain of their numbers + 1. */
  #waiting = new Int32Array(0);
  readonly #nextTriangle: Int32Array;
  /** The crossings of each line of the band, as a chain of places in the three arrays below. Place 0 ends it. */
  #latest = new Int32Array(0);
  #earlier = new Int32Array(1 << 10);
  #depths = new Float64Array(1 << 10);
  #codes = new Int32Array(1 << 10);
  #crossings = 1;
  readonly #line = new Line();

  constructor(mesh: Triangles) {
    this.#mesh = mesh;
    this.#points = new Float64Array(mesh.positions.length);
    this.#cells = new Int32Array((2 * mesh.positions.length) / 3);
    this.#nextTriangle = new Int32Array(mesh.indices.length / 3);
  }

  /** Visits each line that crosses the mesh, row by row. */
  async cast(bundle: LineBundle, visit: VisitLine, task: Task): Promise<void> {
    const { frame, columns, rows, stagger = 0, wanted } = bundle;
    if (columns * rows === 0) return;
    this.#bundle = { frame, columns, rows, stagger, wanted };
    this.#bandRows = Math.min(rows, Math.ceil(BAND_LINES / columns));
    this.#waiting = new Int32Array(Math.ceil(rows / this.#bandRows));
    if (this.#latest.length < this.#bandRows * columns) this.#latest = new Int32Array(this.#bandRows * columns);
    await task.inSteps(this.#points.length / 3, 1 << 17, (from, to) => this.#project(from, to));
    await task.inSteps(this.#nextTriangle.length, 1 << 17, (from, to) => this.#sortIntoBands(from, to));
    for (let band = 0; band < this.#waiting.length; band++) {
      while (this.#castSome(band)) await task.pause();
      for (let next = 0; next >= 0; await task.pause()) next = this.#visitSome(band, next, visit);
    }
  }

  #project(from: number, to: number): void {
    const { positions } = this.#mesh;
    const points = this.#points;
    const cells = this.#cells;
    const { columns, rows } = this.#bundle;
    const frame = Float64Array.from(this.#bundle.frame);
    for (let vertex = from, i = 3 * from; vertex < to; vertex++, i += 3) {
      const x = positions[i];
      const y = positions[i + 1];
      const z = positions[i + 2];
      const u = (points[i] = frame[0] * x + frame[1] * y + frame[2] * z + frame[3]);
      const v = (points[i + 1] = frame[4] * x + frame[5] * y + frame[6] * z + frame[7]);
      points[i + 2] = frame[8] * x + frame[9] * y + frame[10] * z + frame[11];
      cells[2 * vertex] = u <= 0 ? 0 : u >= columns ? columns : Math.ceil(u);
      cells[2 * vertex + 1] = v <= 0 ? 0 : v >= rows ? rows : Math.ceil(v);
    }
  }

  /** Most triangles of a fine mesh lie between two rows or two columns, and are left out here. */
  #sortIntoBands(from: number, to: number): void {
    const { indices } = this.#mesh;
    const cells = this.#cells;
    const staggered = +(this.#bundle.stagger !== 0);
    for (let triangle = from; triangle < to; triangle++) {
      const a = indices[triangle * 3] << 1;
      const b = indices[triangle * 3 + 1] << 1;
      const c = indices[triangle * 3 + 2] << 1;
      const spansColumns = (cells[a] ^ cells[b]) | (cells[a] ^ cells[c]) | staggered;
      const spansRows = (cells[a + 1] ^ cells[b + 1]) | (cells[a + 1] ^ cells[c + 1]);
      if ((-spansColumns & -spansRows) >= 0) continue;
      this.#wait(triangle, (Math.min(cells[a + 1], cells[b + 1], cells[c + 1]) / this.#bandRows) | 0);
    }
  }

  #wait(triangle: number, band: number): void {
    this.#nextTriangle[triangle] = this.#waiting[band];
    this.#waiting[band] = triangle + 1;
  }

  /** Casts a chunk of the band's triangles, and tells whether it has more. */
  #castSome(band: number): boolean {
    const waiting = this.#waiting;
    for (let work = -this.#crossings; waiting[band] !== 0 && work + this.#crossings < CHUNK;) {
      const triangle = waiting[band] - 1;
      waiting[band] = this.#nextTriangle[triangle];
      work += this.#castTriangle(triangle, band);
    }
    return waiting[band] !== 0;
  }

  /** Adds a triangle's crossings within a band, and tells how many rows that took. */
  #castTriangle(triangle: number, band: number): number {
    const { indices } = this.#mesh;
    const { columns, rows, stagger = 0, wanted } = this.#bundle;
    const points = this.#points;
    const a = indices[triangle * 3] * 3;
    const b = indices[triangle * 3 + 1] * 3;
    const c = indices[triangle * 3 + 2] * 3;
    // The corners by rising v. An odd number of pairs out of order turns the triangle over.
    const aOverB = points[a + 1] > points[b + 1];
    const aOverC = points[a + 1] > points[c + 1];
    const bOverC = points[b + 1] > points[c + 1];
    const low = aOverB ? (bOverC ? c : b) : aOverC ? c : a;
    const high = aOverB ? (aOverC ? a : c) : bOverC ? b : c;
    const middle = a + b + c - low - high;
    const turned = +aOverB ^ +aOverC ^ +bOverC;

    const bandStart = band * this.#bandRows;
    const bandEnd = Math.min(rows, bandStart + this.#bandRows);
    const first = Math.max(bandStart, Math.ceil(points[low + 1])) | 0;
    const end = Math.min(bandEnd, Math.ceil(points[high + 1])) | 0;
    if (points[high + 1] > bandEnd && bandEnd < rows) this.#wait(triangle, band + 1);
    // A row cuts the long edge, and one of the two short ones. Each edge counts from its lower end, as its neighbour's does.
    const lowU = points[low];
    const lowV = points[low + 1];
    const middleU = points[middle];
    const middleV = points[middle + 1];
    const longSlope = (points[high] - lowU) / (points[high + 1] - lowV);
    const lowerSlope = (middleU - lowU) / (middleV - lowV);
    const upperSlope = (points[high] - middleU) / (points[high + 1] - middleV);
    for (let row = first; row < end; row++) {
      const isLower = row < middleV;
      const shift = stagger === 0 ? 0 : row * stagger - Math.floor(row * stagger);
      const onLong = lowU + (row - lowV) * longSlope - shift;
      const onShort = (isLower ? lowU + (row - lowV) * lowerSlope : middleU + (row - middleV) * upperSlope) - shift;
      const pastLong = Math.ceil(onLong);
      const pastShort = Math.ceil(onShort);
      if (pastLong === pastShort) continue;
      const isShortLeft = pastShort < pastLong;
      const left = Math.max(0, isShortLeft ? pastShort : pastLong);
      const right = Math.min(columns, isShortLeft ? pastLong : pastShort);
      if (left >= right) continue;

      const from = isLower ? low : middle;
      const to = isLower ? middle : high;
      const alongShort = (row - points[from + 1]) / (points[to + 1] - points[from + 1]);
      const depth = points[low + 2] + ((row - lowV) / (points[high + 1] - lowV)) * (points[high + 2] - points[low + 2]);
      const slope = (points[from + 2] + alongShort * (points[to + 2] - points[from + 2]) - depth) / (onShort - onLong);
      const code = 2 * triangle + (turned ^ +isShortLeft);
      while (this.#crossings + right - left > this.#codes.length) this.#grow();
      const latest = this.#latest;
      const earlier = this.#earlier;
      const depths = this.#depths;
      const codes = this.#codes;
      const rowStart = (row - bandStart) * columns;
      const wantedRow = wanted === undefined ? 0 : ((row / ((rows * columns) / wanted.length)) | 0) * columns;
      let at = this.#crossings;
      for (let column = left | 0; column < right; column++) {
        if (wanted !== undefined && wanted[wantedRow + column] === 0) continue;
        depths[at] = depth + slope * (column - onLong);
        codes[at] = code;
        earlier[at] = latest[rowStart + column];
        latest[rowStart + column] = at++;
      }
      this.#crossings = at;
    }
    return 1 + end - first;
  }

  #grow(): void {
    this.#earlier = doubled(this.#earlier);
    this.#depths = doubled(this.#depths);
    this.#codes = doubled(this.#codes);
  }

  /** Visits a chunk of the band's lines from `from` on. It tells where to go on, or −1 at the end. */
  #visitSome(band: number, from: number, visit: VisitLine): number {
    const { columns } = this.#bundle;
    const [line, latest, earlier, depths, codes] = [this.#line, this.#latest, this.#earlier, this.#depths, this.#codes];
    if (this.#crossings === 1) return -1;
    for (let i = from, work = 0, end = this.#bandRows * columns; i < end; i++) {
      if (latest[i] === 0) continue;
      if (work > CHUNK / 4) return i;
      line.count = 0;
      for (let at = latest[i]; at !== 0; at = earlier[at]) line.add(depths[at], codes[at]);
      latest[i] = 0;
      line.sort();
      work += line.count;
      const row = (i / columns) | 0;
      visit(line, i - row * columns, band * this.#bandRows + row);
    }
    this.#crossings = 1;
    return -1;
  }
}
