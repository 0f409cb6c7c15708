// The centres of an open mesh. Each has six rays of its own along the axes, which are exact and cheap for all centres at
// once. Where they disagree, the panorama's rays count as much again: those are many, but blurred.
import { doubled } from '../../core/buffers.js';
import type { Task } from '../../core/task.js';
import type { Triangles, Vec3 } from '../../core/types.js';
import { perAxis } from '../../core/vector.js';
import { LineCaster, stepOf, triangleOf, type Line } from '../../geometry/lines.js';
import { VOXEL_STEPS } from '../../grid/lattice-units.js';
import { across, sideOf, type VoxelWindow } from '../../grid/window.js';
import { centreLines, SHEET } from '../faces.js';
import { SpanList } from '../span-list.js';
import type { Spans } from '../spans.js';
import { voteOnGaps } from '../stretches.js';
import type { Panorama } from './panorama.js';
import { settleRegions } from './settle.js';

/** A centre is inside if more than this share says so. Just behind a lone flat sheet, half does. */
const MAJORITY = 0.56;
/** The panorama is sampled at up to this many points along the window's longest side, and interpolated between. */
const MOST_SAMPLES = 64;
/** On the lattice, a centre is nudged off the faces through it as the engines nudge it: along z, less along y, and less still along x. */
const NUDGED: Vec3 = [0.5 + 2 ** -33, 0.5 + 2 ** -25, 0.5 + 2 ** -17];

// Each axis has three planes of bits: whether one of its two rays says inside, whether both do, and whether both meet a face.
const ONE = 0;
const BOTH = 1;
const WALLED = 2;
const PLANES = 9;

/** `mesh` is in lattice steps, so that a mended mesh gets the bits of the whole one. */
export async function voteOnCentres(
  mesh: Triangles,
  roles: Uint8Array,
  panorama: Panorama,
  window: VoxelWindow,
  task: Task,
): Promise<Spans> {
  const crossed = new SpanList(window);
  const changes = await findChanges(mesh, roles, crossed, task);
  const sweep = new Sweep(window, new Blurred(panorama, window));
  for (let row = 0; row < sideOf(window, 1); row++) {
    sweep.enter(changes[row]);
    for (let from = 0; from < sideOf(window, 0); from += 32) {
      sweep.decide(row, from, Math.min(sideOf(window, 0), from + 32));
      if (sweep.isTired()) await task.pause();
    }
    await task.pause();
  }
  return settleRegions(await sweep.inside.toSpans(task), await crossed.toSpans(task), task);
}

/** The places in one row of the window at which a plane's bit changes, each as plane + 2⁴ x + 2¹⁷ z. */
class Changes {
  list = new Int32Array(16);
  length = 0;

  add(plane: number, x: number, z: number): void {
    if (this.length === this.list.length) this.list = doubled(this.list);
    this.list[this.length++] = plane | (x << 4) | (z << 17);
  }
}

/** It also lists in `crossed` the voxel that holds each crossing. */
async function findChanges(mesh: Triangles, roles: Uint8Array, crossed: SpanList, task: Task): Promise<Changes[]> {
  const { window } = crossed;
  const rows = Array.from({ length: sideOf(window, 1) }, () => new Changes());
  const caster = new LineCaster(mesh);
  let [steps, votes] = [new Int8Array(64), new Uint8Array(65)];
  for (const axis of [0, 1, 2] as const) {
    const [first, length] = [window[axis], sideOf(window, axis)];
    const [u, v] = across(axis).map((a) => window[a]);
    const visit = ({ count, depths, codes }: Line, column: number, row: number) => {
      if (count > steps.length) [steps, votes] = [new Int8Array(2 * count), new Uint8Array(2 * count + 1)];
      for (let i = 0; i < count; i++) steps[i] = roles[triangleOf(codes[i])] === SHEET ? 0 : stepOf(codes[i]);
      for (let i = 0; i < count; i++) crossed.addOnLine(axis, u + column, v + row, Math.round(depths[i]));
      voteOnGaps(depths, steps, count, votes);
      for (let gap = 0, before = 0; gap <= count; gap++) {
        const w = gap === 0 ? 0 : Math.max(0, Math.ceil(depths[gap - 1]) - first);
        if (w >= length) break;
        if (gap < count && Math.ceil(depths[gap]) - first <= w) continue;
        const bits = (+(votes[gap] > 0) << ONE) | (+(votes[gap] > 1) << BOTH) | (+(gap > 0 && gap < count) << WALLED);
        for (let plane = 0; plane < 3; plane++) {
          if ((((bits ^ before) >> plane) & 1) === 0) continue;
          if (axis === 0) rows[column].add(plane, w, row);
          else if (axis === 1) rows[w].add(3 + plane, row, column);
          else rows[row].add(6 + plane, column, w);
        }
        before = bits;
      }
    };
    await caster.cast(centreLines(axis, window, NUDGED, VOXEL_STEPS), visit, task);
  }
  return rows;
}

/** Moves a sheet of bits through the window, row by row, with 32 slices to a word. */
class Sweep {
  readonly inside: SpanList;
  readonly #window: VoxelWindow;
  readonly #blurred: Blurred;
  readonly #words: number;
  /** For each x and each word, the nine planes. Those of y hold their bits, and the others where their bits change. */
  readonly #sheet: Int32Array;
  /** The bits of the three planes of x, for each word, as far as the sweep has come along the row. */
  readonly #alongX: Int32Array;
  #work = 0;

