// A volume as runs of equal voxels along z, and the regions that those form where they touch face to face.
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { COLUMN_WORDS, lowBits, popCount, WORD_SLICES, wordIndex } from '../volume/bits.js';
import type { Volume } from '../volume/volume.js';

/** With its region and that region's size, a run takes up to 16 bytes, so this many fill 1 GiB. */
const MAX_RUNS = 2 ** 26;
/** How many voxels' worth of columns are taken on between two pauses. */
const VOXELS_PER_STEP = 1 << 20;

export type Bits = Pick<Volume, 'dims' | 'data'>;

export interface Runs {
  dims: Vec3;
  /** Column x + nx × y has the runs from `firstRun[column]` up to `firstRun[column + 1]`, bottom to top. */
  firstRun: Uint32Array;
  /** Run r covers the slices from `limits[2r]` up to, but without, `limits[2r + 1]`. */
  limits: Uint16Array;
}

export interface Regions extends Runs {
  count: number;
  /** For each run, its region, from 0. */
  regionOf: Int32Array;
}

/**
 * The face-to-face connected regions of the set voxels, or of the empty ones. The set voxels of a `surface` are connected at
 * their edges and corners too, since that is how a slanted sheet holds together.
 */
export async function findRegions(volume: Bits, of: 'set' | 'empty' | 'surface', task: Task): Promise<Regions> {
  const runs = await findRuns(volume, of === 'empty' ? -1 : 0, task);
  const reach = of === 'surface' ? 1 : 0;
  const [nx] = runs.dims;
  // A union-find forest in which a run's parent never comes after it.
  const parents = new Int32Array(runs.limits.length / 2);
  await forEachColumn(runs.dims, task, (column) => {
    for (let run = runs.firstRun[column]; run < runs.firstRun[column + 1]; run++) parents[run] = run;
    if (column % nx > 0) joinColumns(runs, parents, column - 1, column, reach);
    if (column >= nx) joinColumns(runs, parents, column - nx, column, reach);
    if (!reach || column < nx) return;
    if (column % nx > 0) joinColumns(runs, parents, column - nx - 1, column, reach);
    if (column % nx < nx - 1) joinColumns(runs, parents, column - nx + 1, column, reach);
  });
  // In place: by the time a run is reached, its parent's entry has become that of their region.
  let count = 0;
  await task.inSteps(parents.length, VOXELS_PER_STEP, (from, to) => {
    for (let run = from; run < to; run++) parents[run] = parents[run] === run ? count++ : parents[parents[run]];
  });
  return { ...runs, count, regionOf: parents };
}

/** The region that holds a voxel, or −1 if none does or the voxel lies beyond the grid. */
export function regionAt({ dims, firstRun, limits, regionOf }: Regions, x: number, y: number, z: number): number {
  if (x < 0 || y < 0 || x >= dims[0] || y >= dims[1]) return -1;
  const column = x + dims[0] * y;
  for (let run = firstRun[column]; run < firstRun[column + 1] && limits[2 * run] <= z; run++) {
    if (z < limits[2 * run + 1]) return regionOf[run];
  }
  return -1;
}

/** Calls `visit` for each run with its region, its column, its first slice and the slice above its last. */
export function forEachRun(
  { dims, firstRun, limits, regionOf }: Regions,
  task: Task,
  visit: (region: number, column: number, start: number, end: number) => void,
): Promise<void> {
  return forEachColumn(dims, task, (column) => {
    for (let run = firstRun[column]; run < firstRun[column + 1]; run++) {
      visit(regionOf[run], column, limits[2 * run], limits[2 * run + 1]);
    }
  });
}

/** Sets the voxels of the chosen regions in a volume's `data`. */
export function setRegions(regions: Regions, isChosen: (region: number) => boolean, data: Uint32Array, task: Task) {
  const [nx, ny] = regions.dims;
  return forEachRun(regions, task, (region, column, start, end) => {
    if (!isChosen(region)) return;
    for (let bottom = start - (start % WORD_SLICES); bottom < end; bottom += WORD_SLICES) {
      data[wordIndex(nx, ny, column, 0, bottom)] |= lowBits(end - bottom) & ~lowBits(start - bottom);
    }
  });
}

function forEachColumn([nx, ny, nz]: Vec3, task: Task, visit: (column: number) => void): Promise<void> {
  return task.inSteps(nx * ny, Math.ceil(VOXELS_PER_STEP / nz), (from, to) => {
    for (let column = from; column < to; column++) visit(column);
  });
}

/** `flip` is XORed into each word: 0 gives the runs of set voxels, and −1 those of empty ones. */
export async function findRuns({ dims, data }: Bits, flip: number, task: Task): Promise<Runs> {
  const [nx, ny, nz] = dims;
  const firstRun = new Uint32Array(nx * ny + 1);
  // For each word of a column: its place from the first, and the bits of it that are in the grid.
  const places = Int32Array.from({ length: Math.ceil(nz / WORD_SLICES) }, (_, i) =>
    wordIndex(nx, ny, 0, 0, i * WORD_SLICES),
  );
  const masks = places.map((_, i) => lowBits(nz - i * WORD_SLICES));
  let count = 0;
  await forEachColumn(dims, task, (column) => {
    for (let i = 0, below = 0; i < places.length; i++) {
      const word = (data[column * COLUMN_WORDS + places[i]] ^ flip) & masks[i];
      const starts = word & ~((word << 1) | below);
      if (starts) count += popCount(starts);
      below = word >>> 31;
    }
    firstRun[column + 1] = count;
    if (count <= MAX_RUNS) return;
    const problem = `the volume has over ${MAX_RUNS} separate runs of voxels, too many to find its pieces`;
    throw new VoxelError('too-large', `${problem}; use larger voxels, or remove the noise with offset`);
  });

  const limits = new Uint16Array(2 * count);
  await forEachColumn(dims, task, (column) => {
    let at = 2 * firstRun[column];
    const end = 2 * firstRun[column + 1];
    for (let i = 0, below = 0; at < end && i < places.length; i++) {
      const word = (data[column * COLUMN_WORDS + places[i]] ^ flip) & masks[i];
      for (let changes = word ^ ((word << 1) | below); changes; changes &= changes - 1) {
        limits[at++] = i * WORD_SLICES + 31 - Math.clz32(changes & -changes);
      }
      below = word >>> 31;
    }
    if (at < end) limits[at] = nz;
  });
  return { dims, firstRun, limits };
}

/** Joins the runs of two neighbouring columns that share a slice, or would if one were longer by `reach`. */
function joinColumns(
  { firstRun, limits }: Runs,
  parents: Int32Array,
  first: number,
  second: number,
  reach: number,
): void {
  let a = firstRun[first];
  let b = firstRun[second];
  while (a < firstRun[first + 1] && b < firstRun[second + 1]) {
    const endOfA = limits[2 * a + 1];
    const endOfB = limits[2 * b + 1];
    if (limits[2 * a] < endOfB + reach && limits[2 * b] < endOfA + reach) {
      const rootOfA = findRoot(parents, a);
      const rootOfB = findRoot(parents, b);
      parents[Math.max(rootOfA, rootOfB)] = Math.min(rootOfA, rootOfB);
    }
    if (endOfA < endOfB) a++;
    else b++;
  }
}

/** It halves the path on the way, which keeps later searches short. */
function findRoot(parents: Int32Array, run: number): number {
  while (parents[run] !== run) run = parents[run] = parents[parents[run]];
  return run;
}
