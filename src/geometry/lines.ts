// Casts parallel lines through a mesh, and tells where each crosses it. A sweep along each row keeps the segments that it is
// within, sorted by depth.
import { doubled } from '../core/buffers.js';
import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';
import { Segments, type LineBundle } from './segments.js';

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
}

/**
 * Sorts some crossings by depth, with their codes or other `items` that have the same lowest bit. It is Shell's sort, which is
 * one pass of insertion if no more than a few are `unsorted`.
 */
export function sortCrossings(depths: Float64Array, items: Int32Array, from: number, to: number, unsorted: number) {
  for (let gap = unsorted > 32 ? unsorted >> 3 : 1; ; gap = ((gap + 1) / 3) | 0 || 1) {
    for (let i = from + gap; i < to; i++)
      if (depths[i - gap] >= depths[i]) insertCrossing(depths, items, from, i, gap, depths[i], items[i]);
    if (gap === 1) return;
  }
}

/**
 * Puts a crossing at `at`, or as far towards `from` as it belongs, in steps of `gap`. At one depth, those that enter come first,
 * whatever the order of the triangles.
 */
export function insertCrossing(
  depths: Float64Array,
  items: Int32Array,
  from: number,
  at: number,
  gap: number,
  depth: number,
  item: number,
): void {
  for (; at - gap >= from; at -= gap) {
    const before = depths[at - gap];
    if (before <= depth && (before < depth || (items[at - gap] & 1) >= (item & 1))) break;
    depths[at] = before;
    items[at] = items[at - gap];
  }
  depths[at] = depth;
  items[at] = item;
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
/** Crossings between two pauses. */
const CHUNK = 1 << 14;

/** The lines with a 0 here are not cast. Each of its rows stands for `repeats` of a bundle's. */
interface Wanted {
  lines: Uint8Array;
  repeats: number;
}

/** Casts any number of bundles through one mesh, one after another, in the same memory. */
export class LineCaster {
  readonly #segments: Segments;
  /** The segments that start at each line of the band, as a chain of their places. Place 0 ends it. */
  #starting = new Int32Array(0);
  #columns = 0;
  readonly #line = new Line();

  constructor(mesh: Triangles) {
    this.#segments = new Segments(mesh);
  }

  /** Visits each line that crosses the mesh, row by row. */
  cast(bundle: LineBundle, visitor: LineVisitor, task: Task, wanted?: Wanted): Promise<void> {
    const sweep = async (firstRow: number, end: number) => {
      this.#chain((end - firstRow) * bundle.columns);
      for (let next = 0; next >= 0; await task.pause()) next = this.#sweepSome(firstRow, end, next, visitor, wanted);
    };
    this.#columns = bundle.columns | 0;
    return this.#segments.cut(bundle, BAND_LINES, sweep, task);
  }

  #chain(lines: number): void {
    if (this.#starting.length < lines) this.#starting = new Int32Array(lines);
    const { links, used } = this.#segments;
    for (let at = 4; at < used; at += 4) {
      links[at] = this.#starting[links[at + 2]];
      this.#starting[links[at + 2]] = at;
    }
    this.#line.count = 0;
  }

  /** Visits a chunk of the band's lines from `from` on. It tells where to go on, or −1 at the end. */
  #sweepSome(firstRow: number, end: number, from: number, visitor: LineVisitor, wanted?: Wanted): number {
    const columns = this.#columns;
    const line = this.#line;
    const starting = this.#starting;
    const { links, depths } = this.#segments;
    let unsorted = 0;
    let work = 0;
    for (let row = firstRow + ((from / columns) | 0); row < end; row++) {
      const start = (row - firstRow) * columns;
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
        sortCrossings(lineDepths, segments, 0, count, Math.min(count, unsorted));
        for (let k = 0; k < count; k++) codes[k] = links[segments[k] | 1];
        unsorted = 0;
        visitor.visit(line, i - start, row);
        if ((work += count) > CHUNK) return i + 1;
      }
    }
    return -1;
  }
}
