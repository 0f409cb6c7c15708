// The centres of an open mesh. Where a centre's own six rays disagree, the panorama's count as much again: those are many,
// but blurred.
import type { Task } from '../../core/task.js';
import { share } from '../../core/threads/share.js';
import { sideOf, type VoxelWindow } from '../../grid/window.js';
import { stripsOf } from '../faces.js';
import { SpanList } from '../span-list.js';
import type { Spans } from '../spans.js';
import { BOTH, ONE, votesKernel, WALLED, type Ballot, type Changes } from './own-rays.js';
import { Blurred, type View } from './panorama.js';
import { settleRegions } from './settle.js';

/** A centre is inside if more than this share says so. Just behind a lone flat sheet, half does. */
const MAJORITY = 0.56;
/** After the three planes of each axis, a tenth has the voxels in which a face cuts a line. */
const CROSSED = 9;
const PLANES = 10;

export async function voteOnCentres(input: Ballot, area: number, panorama: View[], task: Task): Promise<Spans> {
  const { window, roles } = input;
  const work = { name: 'votes' as const, kernel: votesKernel, input, ...stripsOf(window, roles.length, area) };
  const strips: Changes[] = [];
  for await (const changes of share(work, task)) strips.push(changes);
  const sweep = new Sweep(window, new Blurred(panorama, window));
  for (let row = 0; row < sideOf(window, 1); row++) {
    for (const { starts, sorted } of strips) sweep.enter(sorted, starts[row], starts[row + 1]);
    for (let x = 0; x < sideOf(window, 0); await task.pause()) x = sweep.decide(row, x);
  }
  return settleRegions(await sweep.inside.toSpans(task), await sweep.crossed.toSpans(task), task);
}

/** Moves a sheet of bits through the window, row by row, with 32 slices to a word. */
class Sweep {
  readonly inside: SpanList;
  readonly crossed: SpanList;
  readonly #window: VoxelWindow;
  readonly #blurred: Blurred;
  readonly #words: number;
  /** For each x and each word, the planes. Those of y hold their bits, and those of x and z where their bits change. */
  readonly #sheet: Int32Array;
  /** The bits of the three planes of x, for each word, as far as the sweep has come along the row. */
  readonly #alongX: Int32Array;

  constructor(window: VoxelWindow, blurred: Blurred) {
    this.inside = new SpanList(window);
    this.crossed = new SpanList(window);
    this.#window = window;
    this.#blurred = blurred;
    this.#words = Math.ceil(sideOf(window, 2) / 32);
    this.#sheet = new Int32Array(sideOf(window, 0) * this.#words * PLANES);
    this.#alongX = new Int32Array(this.#words * 3);
  }

  enter(changes: Uint32Array, from: number, to: number): void {
    const sheet = this.#sheet;
    for (let i = from; i < to; i++) {
      const change = changes[i] | 0;
      const z = change >>> 19;
      const at = (((change >> 6) & 8191) * this.#words + (z >> 5)) * PLANES;
      const planes = at + 3 * (change & 3);
      sheet[planes + ONE] ^= ((change >> 2) & 1) << z;
      sheet[planes + BOTH] ^= ((change >> 3) & 1) << z;
      sheet[planes + WALLED] ^= ((change >> 4) & 1) << z;
      sheet[at + CROSSED] |= ((change >> 5) & 1) << z;
    }
  }

  /** Decides a row's columns from `from` on, until a pause is due. It tells where to go on. */
  decide(row: number, from: number): number {
    const sheet = this.#sheet;
    const alongX = this.#alongX;
    const words = this.#words;
    const slices = sideOf(this.#window, 2) | 0;
    const bottom = this.#window[2] | 0;
    const width = sideOf(this.#window, 0) | 0;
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
          crossedUnder = this.crossed.addWord(column, bottom + 32 * word, sheet[at + CROSSED], crossedUnder);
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
          if (own / 6 + this.#blurred.at(x, row, 32 * word + z) > 2 * MAJORITY) bits |= 1 << z;
          work++;
        }
        under = this.inside.addWord(column, bottom + 32 * word, bits, under);
      }
      if (under) this.inside.addChange(column, bottom + slices, false);
      if (crossedUnder) this.crossed.addChange(column, bottom + slices, false);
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
