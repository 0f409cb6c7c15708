// Keeps all crossings of a bundle. Each is put straight into its line's place, which is quicker than a sweep where segments are short.
import type { Task } from '../core/task.js';
import type { Kernel } from '../core/threads/kernel.js';
import { share } from '../core/threads/share.js';
import type { Triangles } from '../core/types.js';
import { insertCrossing, sortCrossings } from './lines.js';
import { Segments, type LineBundle } from './segments.js';

/** The crossings of all lines of a bundle, row by row. Those of line i are from `starts[i]` up to `starts[i + 1]`. */
export interface Crossings {
  starts: Uint32Array;
  depths: Float64Array;
  codes: Int32Array;
}

/** What a triangle takes in each bundle, and a line, in ms at best. */
const PER_TRIANGLE = 3e-5;
const PER_LINE = 6e-5;
/** A slanted bundle is one band, so that its arrays are made once. */
const BAND_LINES = 1 << 16;
/** A line with more crossings than this is sorted once it has them all, and any other as they come. */
const CROWDED = 32;

export const crossingsKernel: Kernel<Triangles, LineBundle, Crossings> = async (mesh, task) => {
  const segments = new Segments(mesh);
  return async (bundle) => {
    const { columns, rows } = bundle;
    const keeper = new Keeper(segments, columns * rows);
    const keepBand = async (firstRow: number, end: number) => {
      const crowded = keeper.makeRoom(firstRow * columns, end * columns);
      await task.inSteps(segments.used, 1 << 14, (from, to) => keeper.place(from || 4, to));
      await task.inSteps(crowded.length, 1 << 8, (from, to) => keeper.sort(crowded.slice(from, to)));
    };
    await segments.cut(bundle, BAND_LINES, keepBand, task);
    keeper.skipTo(columns * rows);
    const { starts, depths, codes } = keeper;
    const length = starts[columns * rows];
    return { starts, depths: depths.subarray(0, length), codes: codes.subarray(0, length) };
  };
};

/** Those of each bundle in turn. Threads share the bundles. */
export function crossingsOf({ positions, indices }: Triangles, pieces: LineBundle[], task: Task) {
  const lines = pieces.reduce((sum, { columns, rows }) => sum + columns * rows, 0);
  const milliseconds = (PER_TRIANGLE * pieces.length * indices.length) / 3 + PER_LINE * lines;
  return share(
    { name: 'crossings', kernel: crossingsKernel, input: { positions, indices }, pieces, milliseconds },
    task,
  );
}

class Keeper implements Crossings {
  readonly starts: Uint32Array;
  depths = new Float64Array(0);
  codes = new Int32Array(0);
  /** The first line of the band in hand, and the last line that has its start. */
  #first = 0;
  #last = 0;
  /** Where the next crossing of each line of the band goes. */
  #ends = new Uint32Array(0);

  constructor(
    private readonly segments: Segments,
    lines: number,
  ) {
    this.starts = new Uint32Array(lines + 1);
  }

  /** The lines up to this one have no crossing. */
  skipTo(line: number): void {
    this.starts.fill(this.starts[this.#last], this.#last, line + 1);
  }

  /** Finds the starts of a band's lines, and lists those that are crowded. */
  makeRoom(first: number, end: number): number[] {
    const { links, used } = this.segments;
    this.skipTo(first);
    [this.#first, this.#last] = [first | 0, end | 0];
    const starts = this.starts.subarray(first, end + 1);
    const changes = (this.#ends = new Uint32Array(starts.length));
    for (let at = 4; at < used; at += 4) {
      changes[links[at + 2]]++;
      changes[links[at + 3]]--;
    }
    const crowded = addUp(changes, starts);
    const length = starts[end - first];
    if (length > this.codes.length) {
      const { depths, codes } = this;
      (this.depths = new Float64Array(length + codes.length)).set(depths);
      (this.codes = new Int32Array(length + codes.length)).set(codes);
    }
    return crowded;
  }

  place(from: number, to: number): void {
    const { links, depths: slopes } = this.segments;
    const { starts, depths, codes } = this;
    const ends = this.#ends;
    const first = this.#first;
    for (let at = from; at < to; at += 4) {
      for (let i = links[at + 2]; i < links[at + 3]; i++) {
        const depth = slopes[at >> 1] + slopes[(at >> 1) + 1] * (i - links[at + 2]);
        const end = ends[i]++ | 0;
        const start = starts[first + i] | 0;
        insertCrossing(depths, codes, end - start < CROWDED ? start : end, end, 1, depth, links[at + 1]);
      }
    }
  }

  sort(lines: number[]): void {
    for (const line of lines) {
      const [from, to] = this.starts.subarray(this.#first + line, this.#first + line + 2);
      sortCrossings(this.depths, this.codes, from, to, to - from);
    }
  }
}

/** From how the count of crossings changes at each line, writes their starts, also over those changes. */
function addUp(changes: Uint32Array, starts: Uint32Array): number[] {
  const crowded: number[] = [];
  for (let line = 0, count = 0, start = starts[0] | 0; line < starts.length; line++, start = (start + count) | 0) {
    count = (count + changes[line]) | 0;
    starts[line] = changes[line] = start;
    if (count > CROWDED) crowded.push(line);
  }
  return crowded;
}
