import { doubled } from '../core/buffers.js';
import type { Task } from '../core/task.js';
import type { Kernel } from '../core/threads/kernel.js';
import { share } from '../core/threads/share.js';
import type { Triangles } from '../core/types.js';
import { LineCaster, type Line, type LineBundle, type LineVisitor } from './lines.js';

/** The crossings of all lines of a bundle, row by row. Those of line i are from `starts[i]` up to `starts[i + 1]`. */
export interface Crossings {
  starts: Uint32Array;
  depths: Float64Array;
  codes: Int32Array;
}

/** What a triangle takes in each bundle, and a line, in ms at best. */
const PER_TRIANGLE = 3e-5;
const PER_LINE = 6e-5;
/** To hand a bundle to another thread takes as long as so many lines, which sharing therefore does not save. */
const HANDING = 1 << 16;

export const crossingsKernel: Kernel<Triangles, LineBundle, Crossings> = async (mesh, task) => {
  const caster = new LineCaster(mesh);
  return async (bundle) => {
    const keeper = new Keeper(bundle);
    await caster.cast(bundle, keeper, task);
    const { starts, depths, codes, length, lines } = keeper;
    return { starts: starts.fill(length, lines), depths: depths.subarray(0, length), codes: codes.subarray(0, length) };
  };
};

/** Those of each bundle in turn. Threads share the bundles. */
export function crossingsOf({ positions, indices }: Triangles, pieces: LineBundle[], task: Task) {
  const lines = pieces.reduce((sum, { columns, rows }) => sum + Math.max(0, columns * rows - HANDING), 0);
  const milliseconds = (PER_TRIANGLE * pieces.length * indices.length) / 3 + PER_LINE * lines;
  return share(
    { name: 'crossings', kernel: crossingsKernel, input: { positions, indices }, pieces, milliseconds },
    task,
  );
}

class Keeper implements LineVisitor {
  readonly starts: Uint32Array;
  depths = new Float64Array(1 << 14);
  codes = new Int32Array(1 << 14);
  length = 0;
  /** How many have their start. */
  lines = 0;
  readonly #columns: number;

  constructor({ columns, rows }: LineBundle) {
    this.starts = new Uint32Array(columns * rows + 1);
    this.#columns = columns | 0;
  }

  visit({ count, depths, codes }: Line, column: number, row: number): void {
    const { length } = this;
    while (length + count > this.codes.length) [this.depths, this.codes] = [doubled(this.depths), doubled(this.codes)];
    while (this.lines <= row * this.#columns + column) this.starts[this.lines++] = length;
    for (let i = 0; i < count; i++) {
      this.depths[length + i] = depths[i];
      this.codes[length + i] = codes[i];
    }
    this.length += count;
  }
}
