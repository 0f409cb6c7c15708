import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { sideOf } from '../grid/window.js';
import type { Spans } from '../solid/spans.js';
import type { FieldData } from '../volume/field.js';
import type { FieldSlab } from '../volume/field-stream.js';

/** Where a field's slabs go, and how deep they are. */
export interface SlabMemory {
  depth: number;
  /** The number that fills the arrays of `allocate`. Without it they may hold anything. */
  background?: number;
  allocate(z: number, depth: number): Promise<FieldData>;
}

/** Numbers that are copied between two pauses. */
const STEP = 1 << 22;
/** A run is 2¹⁰ numbers, about a page of memory. */
const RUN_BITS = 10;

/** One slice after another in the same array, which is changed only where they differ. */
export class RunningSlice {
  /** How many numbers of each run differ from the first. */
  readonly #used: Int32Array;
  readonly #first: number;

  constructor(
    readonly values: FieldData,
    first = 0,
  ) {
    values.fill(first);
    this.#used = new Int32Array((values.length >> RUN_BITS) + 1);
    this.#first = values[0];
  }

  set(column: number, value: number): void {
    this.#used[column >> RUN_BITS] += +(value !== this.#first) - +(this.values[column] !== this.#first);
    this.values[column] = value;
  }

  /** Copies a range that starts with a run. The background is not written again, so the system need not provide memory for zeros. */
  copy(from: number, to: number, target: FieldData, background?: number): void {
    const isSkipped = (at: number) => background === this.#first && this.#used[at >> RUN_BITS] === 0;
    for (let start = from, end = from; start < to; start = end += 1 << RUN_BITS) {
      while (end < to && !isSkipped(end)) end += 1 << RUN_BITS;
      if (end > start) target.set(this.values.subarray(start, Math.min(end, to)), start);
    }
  }
}

/** Copies slices into slabs. Fields are mostly constant, so each is such a copy with a few voxels written over it. */
export async function* stackSlices(
  slices: AsyncIterable<RunningSlice>,
  [nx, ny, nz]: Vec3,
  memory: SlabMemory,
  task: Task,
): AsyncGenerator<FieldSlab> {
  let z = 0;
  let slab: FieldSlab | undefined;
  for await (const slice of slices) {
    const depth = Math.min(memory.depth, nz - z);
    const { data, z: first } = (slab ??= { z, depth, data: await memory.allocate(z, depth) });
    const target = data.subarray((z++ - first) * nx * ny);
    await task.inSteps(nx * ny, STEP, (from, to) => slice.copy(from, to, target, memory.background));
    if (z < first + slab.depth) continue;
    yield slab;
    slab = undefined;
  }
}

/** The columns whose voxel differs from the one below, in rising order: for slice z, from `starts[z]` up to `starts[z + 1]`. */
export async function flipsBySlice({ window, starts: firsts, flips }: Spans, [nx, , nz]: Vec3, task: Task) {
  const starts = new Uint32Array(nz + 3);
  const columns = new Int32Array(flips.length);
  await task.inSteps(flips.length, STEP, (from, to) => {
    for (let at = from; at < to; at++) starts[flips[at] + 2]++;
  });
  for (let z = 2; z < starts.length; z++) starts[z] += starts[z - 1];
  const width = sideOf(window, 0);
  await task.inSteps(sideOf(window, 1), 64, (from, to) => {
    for (let row = from; row < to; row++) {
      for (
        let own = row * width, column = (window[1] + row) * nx + window[0];
        own < (row + 1) * width;
        own++, column++
      ) {
        for (let at = firsts[own]; at < firsts[own + 1]; at++) columns[starts[flips[at] + 1]++] = column;
      }
    }
  });
  return { starts, columns };
}

/** Each slice of a set of voxels as two numbers. */
export async function* twoValuedSlices(
  spans: Spans,
  dims: Vec3,
  outside: number,
  inside: number,
  task: Task,
): AsyncGenerator<RunningSlice> {
  const { starts, columns } = await flipsBySlice(spans, dims, task);
  const slice = new RunningSlice(new Float32Array(dims[0] * dims[1]), outside);
  const sum = Math.fround(outside) + Math.fround(inside);
  for (let z = 0; z < dims[2]; z++) {
    for (let i = starts[z]; i < starts[z + 1]; i++) slice.set(columns[i], sum - slice.values[columns[i]]);
    yield slice;
  }
}
