// Finds the cap's winding number, rounded, at each centre of a window, by halving blocks until all of a block rounds
// alike. Where that number changes along a column, it records a crossing that takes the change back.
import type { Task } from '../../core/task.js';
import type { Kernel } from '../../core/threads/kernel.js';
import type { Vec3 } from '../../core/types.js';
import { centreOf, HALF_VOXEL, VOXEL_STEPS } from '../../grid/lattice-units.js';
import type { Lattice } from '../../grid/lattice.js';
import { sideOf, type VoxelWindow } from '../../grid/window.js';
import { BlockEstimate } from './block-estimate.js';
import type { Sources } from './sources.js';

/** A block is settled although it may pass a half by this much. A lone flat hole then needs no work at all. */
const SLACK = 0.005;
/** A source that can add less than this is only bounded at first, since most values lie far from a half. */
const FAINT_IN_BLOCK = 0.003;
const FAINT_AT_CENTRE = 0.01;
/** Blocks up to this side are finished without a pause. */
const SMALL = 8;
/** A run of crossings along x is x0, x1, y, z, and the change in the rounded number. */
const RUN = 5;

export interface CapOnGrid {
  sources: Sources;
  /** That of the sources. */
  scale: Vec3;
}

/** The runs of each window. They leave the columns at 0 above it, so windows can be found in any order. */
export const correctionsKernel: Kernel<CapOnGrid, VoxelWindow, Int32Array> = async (cap, task) => (window) =>
  new Corrections(cap, window).find(task);

export const triangleCount = (runs: Int32Array): number => runs.length / RUN;

/** `lattice`, and a flat triangle for each run, which only the rays of that run meet. */
export function withCorrections(lattice: Lattice, found: Int32Array[]): Lattice {
  const triangles = found.reduce((sum, runs) => sum + triangleCount(runs), 0);
  if (triangles === 0) return lattice;
  const points = new Int32Array(lattice.points.length + 9 * triangles);
  const indices = new Uint32Array(lattice.indices.length + 3 * triangles);
  points.set(lattice.points);
  indices.set(lattice.indices);
  let vertex = lattice.points.length / 3;
  let corner = lattice.indices.length;
  for (const runs of found) {
    for (let run = 0; run < runs.length; run += RUN) {
      for (let side = -1; side <= 1; side++) {
        points[vertex * 3] = runs[side === 0 ? run + 1 : run] * VOXEL_STEPS;
        points[vertex * 3 + 1] = centreOf(runs[run + 2]) + (side * runs[run + 4] * HALF_VOXEL) / 2;
        points[vertex * 3 + 2] = runs[run + 3] * VOXEL_STEPS;
        indices[corner++] = vertex++;
      }
    }
  }
  return { points, indices };
}

class Corrections {
  readonly #window: VoxelWindow;
  readonly #scale: Vec3;
  readonly #whole: BlockEstimate;
  /** An estimate for each side of a block, by its power of two. */
  readonly #estimates: BlockEstimate[];
  /** For a single centre that its first estimate leaves in doubt. */
  readonly #exact: BlockEstimate;
  /** The rounded number that each column has reached. */
  readonly #levels: Int32Array;
  /** For each row, where its latest rising run and its latest falling run end in `#runs`. */
  readonly #latest: Int32Array;
  readonly #runs: number[] = [];
  /** How many columns are at a level other than 0. */
  #raised = 0;

  constructor({ sources, scale }: CapOnGrid, window: VoxelWindow) {
    this.#window = window;
    this.#scale = scale;
    this.#whole = BlockEstimate.whole(sources);
    this.#estimates = Array.from({ length: 15 }, () => new BlockEstimate(sources));
    this.#exact = new BlockEstimate(sources);
    this.#levels = new Int32Array(sideOf(window, 0) * sideOf(window, 1));
    this.#latest = new Int32Array(2 * window[4]);
  }

