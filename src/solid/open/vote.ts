// The centres of an open mesh. Where a centre's own six rays disagree, the panorama's count as much again: those are many,
// but blurred.
import type { Task } from '../../core/task.js';
import { shareAll, spansOf, type Span } from '../../core/threads/in-pieces.js';
import type { Kernel } from '../../core/threads/kernel.js';
import { share } from '../../core/threads/share.js';
import { sideOf, type VoxelWindow } from '../../grid/window.js';
import { stripsOf } from '../faces.js';
import { SpanList } from '../span-list.js';
import type { Spans } from '../spans.js';
import { BOTH, ONE, votesKernel, WALLED, type Ballot, type Changes } from './own-rays.js';
import { Blurred, type Panorama } from './panorama.js';
import { settleRegions } from './settle.js';

/** A centre is inside if more than this share says so. Just behind a lone flat sheet, half does. */
const MAJORITY = 0.56;
/** After the three planes of each axis, a tenth has the voxels in which a face cuts a line. */
const CROSSED = 9;
const PLANES = 10;
/** Threads share the rows in this many pieces. Where two threads meet, both sample the panorama. */
const PIECES = 8;

interface SweepPlan {
  window: VoxelWindow;
  strips: Changes[];
  panorama: Panorama;
}

type Voted = Record<'inside' | 'crossed', SpanList>;

export async function voteOnCentres(input: Ballot, area: number, panorama: Panorama, task: Task): Promise<Spans> {
  const { window, roles } = input;
  const rays = stripsOf(window, roles.length, area);
  const strips = await shareAll({ name: 'votes', kernel: votesKernel, input, ...rays }, task);
  const pieces = spansOf(sideOf(window, 1), Math.ceil(sideOf(window, 1) / PIECES));
  const work = { kernel: sweepKernel, input: { window, strips, panorama }, pieces, milliseconds: rays.milliseconds };
  const [inside, crossed] = [new SpanList(window), new SpanList(window)];
  for await (const found of share({ name: 'sweep', ...work }, task)) {
    inside.append(found.inside);
    crossed.append(found.crossed);
  }
  return settleRegions(await inside.toSpans(task), await crossed.toSpans(task), task);
}

export const sweepKernel: Kernel<SweepPlan, Span, Voted> = async ({ window, strips, panorama }, task) => {
  const blurred = new Blurred(panorama, window);
  const sweep = new Sweep(window, blurred);
  let next = 0;
  return async ([from, to]) => {
    const voted = { inside: new SpanList(window), crossed: new SpanList(window) };
    // Only the planes of y carry over from row to row. A change that is entered again is undone.
    for (const { axis, starts, sorted } of strips)
      if (axis === 1) sweep.enter(sorted, starts[Math.min(next, from)], starts[Math.max(next, from)], 0);
    next = to;
    for (let row = from; row < to; row++) {
      blurred.startRow(row);
      for (const { starts, sorted } of strips) sweep.enter(sorted, starts[row], starts[row + 1], 1);
      for (let x = 0; x < sideOf(window, 0); await task.pause()) x = sweep.decide(row, x, voted);
    }
    return voted;
  };
};

/** Moves a sheet of bits through the window, row by row, with 32 slices to a word. */
class Sweep {
  readonly #words: number;
  /** For each x and each word, the planes. Those of y hold their bits, and those of x and z where their bits change. */
  readonly #sheet: Int32Array;
  /** The bits of the three planes of x, for each word, as far as the sweep has come along the row. */
  readonly #alongX: Int32Array;

  constructor(
    private readonly window: VoxelWindow,
    private readonly blurred: Blurred,
  ) {
    this.#words = Math.ceil(sideOf(window, 2) / 32);
    this.#sheet = new Int32Array(sideOf(window, 0) * this.#words * PLANES);
    this.#alongX = new Int32Array(this.#words * 3);
  }

