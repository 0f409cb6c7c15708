// What each centre's six rays along the axes say. They are exact, and cheap for all centres at once.
import { doubled } from '../../core/buffers.js';
import { countingSort } from '../../core/counting-sort.js';
import type { Task } from '../../core/task.js';
import type { Kernel } from '../../core/threads/kernel.js';
import type { Axis, Triangles, Vec3 } from '../../core/types.js';
import { clamp } from '../../core/vector.js';
import { LineCaster, stepOf, triangleOf, type Line, type LineVisitor } from '../../geometry/lines.js';
import { VOXEL_STEPS } from '../../grid/lattice-units.js';
import { ENDLESS, sideOf, type VoxelWindow } from '../../grid/window.js';
import { centreLines, SHEET, type Strip } from '../faces.js';
import { SpanList } from '../span-list.js';
import type { Spans } from '../spans.js';
import { voteOnGaps } from '../stretches.js';

/** On the lattice, a centre is nudged off the faces through it as the engines nudge it: along z, less along y, and less still along x. */
const NUDGED: Vec3 = [0.5 + 2 ** -33, 0.5 + 2 ** -25, 0.5 + 2 ** -17];

// Each axis has three planes of bits: whether one of its two rays says inside, whether both do, and whether both meet a face.
export const ONE = 0;
export const BOTH = 1;
export const WALLED = 2;
/** Stands for no plane, but for a voxel in which a face cuts a line. */
const IS_CROSSED = 1 << 3;

/** The mesh is in lattice steps, so that a mended mesh gets the bits of the whole one. */
export interface Ballot extends Triangles {
  roles: Uint8Array;
  window: VoxelWindow;
}

/**
 * The places at which planes change, for row y of the window from `starts[y]` up to `starts[y + 1]`. From its lowest bit,
 * each has the axis (2 bits), which of that axis's planes change (3), whether the voxel is crossed (1), x (13) and z (13).
 */
export interface Changes {
  axis: Axis;
  starts: Uint32Array;
  sorted: Uint32Array;
}

export const votesKernel: Kernel<Ballot, Strip, Changes> = async (ballot, task) => {
  const { roles, window } = ballot;
  const caster = new LineCaster(ballot);
  return async ([axis, firstRow, rows]) => {
    const voter = new Voter(roles, axis, window[axis] | 0, sideOf(window, axis) | 0);
    await caster.cast({ ...centreLines(axis, window, NUDGED, VOXEL_STEPS), firstRow, rows }, voter, task);
    const byRow = await countingSort(voter.changes.subarray(0, voter.count), voter.rows, sideOf(window, 1), task);
    return { axis, ...byRow };
  };
};

/** The centres of a mesh that its caps close. All rays of a centre say the same there, so those along z are enough. */
export async function countOnColumns(shell: Triangles, window: VoxelWindow, task: Task): Promise<Spans> {
  const counter = new Counter(new SpanList(window));
  await new LineCaster(shell).cast(centreLines(2, window, NUDGED, VOXEL_STEPS), counter, task);
  return counter.inside.toSpans(task);
}

/** Lists where a line has entered more faces than it has left. */
class Counter implements LineVisitor {
  constructor(readonly inside: SpanList) {}

  visit({ count, depths, codes }: Line, u: number, v: number): void {
    const x = (this.inside.window[0] + u) | 0;
    const y = (this.inside.window[1] + v) | 0;
    for (let i = 0, level = 0, bottom = 0; i < count; level += stepOf(codes[i++])) {
      const z = Math.ceil(clamp(depths[i], -ENDLESS, ENDLESS)) | 0;
      if (level === 0) bottom = z;
      if (level === 1 && stepOf(codes[i]) < 0) this.inside.add(x, y, bottom, z);
    }
  }
}

/** Notes what the lines along one axis say of their centres. */
class Voter implements LineVisitor {
  /** The first `count` changes are in use, each with its row. */
  changes = new Uint32Array(1 << 14);
  rows = new Uint16Array(1 << 14);
  count = 0;
  #steps = new Int8Array(0);
  #votes = new Uint8Array(0);

  /** The window has `length` voxels along the axis, from `first` on. */
  constructor(
    private readonly roles: Uint8Array,
    private readonly axis: Axis,
    private readonly first: number,
    private readonly length: number,
  ) {}

  visit({ count, depths, codes }: Line, u: number, v: number): void {
    if (count > this.#steps.length)
      [this.#steps, this.#votes] = [new Int8Array(2 * count), new Uint8Array(2 * count + 1)];
    const steps = this.#steps;
    const votes = this.#votes;
    const { length } = this;
    for (let i = 0; i < count; i++) steps[i] = +(this.roles[triangleOf(codes[i])] !== SHEET) * stepOf(codes[i]);
    voteOnGaps(depths, steps, 0, count, votes);

    // The gap before crossing i holds the centres from `from` up to `to`.
    for (let i = 0, from = 0, before = 0, lastCrossed = -1; from < length || i < count; i++) {
      const depth = i < count ? clamp(depths[i] - this.first, -2, length + 1) : length + 1;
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
    const { axis } = this;
    const place = axis === 0 ? w | (v << 13) : axis === 1 ? v | (u << 13) : u | (w << 13);
    if (this.count === this.rows.length) [this.changes, this.rows] = [doubled(this.changes), doubled(this.rows)];
    this.rows[this.count] = axis === 0 ? u : axis === 1 ? w : v;
    this.changes[this.count++] = axis | (bits << 2) | (place << 6);
  }
}
