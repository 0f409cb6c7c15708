// The view from any point of an open mesh, in 64 directions. Slanted bundles of lines are cast once and kept, and a
// point borrows the nearest line of each.
import type { Crossings } from '../../geometry/crossings.js';
import { stepOf, triangleOf, type LineBundle } from '../../geometry/lines.js';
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

/** Between two lines of a view, in voxels. Nothing finer can be seen. */
export const spacingOf = ({ frame: [x, y, z] }: View) => 1 / Math.sqrt(x * x + y * y + z * z);

/** The share of a point's rays that say inside. It counts for more, the fewer rays escape. */
export function shareInside(views: View[], x: number, y: number, z: number): number {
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
