// The centres of an open mesh. Each has six rays of its own along the axes, which are exact and cheap for all centres at
// once. Where they disagree, the panorama's rays count as much again: those are many, but blurred.
import { doubled } from '../../core/buffers.js';
import type { Task } from '../../core/task.js';
import type { Axis, Triangles, Vec3 } from '../../core/types.js';
import { clamp, perAxis } from '../../core/vector.js';
import { LineCaster, stepOf, triangleOf, type Line, type LineVisitor } from '../../geometry/lines.js';
import { VOXEL_STEPS } from '../../grid/lattice-units.js';
import { sideOf, type VoxelWindow } from '../../grid/window.js';
import { centreLines, SHEET } from '../faces.js';
import { SpanList } from '../span-list.js';
import type { Spans } from '../spans.js';
import { voteOnGaps } from '../stretches.js';
import { shareInside, spacingOf, type View } from './panorama.js';
import { settleRegions } from './settle.js';

/** A centre is inside if more than this share says so. Just behind a lone flat sheet, half does. */
const MAJORITY = 0.56;
/** The panorama is sampled at up to this many points along the window's longest side, and interpolated between. */
const MOST_SAMPLES = 64;
/** On the lattice, a centre is nudged off the faces through it as the engines nudge it: along z, less along y, and less still along x. */
const NUDGED: Vec3 = [0.5 + 2 ** -33, 0.5 + 2 ** -25, 0.5 + 2 ** -17];

// Each axis has three planes of bits: whether one of its two rays says inside, whether both do, and whether both meet a
// face. A tenth has the voxels in which a face cuts a line.
const ONE = 0;
const BOTH = 1;
const WALLED = 2;
const CROSSED = 9;
const PLANES = 10;

/** `mesh` is in lattice steps, so that a mended mesh gets the bits of the whole one. */
export async function voteOnCentres(
  mesh: Triangles,
  roles: Uint8Array,
  panorama: View[],
  window: VoxelWindow,
  task: Task,
): Promise<Spans> {
  const changes = await findChanges(mesh, roles, window, task);
  const sweep = new Sweep(window, new Blurred(panorama, window));
  for (let row = 0; row < sideOf(window, 1); row++) {
    sweep.enter(changes[row]);
    for (let from = 0; from < sideOf(window, 0); from += 32) {
      sweep.decide(row, from, Math.min(sideOf(window, 0), from + 32));
      if (sweep.isTired()) await task.pause();
    }
    await task.pause();
  }
  return settleRegions(await sweep.inside.toSpans(task), await sweep.crossed.toSpans(task), task);
}

/**
 * The places in one row of the window at which planes change. From its lowest bit, each has the axis (2 bits), which of
 * that axis's planes change (3), whether the voxel is crossed (1), x (13) and z (13).
 */
class Changes {
  list = new Int32Array(16);
  length = 0;

  add(change: number): void {
    if (this.length === this.list.length) this.list = doubled(this.list);
    this.list[this.length++] = change;
  }
}

const IS_CROSSED = 1 << 3;

async function findChanges(mesh: Triangles, roles: Uint8Array, window: VoxelWindow, task: Task): Promise<Changes[]> {
  const rows = Array.from({ length: sideOf(window, 1) }, () => new Changes());
  const caster = new LineCaster(mesh);
  for (const axis of [0, 1, 2] as const) {
    await caster.cast(centreLines(axis, window, NUDGED, VOXEL_STEPS), new Voter(rows, roles, window, axis), task);
  }
  return rows;
}

/** Notes what the lines along one axis say of their centres. */
class Voter implements LineVisitor {
  readonly #rows: Changes[];
  readonly #roles: Uint8Array;
  readonly #axis: Axis;
  /** The window's first voxel along the axis, and how many it has. */
  readonly #first: number;
  readonly #length: number;
  #steps = new Int8Array(0);
  #votes = new Uint8Array(0);

  constructor(rows: Changes[], roles: Uint8Array, window: VoxelWindow, axis: Axis) {
    this.#rows = rows;
    this.#roles = roles;
    this.#axis = axis;
    this.#first = window[axis] | 0;
    this.#length = sideOf(window, axis) | 0;
  }

