// Casts parallel lines through a mesh, and tells where each crosses it. It is a scan-line algorithm: a row of lines
// cuts each triangle in a segment, and a sweep along the row keeps the segments that it is within, sorted by depth. Two
// triangles agree on their shared edge to the last bit, so no line slips between them.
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
  /** If given, only the lines with a 1 here are cast. Each of its rows stands for `repeats` of the bundle's. */
  wanted?: { lines: Uint8Array; repeats: number };
}

/** The crossings of one line, by rising depth. */
export class Line {
  count = 0;
  /** The w of each crossing. */
  depths = new Float64Array(64);
  /** Twice its triangle's number, plus 1 if the line passes from the triangle's front to its back. */
  codes = new Int32Array(64);
  /** Where a `LineCaster` holds each crossing's segment, plus the lowest bit of its code. */
  segments = new Int32Array(64);

  makeRoom(): void {
    if (this.count < this.depths.length) return;
    [this.depths, this.codes, this.segments] = [doubled(this.depths), doubled(this.codes), doubled(this.segments)];
  }

  /**
   * Sorts the depths, and the `codes` or the `segments` with them. It is Shell's sort, which is one pass of insertion if no
   * more than a few are `unsorted`. At one depth, those that enter come first, whatever the order of the triangles.
   */
  sort(items: Int32Array, unsorted: number): void {
    const { depths, count } = this;
    for (let gap = unsorted > 32 ? unsorted >> 3 : 1; ; gap = ((gap + 1) / 3) | 0 || 1) {
      for (let i = gap; i < count; i++) {
        const depth = depths[i];
        if (depths[i - gap] < depth) continue;
        const item = items[i];
        let to = i;
        for (; to >= gap; to -= gap) {
          const before = depths[to - gap];
          if (before <= depth && (before < depth || (items[to - gap] & 1) >= (item & 1))) break;
          depths[to] = before;
          items[to] = items[to - gap];
        }
        depths[to] = depth;
        items[to] = item;
      }
      if (gap === 1) return;
    }
  }
}

export const triangleOf = (code: number) => code >> 1;
/** 1 where a line enters an outward face, and −1 where it leaves one. */
export const stepOf = (code: number) => 2 * (code & 1) - 1;

export interface LineVisitor {
  /** The line is valid only during the call. */
  visit(line: Line, column: number, row: number): void;
}

/** A band of at least this many lines is cast at a time, which stays in the cache. */
const BAND_LINES = 1 << 12;
/** Far more than rounding, as a share of a number. */
const HAIR = 1e-7;
/** Segments or crossings between two pauses. */
const CHUNK = 1 << 16;

/** Casts any number of bundles through one mesh, one after another, in the same memory. */
export class LineCaster {
  readonly #positions: Triangles['positions'];
  readonly #indices: Uint32Array;
  readonly #frame = new Float64Array(12);
  #columns = 0;
  #firstRow = 0;
  #rows = 0;
  #stagger = 0;
  #wanted: LineBundle['wanted'];
  /** A band has 2 to this power of rows. */
  #bandPower = 0;
  /** u, v and w of each vertex. */
  readonly #points: Float64Array;
  /** At the same places, the first column at or past each vertex, and the first row. */
  readonly #cells: Int32Array;
  /** The triangles that wait for each band, as a chain of their numbers + 1. */
  #waiting = new Int32Array(0);
  readonly #nextTriangle: Int32Array;
  /** The segments that start at each line of the band, as a chain of places in the two arrays below. Place 0 ends it. */
  #starting = new Int32Array(0);
  /** At each segment's place: the next of its chain, its code, its first line in the band, and the line past its last. */
  private links = new Int32Array(1 << 10);
  /** At half that place: its depth at the first line, and how that rises from one line to the next. */
  private depths = new Float64Array(1 << 9);
  private used = 4;
  private readonly line = new Line();

  constructor(mesh: Triangles) {
    this.#positions = mesh.positions;
    this.#indices = mesh.indices;
    this.#points = new Float64Array(mesh.positions.length);
    this.#cells = new Int32Array(mesh.positions.length);
    this.#nextTriangle = new Int32Array(mesh.indices.length / 3);
  }

