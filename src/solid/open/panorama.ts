// The view from any point of an open mesh, in 64 directions. Slanted bundles of lines are cast once and kept, and a
// point borrows the nearest line of each.
import { perAxis } from '../../core/vector.js';
import type { Crossings } from '../../geometry/crossings.js';
import { stepOf, triangleOf } from '../../geometry/lines.js';
import type { LineBundle } from '../../geometry/segments.js';
import { sideOf, type VoxelWindow } from '../../grid/window.js';
import { SHEET } from '../faces.js';
import { voteOnGaps } from '../stretches.js';

export const DIRECTIONS = 32;
/** The role of a cap that is not needed. */
export const LEFT_OUT = 3;

/** A point from which no ray escapes is inside if this share of its rays says so. In a true cavity none does. */
const SEALED = 1 / 8;
/** Borrowed lines pass beside a point, so up to this many rays may escape from one that is sealed in. */
const STRAY_RAYS = 3;
/** The most that a sealed point's share counts for: enough to carry the vote alone. */
const MOST_WEIGHT = 1.5;
/** A window is sampled at up to this many points along its longest side. */
const MOST_SAMPLES = 64;
/** What a ray that escapes adds to a gap's votes, of which there are at most 2. */
const ESCAPES = 4;

/** The bundles with their crossings, and the role of each triangle in those. */
export interface Panorama {
  bundles: LineBundle[];
  crossings: Crossings[];
  roles: Uint8Array;
}

/** One bundle, and what the two rays from each gap between its crossings say. */
class View {
  readonly #frame: Float64Array;
  readonly #columns: number;
  readonly #rows: number;
  readonly #steps: Int8Array;
  /** Those of the gap before crossing i are at i plus the line's number. A line's first is 0 until it is asked. */
  readonly #votes: Uint8Array;

  constructor(
    { frame, columns, rows }: LineBundle,
    private readonly crossings: Crossings,
    private readonly roles: Uint8Array,
  ) {
    [this.#frame, this.#columns, this.#rows] = [Float64Array.from(frame), columns | 0, rows | 0];
    this.#steps = new Int8Array(crossings.codes.length);
    this.#votes = new Uint8Array(crossings.codes.length + crossings.starts.length);
  }

  votesAt(x: number, y: number, z: number): number {
    const frame = this.#frame;
    const { starts, depths } = this.crossings;
    const column = Math.floor(frame[0] * x + frame[1] * y + frame[2] * z + frame[3] + 0.5);
    const row = Math.floor(frame[4] * x + frame[5] * y + frame[6] * z + frame[7] + 0.5);
    if (column < 0 || row < 0 || column >= this.#columns || row >= this.#rows) return 2 * ESCAPES;
    const depth = frame[8] * x + frame[9] * y + frame[10] * z + frame[11];
    const line = (row * this.#columns + column) | 0;
    const end = starts[line + 1];
    let gap = starts[line] + line;
    if (this.#votes[gap] === 0) this.#vote(line);
    for (let at = starts[line]; at < end; at++) gap += +(depths[at] < depth);
    return this.#votes[gap];
  }

  #vote(line: number): void {
    const { starts, depths, codes } = this.crossings;
    const end = starts[line + 1];
    // A sheet casts no vote but stops a ray, and a cap that was left out does neither.
    let firstStop = end;
    let lastStop = -1;
    for (let at = starts[line]; at < end; at++) {
      const role = this.roles[triangleOf(codes[at])];
      if (role === LEFT_OUT) continue;
      this.#steps[at] = +(role !== SHEET) * stepOf(codes[at]);
      firstStop = Math.min(firstStop, (lastStop = at));
    }
    voteOnGaps(depths, this.#steps, starts[line], end, this.#votes, line);
    for (let at = starts[line]; at <= end; at++)
      this.#votes[at + line] += ESCAPES * (+(at <= firstStop) + +(at > lastStop));
  }
}

/** The share of a point's rays that say inside. It counts for more, the fewer rays escape. */
function shareInside(views: View[], x: number, y: number, z: number): number {
  let inside = 0;
  let escapes = 0;
  for (const view of views) {
    const votes = view.votesAt(x, y, z);
    inside += votes % ESCAPES;
    escapes += (votes / ESCAPES) | 0;
  }
  const share = inside / (2 * DIRECTIONS);
  return Math.min(MOST_WEIGHT, share * (1 + (1 / SEALED - 1) * Math.max(0, 1 - escapes / STRAY_RAYS)));
}

/** That share at a window's centres, interpolated between points that are sampled when they are first needed. */
export class Blurred {
  readonly #views: View[];
  /** Voxels between two points. Nothing finer than the views' lines can be seen. */
  readonly #spacing: number;
  /** Points along z. */
  readonly #layers: number;
  /** On any axis, for each voxel: the point at or before it, and how far it is on the way to the next. */
  readonly #points: Int32Array;
  readonly #weights: Float64Array;
  /** At the points, z fastest and then x, and between two of their planes on the row in hand. −1 where not yet needed. */
  readonly #shares: Float32Array;
  readonly #onRow: Float64Array;
  #row = 0;

  constructor(
    { bundles, crossings, roles }: Panorama,
    private readonly window: VoxelWindow,
  ) {
    const sides = perAxis((a) => sideOf(window, a));
    this.#views = bundles.map((bundle, i) => new View(bundle, crossings[i], roles));
    const [x, y, z] = bundles[0].frame;
    const spacing = Math.max(1, 1 / Math.sqrt(x * x + y * y + z * z), Math.max(...sides) / MOST_SAMPLES);
    this.#spacing = spacing;
    this.#layers = (sides[2] / spacing + 2) | 0;
    this.#points = Int32Array.from({ length: Math.max(...sides) }, (_, voxel) => voxel / spacing);
    this.#weights = Float64Array.from(this.#points, (point, voxel) => voxel / spacing - point);
    this.#onRow = new Float64Array(this.#layers * ((sides[0] / spacing + 2) | 0));
    this.#shares = new Float32Array(this.#onRow.length * ((sides[1] / spacing + 2) | 0)).fill(-1);
  }

  startRow(row: number): void {
    this.#onRow.fill(-1);
    this.#row = row;
  }

  /** Takes a voxel of that row, counted from the window's corner. */
  at(x: number, z: number): number {
    const onRow = this.#onRow;
    const left = this.#points[x] * this.#layers + this.#points[z];
    const right = left + this.#layers;
    if (onRow[left] < 0) this.#sample(left);
    if (onRow[left + 1] < 0) this.#sample(left + 1);
    if (onRow[right] < 0) this.#sample(right);
    if (onRow[right + 1] < 0) this.#sample(right + 1);
    const below = onRow[left] + this.#weights[x] * (onRow[right] - onRow[left]);
    const above = onRow[left + 1] + this.#weights[x] * (onRow[right + 1] - onRow[left + 1]);
    return below + this.#weights[z] * (above - below);
  }

  #sample(at: number): void {
    const before = this.#shareAt(at, this.#points[this.#row]);
    this.#onRow[at] = before + this.#weights[this.#row] * (this.#shareAt(at, this.#points[this.#row] + 1) - before);
  }

  #shareAt(at: number, plane: number): number {
    const point = plane * this.#onRow.length + at;
    if (this.#shares[point] >= 0) return this.#shares[point];
    const x = this.window[0] + 0.5 + ((at / this.#layers) | 0) * this.#spacing;
    const z = this.window[2] + 0.5 + (at % this.#layers) * this.#spacing;
    this.#shares[point] = shareInside(this.#views, x, this.window[1] + 0.5 + plane * this.#spacing, z);
    return this.#shares[point];
  }
}