  visit({ count, depths, codes }: Line, u: number, v: number): void {
    if (count > this.#steps.length)
      [this.#steps, this.#votes] = [new Int8Array(2 * count), new Uint8Array(2 * count + 1)];
    const steps = this.#steps;
    const votes = this.#votes;
    const length = this.#length;
    for (let i = 0; i < count; i++) steps[i] = +(this.#roles[triangleOf(codes[i])] !== SHEET) * stepOf(codes[i]);
    voteOnGaps(depths, steps, 0, count, votes);

    // The gap before crossing i holds the centres from `from` up to `to`.
    for (let i = 0, from = 0, before = 0, lastCrossed = -1; from < length || i < count; i++) {
      const depth = i < count ? clamp(depths[i] - this.#first, -2, length + 1) : length + 1;
      const to = Math.ceil(depth) | 0;
      if (from < to && from < length) {
        const bits = (+(votes[i] > 0) << ONE) | (+(votes[i] > 1) << BOTH) | (+(i > 0 && i < count) << WALLED);
        if (bits !== before) this.#add(bits ^ before, u, v, from);
        before = bits;
        from = to;
      }
      const crossed = to - +(to - depth > 0.5);
      if (crossed > lastCrossed && crossed < length) this.#add(IS_CROSSED, u, v, (lastCrossed = crossed));
    }
  }

  #add(bits: number, u: number, v: number, w: number): void {
    const axis = this.#axis;
    const place = axis === 0 ? w | (v << 13) : axis === 1 ? v | (u << 13) : u | (w << 13);
    this.#rows[axis === 0 ? u : axis === 1 ? w : v].add(axis | (bits << 2) | (place << 6));
  }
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
  #work = 0;

  constructor(window: VoxelWindow, blurred: Blurred) {
    this.inside = new SpanList(window);
    this.crossed = new SpanList(window);
    this.#window = window;
    this.#blurred = blurred;
    this.#words = Math.ceil(sideOf(window, 2) / 32);
    this.#sheet = new Int32Array(sideOf(window, 0) * this.#words * PLANES);
    this.#alongX = new Int32Array(this.#words * 3);
  }

  enter({ list, length }: Changes): void {
    const sheet = this.#sheet;
    for (let i = 0; i < length; i++) {
      const change = list[i];
      const z = change >>> 19;
      const at = (((change >> 6) & 8191) * this.#words + (z >> 5)) * PLANES;
      const planes = at + 3 * (change & 3);
      sheet[planes + ONE] ^= ((change >> 2) & 1) << z;
      sheet[planes + BOTH] ^= ((change >> 3) & 1) << z;
      sheet[planes + WALLED] ^= ((change >> 4) & 1) << z;
      sheet[at + CROSSED] |= ((change >> 5) & 1) << z;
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
    const slices = sideOf(this.#window, 2) | 0;
    const bottom = this.#window[2] | 0;
    const rowStart = (row * sideOf(this.#window, 0)) | 0;
    for (let x = from; x < to; x++) {
      const column = rowStart + x;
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
        sheet[at] =
          sheet[at + 1] =
          sheet[at + 2] =
          sheet[at + 6] =
          sheet[at + 7] =
          sheet[at + 8] =
          sheet[at + CROSSED] =
            0;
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
        under = this.inside.addWord(column, bottom + 32 * word, bits, under);
      }
      if (under) this.inside.addChange(column, bottom + slices, false);
      if (crossedUnder) this.crossed.addChange(column, bottom + slices, false);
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
  readonly #panorama: View[];
  readonly #window: VoxelWindow;
  /** Voxels between two points. */
  readonly #spacing: number;
  readonly #points: Vec3;
  /** −1 where not yet sampled. */
  readonly #shares: Float32Array;

  constructor(panorama: View[], window: VoxelWindow) {
    const sides = perAxis((a) => sideOf(window, a));
    this.#panorama = panorama;
    this.#window = window;
    this.#spacing = Math.max(1, spacingOf(panorama[0]), Math.max(...sides) / MOST_SAMPLES);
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
      this.#shares[at] = shareInside(
        this.#panorama,
        x + 0.5 + i * spacing,
        y + 0.5 + j * spacing,
        z + 0.5 + k * spacing,
      );
    }
    return this.#shares[at];
  }
}
