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
  /** If given, only the lines for which it holds are cast. */
  isWanted?: (column: number, row: number) => boolean;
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

/** A band of this many lines is cast at a time, which bounds the memory. */
const BAND_LINES = 1 << 15;
/** Rows and crossings between two pauses. */
const CHUNK = 1 << 16;

/** Visits each line that crosses the mesh, row by row. */
export async function castLines(mesh: Triangles, bundle: LineBundle, visit: VisitLine, task: Task): Promise<void> {
  if (bundle.columns * bundle.rows === 0) return;
  const caster = new Caster(mesh, bundle);
  await task.inSteps(mesh.positions.length, 3 << 17, (from, to) => caster.project(from, to));
  await task.inSteps(mesh.indices.length / 3, 1 << 17, (from, to) => caster.sortIntoBands(from, to));
  for (let band = 0; band < caster.bands; band++) {
    while (caster.castSome(band)) await task.pause();
    for (let next = 0; next >= 0; await task.pause()) next = caster.visitSome(band, next, visit);
  }
}

class Caster {
  readonly bands: number;
  readonly #mesh: Triangles;
  readonly #bundle: LineBundle;
  readonly #bandRows: number;
  /** u, v and w of each vertex. */
  readonly #points: Float64Array;
  /** The triangles that wait for each band, as a chain of their numbers + 1. */
  readonly #waiting: Int32Array;
  readonly #nextTriangle: Int32Array;
  /** The crossings of each line of the band, as a chain of places in the three arrays below. Place 0 ends it. */
  readonly #latest: Int32Array;
  #earlier = new Int32Array(1 << 10);
  #depths = new Float64Array(1 << 10);
  #codes = new Int32Array(1 << 10);
  #crossings = 1;
  readonly #line = new Line();

  constructor(mesh: Triangles, bundle: LineBundle) {
    this.#mesh = mesh;
    this.#bundle = bundle;
    this.#bandRows = Math.min(bundle.rows, Math.ceil(BAND_LINES / bundle.columns));
    this.bands = Math.ceil(bundle.rows / this.#bandRows);
    this.#points = new Float64Array(mesh.positions.length);
    this.#waiting = new Int32Array(this.bands);
    this.#nextTriangle = new Int32Array(mesh.indices.length / 3);
    this.#latest = new Int32Array(this.#bandRows * bundle.columns);
  }

  project(from: number, to: number): void {
    const { positions } = this.#mesh;
    const points = this.#points;
    const [ux, uy, uz, u0, vx, vy, vz, v0, wx, wy, wz, w0] = this.#bundle.frame;
    for (let i = from; i < to; i += 3) {
      const x = positions[i];
      const y = positions[i + 1];
      const z = positions[i + 2];
      points[i] = ux * x + uy * y + uz * z + u0;
      points[i + 1] = vx * x + vy * y + vz * z + v0;
      points[i + 2] = wx * x + wy * y + wz * z + w0;
    }
  }

  sortIntoBands(from: number, to: number): void {
    const { indices } = this.#mesh;
    const { rows } = this.#bundle;
    const points = this.#points;
    for (let triangle = from; triangle < to; triangle++) {
      const a = Math.ceil(points[indices[triangle * 3] * 3 + 1]);
      const b = Math.ceil(points[indices[triangle * 3 + 1] * 3 + 1]);
      const c = Math.ceil(points[indices[triangle * 3 + 2] * 3 + 1]);
      if (a === b && b === c) continue;
      const first = Math.max(0, Math.min(a, b, c));
      if (first < rows && (a > 0 || b > 0 || c > 0)) this.#wait(triangle, (first / this.#bandRows) | 0);
    }
  }

  #wait(triangle: number, band: number): void {
    this.#nextTriangle[triangle] = this.#waiting[band];
    this.#waiting[band] = triangle + 1;
  }

  /** Casts a chunk of the band's triangles, and tells whether it has more. */
  castSome(band: number): boolean {
    const waiting = this.#waiting;
    for (let work = -this.#crossings; waiting[band] !== 0 && work + this.#crossings < CHUNK;) {
      const triangle = waiting[band] - 1;
      waiting[band] = this.#nextTriangle[triangle];
      work += this.#cast(triangle, band);
    }
    return waiting[band] !== 0;
  }

  /** Adds a triangle's crossings within a band, and tells how many rows that took. */
  #cast(triangle: number, band: number): number {
    const { indices } = this.#mesh;
    const { columns, rows, stagger = 0, isWanted } = this.#bundle;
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
    for (let row = first; row < end; row++) {
      // The row cuts the long edge, and one of the two short ones.
      const from = row < points[middle + 1] ? low : middle;
      const to = row < points[middle + 1] ? middle : high;
      const alongLong = (row - points[low + 1]) / (points[high + 1] - points[low + 1]);
      const alongShort = (row - points[from + 1]) / (points[to + 1] - points[from + 1]);
      const shift = row * stagger - Math.floor(row * stagger);
      const onLong = points[low] + alongLong * (points[high] - points[low]) - shift;
      const onShort = points[from] + alongShort * (points[to] - points[from]) - shift;
      const isShortLeft = onShort < onLong;
      const left = Math.max(0, Math.ceil(isShortLeft ? onShort : onLong));
      const right = Math.min(columns, Math.ceil(isShortLeft ? onLong : onShort));
      if (left >= right) continue;

      const depth = points[low + 2] + alongLong * (points[high + 2] - points[low + 2]);
      const slope = (points[from + 2] + alongShort * (points[to + 2] - points[from + 2]) - depth) / (onShort - onLong);
      const code = 2 * triangle + (turned ^ +isShortLeft);
      while (this.#crossings + right - left > this.#codes.length) this.#grow();
      const latest = this.#latest;
      const earlier = this.#earlier;
      const depths = this.#depths;
      const codes = this.#codes;
      const rowStart = (row - bandStart) * columns;
      let at = this.#crossings;
      for (let column = left | 0; column < right; column++) {
        if (isWanted && !isWanted(column, row)) continue;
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
  visitSome(band: number, from: number, visit: VisitLine): number {
    const { columns } = this.#bundle;
    const [line, latest, earlier, depths, codes] = [this.#line, this.#latest, this.#earlier, this.#depths, this.#codes];
    if (this.#crossings === 1) return -1;
    for (let i = from, work = 0; i < latest.length; i++) {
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
