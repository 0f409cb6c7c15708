// The view from any point of an open mesh, in 64 directions. Slanted bundles of lines are cast once and kept, and a
// point borrows the nearest line of each.
import { perAxis } from '../../core/vector.js';
import type { Crossings } from '../../geometry/crossings.js';
import { stepOf, triangleOf, type LineBundle } from '../../geometry/lines.js';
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

/** One bundle, and what the two rays from each gap between its crossings say. */
export class View {
  readonly frame: Float64Array;
  readonly columns: number;
  readonly rows: number;
  readonly starts: Uint32Array;
  readonly depths: Float64Array;
  /** Those of the gap before crossing i are at i plus the line's number. */
  readonly votes: Uint8Array;

  constructor({ frame, columns, rows }: LineBundle, { starts, depths, codes }: Crossings, roles: Uint8Array) {
    [this.frame, this.columns, this.rows] = [Float64Array.from(frame), columns | 0, rows | 0];
    [this.starts, this.depths] = [starts, depths];
    this.votes = new Uint8Array(codes.length + starts.length).fill(2 * ESCAPES);
    this.#vote(codes, roles);
  }

  #vote(codes: Int32Array, roles: Uint8Array): void {
    const { starts, depths, votes } = this;
    const steps = new Int8Array(codes.length);
    for (let line = 0; line < starts.length - 1; line++) {
      const end = starts[line + 1];
      // A sheet casts no vote but stops a ray, and a cap that was left out does neither.
      let firstStop = end;
      let lastStop = -1;
      for (let at = starts[line]; at < end; at++) {
        const role = roles[triangleOf(codes[at])];
        if (role === LEFT_OUT) continue;
        steps[at] = +(role !== SHEET) * stepOf(codes[at]);
        firstStop = Math.min(firstStop, (lastStop = at));
      }
      if (lastStop < 0) continue;
      voteOnGaps(depths, steps, starts[line], end, votes, line);
      for (let at = starts[line]; at <= end; at++)
        votes[at + line] += ESCAPES * (+(at <= firstStop) + +(at > lastStop));
    }
  }
}

/** The share of a point's rays that say inside. It counts for more, the fewer rays escape. */
function shareInside(views: View[], x: number, y: number, z: number): number {
  let inside = 0;
  let escapes = 0;
  for (const { frame, columns, rows, starts, depths, votes } of views) {
    const column = Math.floor(frame[0] * x + frame[1] * y + frame[2] * z + frame[3] + 0.5);
    const row = Math.floor(frame[4] * x + frame[5] * y + frame[6] * z + frame[7] + 0.5);
    const depth = frame[8] * x + frame[9] * y + frame[10] * z + frame[11];
    if (column < 0 || row < 0 || column >= columns || row >= rows) {
      escapes += 2;
      continue;
    }
    const line = (row * columns + column) | 0;
    let at = starts[line];
    for (const end = starts[line + 1]; at < end && depths[at] < depth;) at++;
    inside += votes[at + line] % ESCAPES;
    escapes += (votes[at + line] / ESCAPES) | 0;
  }
  const share = inside / (2 * DIRECTIONS);
  return Math.min(MOST_WEIGHT, share * (1 + (1 / SEALED - 1) * Math.max(0, 1 - escapes / STRAY_RAYS)));
}

/** That share at a window's centres, interpolated between points that are sampled when they are first needed. */
export class Blurred {
  /** Voxels between two points. Nothing finer than the views' lines can be seen. */
  readonly #spacing: number;
  readonly #points: Int32Array;
  /** −1 where not yet sampled. */
  readonly #shares: Float32Array;
  /** The column and the layer of points under the last voxel, and the column's share at that layer and the next. */
  readonly #last = Float64Array.of(-1, -1, -1, 0, 0);

  constructor(
    private readonly views: View[],
    private readonly window: VoxelWindow,
  ) {
    const sides = perAxis((a) => sideOf(window, a));
    const [x, y, z] = views[0].frame;
    this.#spacing = Math.max(1, 1 / Math.sqrt(x * x + y * y + z * z), Math.max(...sides) / MOST_SAMPLES);
    this.#points = Int32Array.from(sides, (side) => side / this.#spacing + 2);
    this.#shares = new Float32Array(this.#points[0] * this.#points[1] * this.#points[2]).fill(-1);
  }

  /** Takes a voxel, counted from the window's corner. It is quickest from the bottom of a column up. */
  at(x: number, y: number, z: number): number {
    const last = this.#last;
    const k = (z / this.#spacing) | 0;
    const isSameColumn = x === last[0] && y === last[1];
    if (!isSameColumn || k !== last[2]) {
      last[3] = isSameColumn && k === last[2] + 1 ? last[4] : this.#inLayer(x, y, k);
      last[4] = this.#inLayer(x, y, k + 1);
      last[0] = x;
      last[1] = y;
      last[2] = k;
    }
    return last[3] + (z / this.#spacing - k) * (last[4] - last[3]);
  }

  #inLayer(x: number, y: number, k: number): number {
    const spacing = this.#spacing;
    const { window } = this;
    const s = x / spacing - ((x / spacing) | 0);
    const t = y / spacing - ((y / spacing) | 0);
    let share = 0;
    for (let corner = 0; corner < 4; corner++) {
      const weight = (corner & 1 ? s : 1 - s) * (corner & 2 ? t : 1 - t);
      const i = ((x / spacing) | 0) + (corner & 1);
      const j = ((y / spacing) | 0) + (corner >> 1);
      const at = (j * this.#points[0] + i) * this.#points[2] + k;
      if (weight > 0 && this.#shares[at] < 0)
        this.#shares[at] = shareInside(
          this.views,
          window[0] + 0.5 + i * spacing,
          window[1] + 0.5 + j * spacing,
          window[2] + 0.5 + k * spacing,
        );
      share += weight * this.#shares[at];
    }
    return share;
  }
}
