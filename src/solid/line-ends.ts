import { doubled } from '../core/buffers.js';
import { CONTACT, type Strip } from './faces.js';
import type { Stretches } from './stretches.js';

/** The depths at which the stretches of a strip's grid lines start and end. They are points of the solid's true surface. */
export class LineEnds {
  /** Those of line i, which counts from the strip's first, are from `starts[i]` up to `starts[i + 1]`. */
  readonly starts: Uint32Array;
  depths = new Float32Array(1 << 12);
  #lines = 0;

  constructor(
    readonly strip: Strip,
    readonly columns: number,
  ) {
    this.starts = new Uint32Array(columns * (strip[2] - strip[1]) + 2);
  }

  /** Takes the lines in order, and at last the first of the row past the strip. */
  add(column: number, row: number, ends: Float64Array, count: number): void {
    const { starts } = this;
    const start = starts[this.#lines];
    for (const line = (row - this.strip[1]) * this.columns + column; this.#lines < line;) starts[++this.#lines] = start;
    while (start + count > this.depths.length) this.depths = doubled(this.depths);
    for (let i = 0; i < count; i++) this.depths[start + i] = ends[i];
    starts[++this.#lines] = start + count;
  }

  /**
   * The same for a line that is not plain. It leaves out air that is nowhere `CONTACT` from one of its two faces, as where a line
   * enters a joint by a wall and leaves it by the floor. That uses up the stretches.
   */
  addStretches(column: number, row: number, stretches: Stretches): void {
    const { ends, count } = stretches;
    let kept = 1;
    for (let at = 1; at < 2 * count - 1; at += 2) {
      const squareness = Math.min(stretches.squarenessAt(at), stretches.squarenessAt(at + 1));
      if ((ends[at + 1] - ends[at]) * squareness < CONTACT) continue;
      ends[kept++] = ends[at];
      ends[kept++] = ends[at + 1];
    }
    if (count > 0) ends[kept] = ends[2 * count - 1];
    this.add(column, row, ends, count > 0 ? kept + 1 : 0);
  }
}
