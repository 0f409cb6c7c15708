import { doubled } from '../core/buffers.js';
import type { Strip } from './faces.js';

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
}