  constructor(window: VoxelWindow, blurred: Blurred) {
    this.inside = new SpanList(window);
    this.#window = window;
    this.#blurred = blurred;
    this.#words = Math.ceil(sideOf(window, 2) / 32);
    this.#sheet = new Int32Array(sideOf(window, 0) * this.#words * PLANES);
    this.#alongX = new Int32Array(this.#words * 3);
  }

  enter({ list, length }: Changes): void {
    for (let i = 0; i < length; i++) {
      const z = list[i] >> 17;
      this.#sheet[(((list[i] >> 4) & 8191) * this.#words + (z >> 5)) * PLANES + (list[i] & 15)] ^= 1 << z;
    }
    this.#alongX.fill(0);
  }

  /** Whether it has done enough since it last said so for a pause to be due. */
  isTired(): boolean {
    const isTired = this.#work > 1 << 15;
    if (isTired) this.#work = 0;
    return isTired;
  }

  decide(row: number, from: number, to: number): void {
    const sheet = this.#sheet;
    const alongX = this.#alongX;
    const words = this.#words;
    const slices = sideOf(this.#window, 2);
    for (let x = from; x < to; x++) {
      const column = row * sideOf(this.#window, 0) + x;
      let [z1, z2, zWalled, under] = [0, 0, 0, 0];
      for (let word = 0, at = x * words * PLANES; word < words; word++, at += PLANES) {
        const x1 = (alongX[3 * word + ONE] ^= sheet[at + ONE]);
        const x2 = (alongX[3 * word + BOTH] ^= sheet[at + BOTH]);
        const xWalled = (alongX[3 * word + WALLED] ^= sheet[at + WALLED]);
        const y1 = sheet[at + 3 + ONE];
        const y2 = sheet[at + 3 + BOTH];
        z1 = carriedUp(sheet[at + 6 + ONE], z1);
        z2 = carriedUp(sheet[at + 6 + BOTH], z2);
        zWalled = carriedUp(sheet[at + 6 + WALLED], zWalled);
        sheet[at] = sheet[at + 1] = sheet[at + 2] = sheet[at + 6] = sheet[at + 7] = sheet[at + 8] = 0;
        if ((x1 | y1 | z1 | under) === 0) continue;

        const present = slices - 32 * word < 32 ? ~(-1 << slices) : -1;
        const five = x1 & y1 & z1 & ((x2 & y2) | (y2 & z2) | (z2 & x2));
        const two = x2 | y2 | z2 | (x1 & y1) | (y1 & z1) | (z1 & x1);
        const walledIn = xWalled & sheet[at + 3 + WALLED] & zWalled & (x1 | y1 | z1);
        let bits = five & present;
        for (let open = (two | walledIn) & ~five & present; open !== 0; open &= open - 1) {
          const z = 31 - Math.clz32(open & -open);
          const own =
            ((x1 >>> z) & 1) +
            ((x2 >>> z) & 1) +
            ((y1 >>> z) & 1) +
            ((y2 >>> z) & 1) +
            ((z1 >>> z) & 1) +
            ((z2 >>> z) & 1);
          if (own / 6 + this.#blurred.at(x, row, 32 * word + z) > 2 * MAJORITY) bits |= 1 << z;
          this.#work++;
        }
        for (let flips = bits ^ ((bits << 1) | under); flips !== 0; flips &= flips - 1) {
          this.inside.addChange(
            column,
            this.#window[2] + 32 * word + 31 - Math.clz32(flips & -flips),
            (bits & flips & -flips) !== 0,
          );
        }
        under = bits >>> 31;
      }
      if (under) this.inside.addChange(column, this.#window[5], false);
    }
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

/** The panorama's share at a window's centres, interpolated between points that are sampled when they are first needed. */
class Blurred {
  readonly #panorama: Panorama;
  readonly #window: VoxelWindow;
  /** Voxels between two points. */
  readonly #spacing: number;
  readonly #points: Vec3;
  /** −1 where not yet sampled. */
  readonly #shares: Float32Array;

  constructor(panorama: Panorama, window: VoxelWindow) {
    const sides = perAxis((a) => sideOf(window, a));
    this.#panorama = panorama;
    this.#window = window;
    this.#spacing = Math.max(1, panorama.spacing, Math.max(...sides) / MOST_SAMPLES);
    this.#points = perAxis((a) => Math.floor(sides[a] / this.#spacing) + 2);
    this.#shares = new Float32Array(this.#points[0] * this.#points[1] * this.#points[2]).fill(-1);
  }

  /** Takes a voxel, counted from the window's corner. */
  at(x: number, y: number, z: number): number {
    const i = (x / this.#spacing) | 0;
    const j = (y / this.#spacing) | 0;
    const k = (z / this.#spacing) | 0;
    const s = x / this.#spacing - i;
    const t = y / this.#spacing - j;
    const u = z / this.#spacing - k;
    let share = 0;
    for (let corner = 0; corner < 8; corner++) {
      const weight = (corner & 1 ? s : 1 - s) * (corner & 2 ? t : 1 - t) * (corner & 4 ? u : 1 - u);
      if (weight > 0) share += weight * this.#sampled(i + (corner & 1), j + ((corner >> 1) & 1), k + (corner >> 2));
    }
    return share;
  }

  #sampled(i: number, j: number, k: number): number {
    const at = (j * this.#points[0] + i) * this.#points[2] + k;
    if (this.#shares[at] < 0) {
      const [x, y, z] = this.#window;
      const spacing = this.#spacing;
      this.#shares[at] = this.#panorama.shareInside(
        x + 0.5 + i * spacing,
        y + 0.5 + j * spacing,
        z + 0.5 + k * spacing,
      );
    }
    return this.#shares[at];
  }
}
