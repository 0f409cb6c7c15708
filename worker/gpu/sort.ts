// The host's only work for each triangle: a counting sort of their numbers, so that a slab draws few but its own.
import type { Task } from '../../src/core/task.js';
import type { Axis } from '../../src/core/types.js';
import { clamp } from '../../src/core/vector.js';
import { highest, least, lowest, most } from '../../src/grid/extremes.js';
import { HALF_VOXEL, STEP_BITS, VOXEL_STEPS } from '../../src/grid/lattice-units.js';
import type { Lattice } from '../../src/grid/lattice.js';
import { across, type VoxelWindow } from '../../src/grid/window.js';

/**
 * A triangle is small if it lies in one slab or two, and on the other axes no corner is further from its first than
 * this many steps. A power of two.
 */
export const SMALL = 16 * VOXEL_STEPS;
/** Triangles between two pauses. */
const CHUNK = 1 << 18;

export interface SortOptions {
  axis: Axis;
  /** Slices to a slab, a power of two. Slabs start at its multiples. */
  step: number;
  /** Triangles before or behind this on `axis` count as in its end slabs. */
  window: VoxelWindow;
  /** Triangles that lie beside this on the other axes may be dropped. */
  region: VoxelWindow;
  /** The triangles to choose from. Default: all. */
  among?: Uint32Array;
}

/** Some of a sort's triangles: a range of its `small` ones, and a list of large ones. */
export interface TriangleSet {
  from: number;
  to: number;
  large: Uint32Array;
}

export const sizeOf = ({ from, to, large }: TriangleSet): number => to - from + large.length;

/** A set as one list. */
export function listOf(small: Uint32Array, set: TriangleSet): Uint32Array {
  const triangles = new Uint32Array(sizeOf(set));
  triangles.set(set.large);
  triangles.set(small.subarray(set.from, set.to), set.large.length);
  return triangles;
}

export interface SortedTriangles {
  /** In the order: those in slab 0 alone, in slabs 0 and 1, in slab 1 alone, and so on. So any run of slabs is one range. */
  small: Uint32Array;
  /** The triangles that may reach the slices from `from` up to `to`. */
  select(from: number, to: number): TriangleSet;
}

export async function sortTriangles(lattice: Lattice, options: SortOptions, task: Task): Promise<SortedTriangles> {
  const { axis, step, window, among } = options;
  const slabOf = (slice: number) =>
    Math.floor(clamp(slice, window[axis], window[axis + 3] - 1) / step) - Math.floor(window[axis] / step);
  // A small triangle's key is the sum of its first and last slab. Two more keys follow, for the large and the dropped.
  const largeKey = 2 * slabOf(Infinity) + 1;
  const keys = new Uint16Array(among?.length ?? lattice.indices.length / 3);
  const counts = new Int32Array(largeKey + 2);
  await task.inSteps(keys.length, CHUNK, (from, to) => findKeys(lattice, options, keys, counts, from, to));

  const starts = new Int32Array(counts.length);
  for (let key = 1; key < starts.length; key++) starts[key] = starts[key - 1] + counts[key - 1];
  const order = new Uint32Array(starts[largeKey + 1]);
  const next = starts.slice(0, -1);
  await task.inSteps(keys.length, CHUNK, (from, to) => placeByKey(keys, among, next, order, from, to));

  const small = order.subarray(0, starts[largeKey]);
  const large = order.subarray(small.length);
  const [firstSlabs, lastSlabs] = [new Uint16Array(large.length), new Uint16Array(large.length)];
  await task.inSteps(large.length, CHUNK, (from, to) => {
    const { points, indices } = lattice;
    for (let i = from; i < to; i++) {
      const [a, b, c] = [indices[large[i] * 3] * 3, indices[large[i] * 3 + 1] * 3, indices[large[i] * 3 + 2] * 3];
      firstSlabs[i] = slabOf((lowest(points, a, b, c, axis) - 1) >> STEP_BITS);
      lastSlabs[i] = slabOf((highest(points, a, b, c, axis) + HALF_VOXEL) >> STEP_BITS);
    }
  });

  function select(from: number, to: number): TriangleSet {
    const [first, last] = [slabOf(from), slabOf(to - 1)];
    const chosen = new Uint32Array(large.length);
    let count = 0;
    for (let i = 0; i < large.length; i++)
      if (firstSlabs[i] <= last && lastSlabs[i] >= first) chosen[count++] = large[i];
    const [firstKey, endKey] = [Math.max(0, 2 * first - 1), Math.min(largeKey, 2 * last + 2)];
    return { from: starts[firstKey], to: starts[endKey], large: chosen.subarray(0, count) };
  }

  return { small, select };
}

