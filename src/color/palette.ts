import type { Vec3 } from '../core/types.js';
import { MAX_PALETTE } from './notation.js';
import { pointOf, squaredDistance } from './perceptual.js';

/** How many colours' answers are remembered. */
const MEMORY_BITS = 16;
/** The dither's pattern repeats after this many voxels, and so has as many steps from one colour to the next. */
const DITHER_STEPS = 16;
/** Its thresholds, in an order that spreads any share of them evenly. */
const THRESHOLDS = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];
/** Only this many of the nearest colours are mixed. */
const NEIGHBOURS = 6;
/** How much of a mix's variance counts as error. At 1 nothing is mixed, and at 0 red and green would make yellow. */
const GRAIN = 1 / 16;

/** Matches colours to a list of them, as the eye would. All are 0xRRGGBB. */
export class Palette {
  readonly colors: readonly number[];
  readonly #place: (rgb: number) => Vec3;
  readonly #points: Vec3[];
  /** The places in `colors` by their points' first number, which is lightness. */
  readonly #order: number[];

  /** The place of the nearest colour. Of several, the first. */
  readonly nearest = remembering((rgb) => this.#search(this.#place(rgb)));
  /** Three digits of one number: the place of a base colour, that of one to add, and the steps that this gets. */
  readonly #mix = remembering((rgb) => this.#searchMix(rgb));

  /** `place` gives the space in which colours are compared. */
  constructor(colors: readonly number[], place = pointOf) {
    this.#place = place;
    this.colors = colors;
    this.#points = colors.map((rgb) => place(rgb));
    this.#order = [...colors.keys()].sort((a, b) => this.#points[a][0] - this.#points[b][0]);
  }

  /** One of two colours, in a fixed pattern whose mean is near `rgb`. */
  dithered(rgb: number, x: number, y: number, z: number): number {
    const mix = this.#mix(rgb);
    // With odd factors, every row of voxels meets all thresholds, and half of them make a chequerboard.
    const threshold = THRESHOLDS[(x + 3 * y + 5 * z) % DITHER_STEPS];
    const pair = Math.floor(mix / DITHER_STEPS);
    return this.colors[threshold < mix % DITHER_STEPS ? pair % MAX_PALETTE : Math.floor(pair / MAX_PALETTE)];
  }

  /** It spreads both ways from the colours of like lightness, until lightness alone rules the rest out. */
  #search(point: Vec3): number {
    const [points, order] = [this.#points, this.#order];
    let start = 0;
    for (let end = order.length; start < end;) {
      const middle = (start + end) >> 1;
      if (points[order[middle]][0] < point[0]) start = middle + 1;
      else end = middle;
    }
    let [best, least] = [0, Infinity];
    for (let step = -1; step <= 1; step += 2) {
      for (let i = step > 0 ? start : start - 1; i >= 0 && i < order.length; i += step) {
        if ((points[order[i]][0] - point[0]) ** 2 > least) break;
        const distance = squaredDistance(points[order[i]], point);
        if (distance > least || (distance === least && order[i] > best)) continue;
        best = order[i];
        least = distance;
      }
    }
    return best;
  }

  #searchMix(rgb: number): number {
    const points = this.#points;
    const point = this.#place(rgb);
    const misses = points.map((other) => squaredDistance(point, other));
    const neighbours: number[] = [];
    for (let place = 0; place < points.length; place++) {
      let at = neighbours.length;
      while (at > 0 && misses[neighbours[at - 1]] > misses[place]) at--;
      if (at < NEIGHBOURS) neighbours.splice(at, 0, place);
      if (neighbours.length > NEIGHBOURS) neighbours.pop();
    }
    let [best, least] = [neighbours[0] * MAX_PALETTE * DITHER_STEPS, misses[neighbours[0]]];
    for (const base of neighbours) {
      // One order for a pair, so that its pattern grows on without a jump.
      for (const added of neighbours.filter((place) => place > base)) {
        const span = squaredDistance(points[base], points[added]);
        // How far along the line between the two the colour lies, by the law of cosines.
        const along = (misses[base] + span - misses[added]) / (2 * span);
        const steps = Math.round(along * DITHER_STEPS);
        const error = misses[base] - span * along * along + GRAIN * span * along * (1 - along);
        if (!(steps > 0 && steps < DITHER_STEPS && error < least)) continue;
        best = (base * MAX_PALETTE + added) * DITHER_STEPS + steps;
        least = error;
      }
    }
    return best;
  }
}

/** Keeps the latest answer for each hash of a colour. */
function remembering(answer: (rgb: number) => number): (rgb: number) => number {
  const asked = new Int32Array(1 << MEMORY_BITS).fill(-1);
  const answers = new Int32Array(asked.length);
  return (rgb) => {
    const slot = Math.imul(rgb, 0x9e3779b1) >>> (32 - MEMORY_BITS);
    if (asked[slot] !== rgb) answers[slot] = answer(rgb & 0xffffff);
    asked[slot] = rgb;
    return answers[slot];
  };
}