  async find(task: Task): Promise<Int32Array> {
    const window = this.#window;
    const power = 32 - Math.clz32(Math.max(sideOf(window, 0), sideOf(window, 1), sideOf(window, 2)) - 1);
    await this.#visitLarge(window[0], window[1], window[2], power, this.#whole, task);
    for (let y = window[1]; y < window[4] && this.#raised > 0; y++)
      this.#setLevel(window[0], window[3], y, window[5], 0);
    return Int32Array.from(this.#runs);
  }

  async #visitLarge(x: number, y: number, z: number, power: number, outer: BlockEstimate, task: Task): Promise<void> {
    if (1 << power <= SMALL) return this.#visit(x, y, z, power, outer);
    if (this.#settle(x, y, z, power, outer)) return;
    const [half, own] = [1 << (power - 1), this.#estimates[power]];
    for (let i = 0; i < 8; i++) {
      await this.#visitLarge(x + (i & 1) * half, y + ((i >> 1) & 1) * half, z + (i >> 2) * half, power - 1, own, task);
      await task.pause();
    }
  }

  /** The lower half of a block comes first, so that each column is met from bottom to top. */
  #visit(x: number, y: number, z: number, power: number, outer: BlockEstimate): void {
    if (this.#settle(x, y, z, power, outer)) return;
    const half = 1 << (power - 1);
    const own = this.#estimates[power];
    for (let i = 0; i < 8; i++)
      this.#visit(x + (i & 1) * half, y + ((i >> 1) & 1) * half, z + (i >> 2) * half, power - 1, own);
  }

  /** Estimates the cube of side 2^power, as far as it lies in the window, and tells whether it is done with. */
  #settle(x: number, y: number, z: number, power: number, outer: BlockEstimate): boolean {
    const xEnd = Math.min(x + (1 << power), this.#window[3]);
    const yEnd = Math.min(y + (1 << power), this.#window[4]);
    const zEnd = Math.min(z + (1 << power), this.#window[5]);
    if (x >= xEnd || y >= yEnd || z >= zEnd) return true;
    const estimate = this.#estimates[power];
    this.#setRange(estimate.box, 0, x, xEnd);
    this.#setRange(estimate.box, 1, y, yEnd);
    this.#setRange(estimate.box, 2, z, zEnd);
    estimate.refine(outer, power > 0 ? FAINT_IN_BLOCK : FAINT_AT_CENTRE);
    let { value } = estimate;
    if (Math.abs(value - levelOf(value)) + estimate.spread > 0.5 + SLACK) {
      if (power > 0) return false;
      this.#exact.box.set(estimate.box);
      this.#exact.refine(estimate, 0);
      value = this.#exact.value;
    }
    const level = levelOf(value);
    if (level === 0 && this.#raised === 0) return true;
    for (let row = y; row < yEnd; row++) this.#setLevel(x, xEnd, row, z, level);
    return true;
  }

  #setRange(box: Float64Array, axis: number, from: number, to: number): void {
    box[axis] = (from + to) * HALF_VOXEL * this.#scale[axis];
    box[axis + 3] = (to - from - 1) * HALF_VOXEL * this.#scale[axis];
  }

  #setLevel(from: number, to: number, y: number, z: number, level: number): void {
    const window = this.#window;
    const levels = this.#levels;
    const row = (y - window[1]) * (window[3] - window[0]) - window[0];
    for (let x = from; x < to; x++) {
      if (levels[row + x] === level) continue;
      this.#raised += levels[row + x] === 0 ? 1 : level === 0 ? -1 : 0;
      for (; levels[row + x] < level; levels[row + x]++) this.#addCrossing(x, y, z, 1);
      for (; levels[row + x] > level; levels[row + x]--) this.#addCrossing(x, y, z, -1);
    }
  }

  #addCrossing(x: number, y: number, z: number, change: number): void {
    const runs = this.#runs;
    const slot = 2 * y + (change > 0 ? 0 : 1);
    const run = this.#latest[slot] - RUN;
    if (run >= 0 && runs[run + 1] === x && runs[run + 3] === z) runs[run + 1]++;
    else this.#latest[slot] = runs.push(x, x + 1, y, z, change);
  }
}

const levelOf = (value: number) => (Math.abs(value) < 0.5 + SLACK ? 0 : Math.round(value) | 0);