function findKeys(
  { points, indices }: Lattice,
  { axis, step, window, region, among }: SortOptions,
  keys: Uint16Array,
  counts: Int32Array,
  from: number,
  to: number,
): void {
  // Typed arrays tell the compiler that these are integers.
  const [largeKey, droppedKey, w, u, v] = Int32Array.of(counts.length - 2, counts.length - 1, axis, ...across(axis));
  const [u0, u1, v0, v1] = Int32Array.of(region[u], region[u + 3], region[v], region[v + 3]).map(
    (at) => at << STEP_BITS,
  );
  const shift = 31 - Math.clz32(step << STEP_BITS);
  const start = (window[w] << STEP_BITS) & (-1 << shift);
  const lastSlab = largeKey >> 1;

  for (let i = from; i < to; i++) {
    const t = Math.imul(among ? among[i] : i, 3);
    const a = Math.imul(indices[t], 3);
    const b = Math.imul(indices[t + 1], 3);
    const c = Math.imul(indices[t + 2], 3);
    const aw = points[a + w];
    const bw = points[b + w];
    const cw = points[c + w];
    // A surface reaches the voxel whose upper face it touches, and a crossing the next centre.
    let first = (least(aw, least(bw, cw)) - 1 - start) >> shift;
    let last = (most(aw, most(bw, cw)) + HALF_VOXEL - start) >> shift;
    if (first < 0 || last > lastSlab) {
      first = Math.max(0, Math.min(lastSlab, first));
      last = Math.max(0, Math.min(lastSlab, last));
    }
    // The other corners' offsets from the first, plus SMALL. Their bits together stay below 2 × SMALL if each does.
    const uLow = (points[a + u] - SMALL) | 0;
    const vLow = (points[a + v] - SMALL) | 0;
    const offsets = (points[b + u] - uLow) | (points[c + u] - uLow) | (points[b + v] - vLow) | (points[c + v] - vLow);

    let key: number;
    if ((offsets & -(2 * SMALL)) === 0 && last - first < 2) {
      const isBeside = ((u1 - uLow) | (v1 - vLow) | (uLow + 2 * SMALL - u0) | (vLow + 2 * SMALL - v0)) < 0;
      key = isBeside ? droppedKey : first + last;
    } else key = misses(points, a, b, c, u, u0, u1) || misses(points, a, b, c, v, v0, v1) ? droppedKey : largeKey;
    keys[i] = key;
    counts[key]++;
  }
}

/** Whether the corners at the offsets a, b and c all lie below `from`, or all above `to`. */
function misses(points: Int32Array, a: number, b: number, c: number, axis: number, from: number, to: number): boolean {
  return lowest(points, a, b, c, axis) > to || highest(points, a, b, c, axis) < from;
}

/** `next` has the place for the next triangle of each key but the last, that of the dropped. */
function placeByKey(
  keys: Uint16Array,
  among: Uint32Array | undefined,
  next: Int32Array,
  order: Uint32Array,
  from: number,
  to: number,
): void {
  // Neighbours mostly share a key, so its place is held in a variable until the key changes.
  for (let i = from; i < to;) {
    const key = keys[i];
    if (key === next.length) {
      i++;
      continue;
    }
    let at = next[key];
    do order[at++] = among ? among[i] : i;
    while (++i < to && keys[i] === key);
    next[key] = at;
  }
}