  /** Visits each line that crosses the mesh, row by row. */
  async cast(bundle: LineBundle, visitor: LineVisitor, task: Task): Promise<void> {
    const { frame, columns, rows, firstRow = 0, stagger = 0, wanted } = bundle;
    if (columns * (rows - firstRow) === 0) return;
    this.#frame.set(frame);
    [this.#columns, this.#firstRow, this.#rows] = [columns | 0, firstRow | 0, rows | 0];
    [this.#stagger, this.#wanted] = [stagger, wanted];
    this.#bandPower = 32 - Math.clz32(Math.min(rows - firstRow - 1, BAND_LINES / columns));
    this.#waiting = new Int32Array(((rows - firstRow - 1) >> this.#bandPower) + 1);
    if (this.#starting.length < columns << this.#bandPower) this.#starting = new Int32Array(columns << this.#bandPower);
    await task.inSteps(this.#points.length / 3, 1 << 17, (from, to) => this.#project(from, to));
    await task.inSteps(this.#nextTriangle.length, 1 << 17, (from, to) => this.#sortIntoBands(from, to));
    for (let band = 0; band < this.#waiting.length; band++) {
      while (this.#cutSome(band)) await task.pause();
      for (let next = 0; next >= 0; await task.pause()) next = this.#sweepSome(band, next, visitor);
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
    this.#nextTriangle[triangle] = this.#waiting[band];
    this.#waiting[band] = triangle + 1;
  }

  /** Cuts a chunk of the band's triangles, and tells whether it has more. */
  #cutSome(band: number): boolean {
    const waiting = this.#waiting;
    for (let work = 0; waiting[band] !== 0 && work < CHUNK;) {
      const triangle = waiting[band] - 1;
      waiting[band] = this.#nextTriangle[triangle];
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
    const starting = this.#starting;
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
        links[at] = starting[rowStart + left];
        links[at + 1] = 2 * triangle + (turned ^ isShortLeft);
        links[at + 2] = rowStart + left;
        links[at + 3] = rowStart + pastLong + pastShort - left;
        starting[rowStart + left] = at;
        at += 4;
      }
    }
    this.used = at;
    return 1 + end - first;
  }

  /** Visits a chunk of the band's lines from `from` on. It tells where to go on, or −1 at the end. */
  #sweepSome(band: number, from: number, visitor: LineVisitor): number {
    const columns = this.#columns;
    const wanted = this.#wanted;
    const line = this.line;
    const starting = this.#starting;
    const links = this.links;
    const depths = this.depths;
    if (from === 0) line.count = 0;
    let unsorted = 0;
    let work = 0;
    for (let own = (from / columns) | 0; own < 1 << this.#bandPower && this.used > 4; own++) {
      const row = this.#firstRow + (band << this.#bandPower) + own;
      const start = own * columns;
      const wantedStart = wanted === undefined ? 0 : ((row / wanted.repeats) | 0) * columns - start;
      for (let i = Math.max(from, start); i < start + columns; i++) {
        if ((starting[i] | line.count) === 0) continue;
        for (let at = starting[i]; at !== 0; at = links[at], unsorted++) {
          line.makeRoom();
          line.segments[line.count++] = at | (links[at + 1] & 1);
        }
        starting[i] = 0;
        if (wanted !== undefined && wanted.lines[wantedStart + i] === 0) continue;

        const { segments, codes, depths: lineDepths } = line;
        let count = 0;
        for (let k = 0; k < line.count; k++) {
          const at = (segments[count] = segments[k]) & ~1;
          lineDepths[count] = depths[at >> 1] + depths[(at >> 1) + 1] * (i - links[at + 2]);
          count += +(i < links[at + 3]);
        }
        line.count = count;
        if (count === 0) continue;
        line.sort(segments, Math.min(count, unsorted));
        for (let k = 0; k < count; k++) codes[k] = links[segments[k] | 1];
        unsorted = 0;
        visitor.visit(line, i - start, row);
        if ((work += count) > CHUNK / 4) return i + 1;
      }
    }
    this.used = 4;
    return -1;
  }
}

/** The first of `count` lines that lies at or past a place, or `count` if none does. */
const firstLineFrom = (place: number, count: number) => (place <= 0 ? 0 : place < count ? Math.ceil(place) | 0 : count);