  /** `isOwnRow` is 1 for the changes of the row in hand, and 0 for earlier ones. */
  enter(changes: Uint32Array, from: number, to: number, isOwnRow: number): void {
    const sheet = this.#sheet;
    for (let i = from; i < to; i++) {
      const change = changes[i] | 0;
      const z = change >>> 19;
      const at = (((change >> 6) & 8191) * this.#words + (z >> 5)) * PLANES;
      const planes = at + 3 * (change & 3);
      sheet[planes + ONE] ^= ((change >> 2) & 1) << z;
      sheet[planes + BOTH] ^= ((change >> 3) & 1) << z;
      sheet[planes + WALLED] ^= ((change >> 4) & 1) << z;
      sheet[at + CROSSED] |= ((change >> 5) & isOwnRow) << z;
    }
  }

  /** Decides a row's columns from `from` on, until a pause is due. It tells where to go on. */
  decide(row: number, from: number, { inside, crossed }: Voted): number {
    const sheet = this.#sheet;
    const alongX = this.#alongX;
    const words = this.#words;
    const slices = sideOf(this.window, 2) | 0;
    const bottom = this.window[2] | 0;
    const width = sideOf(this.window, 0) | 0;
    if (from === 0) alongX.fill(0);
    for (let x = from, work = 0; x < width; x++) {
      if (work > 1 << 15) return x;
      const column = row * width + x;
      let z1 = 0;
      let z2 = 0;
      let zWalled = 0;
      let under = 0;
      let crossedUnder = 0;
      for (let word = 0, at = x * words * PLANES; word < words; word++, at += PLANES) {
        const x1 = (alongX[3 * word + ONE] ^= sheet[at + ONE]);
        const x2 = (alongX[3 * word + BOTH] ^= sheet[at + BOTH]);
        const xWalled = (alongX[3 * word + WALLED] ^= sheet[at + WALLED]);
        const y1 = sheet[at + 3 + ONE];
        const y2 = sheet[at + 3 + BOTH];
        z1 = carriedUp(sheet[at + 6 + ONE], z1);
        z2 = carriedUp(sheet[at + 6 + BOTH], z2);
        zWalled = carriedUp(sheet[at + 6 + WALLED], zWalled);
        if ((sheet[at + CROSSED] | crossedUnder) !== 0)
          crossedUnder = crossed.addWord(column, bottom + 32 * word, sheet[at + CROSSED], crossedUnder);
        for (let plane = 0; plane < 3; plane++) sheet[at + plane] = sheet[at + 6 + plane] = 0;
        sheet[at + CROSSED] = 0;
        if ((x1 | y1 | z1 | under) === 0) continue;

        const present = slices - 32 * word < 32 ? ~(-1 << slices) : -1;
        const five = x1 & y1 & z1 & ((x2 & y2) | (y2 & z2) | (z2 & x2));
        const two = x2 | y2 | z2 | (x1 & y1) | (y1 & z1) | (z1 & x1);
        const walledIn = xWalled & sheet[at + 3 + WALLED] & zWalled & (x1 | y1 | z1);
        let bits = five & present;
        for (let open = (two | walledIn) & ~five & present; open !== 0; open &= open - 1) {
          const z = 31 - Math.clz32(open & -open);
          const bothWays = ((x2 >>> z) & 1) + ((y2 >>> z) & 1) + ((z2 >>> z) & 1);
          const own = ((x1 >>> z) & 1) + ((y1 >>> z) & 1) + ((z1 >>> z) & 1) + bothWays;
          if (own / 6 + this.blurred.at(x, 32 * word + z) > 2 * MAJORITY) bits |= 1 << z;
          work++;
        }
        under = inside.addWord(column, bottom + 32 * word, bits, under);
      }
      if (under) inside.addChange(column, bottom + slices, false);
      if (crossedUnder) crossed.addChange(column, bottom + slices, false);
    }
    return width;
  }
}

/** The bits of a word that changes at `changes`, and starts as the word below it ends. */
function carriedUp(changes: number, below: number): number {
  if (changes === 0) return below >> 31;
  changes ^= changes << 1;
  changes ^= changes << 2;
  changes ^= changes << 4;
  changes ^= changes << 8;
  return changes ^ (changes << 16) ^ (below >> 31);
}
