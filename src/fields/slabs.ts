import { countingSort } from '../core/counting-sort.js';
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { columnsOf, type Spans } from '../solid/spans.js';
import type { FieldData } from '../volume/field.js';
import type { FieldSlab } from '../volume/field-stream.js';

/** Where a field's slabs go, and how deep they are. */
export interface SlabMemory {
  depth: number;
  /** The number that fills the arrays of `allocate`. Without it they may hold anything. */
  background?: number;
  /** Whether `allocate` would have to wait. */
  isPending?(): boolean;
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

  /** Swaps two numbers that add up to `sum`. */
  flip(columns: Uint32Array, sum: number): void {
    for (let i = 0; i < columns.length; i++) this.set(columns[i], sum - this.values[columns[i]]);
  }

  /** Copies a range that starts with a run. The background is not written again, so the system need not provide memory for zeros. */
  copy(from: number, to: number, target: FieldData, background?: number): void {
    for (let start = from, end = from; start < to; start = end += 1 << RUN_BITS) {
      while (end < to && (background !== this.#first || this.#used[end >> RUN_BITS] !== 0)) end += 1 << RUN_BITS;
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
export async function flipsBySlice(spans: Spans, [nx, , nz]: Vec3, task: Task) {
  const all = new Uint32Array(spans.flips.length);
  await task.inSteps(columnsOf(spans.window), 1 << 14, (from, to) => findColumns(spans, nx, all, from, to));
  const { starts, sorted: columns } = await countingSort(all, spans.flips, nz + 1, task);
  return { starts, columns };
}

/** Writes each flip's column in a grid that is `nx` wide. */
function findColumns(spans: Spans, nx: number, columns: Uint32Array, from: number, to: number): void {
  for (let own = from, at = spans.starts[from]; own < to; own++) {
    for (; at < spans.starts[own + 1]; at++) columns[at] = spans.yOf(own) * nx + spans.xOf(own);
  }
}

/** Each slice of a set of voxels as two numbers. */
export async function* twoValuedSlices(spans: Spans, dims: Vec3, outside: number, inside: number, task: Task) {
  const { starts, columns } = await flipsBySlice(spans, dims, task);
  const slice = new RunningSlice(new Float32Array(dims[0] * dims[1]), outside);
  for (let z = 0; z < dims[2]; z++) {
    slice.flip(columns.subarray(starts[z], starts[z + 1]), Math.fround(outside) + Math.fround(inside));
    yield slice;
  }
}
