// The measures of voxels. Volumes are counted. Areas are those of the smooth mesh, since steps would add up to 73% to them.
import type { Task } from '../core/task.js';
import type { Box, Vec3 } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { toMesh } from '../meshing/to-mesh.js';
import { wordCount, wordIndex } from '../volume/bits.js';
import type { FieldStream } from '../volume/field-stream.js';
import type { Field } from '../volume/field.js';
import { labelsOf } from '../volume/labels.js';
import { pointAt, voxelVolume } from '../volume/orientation.js';
import { countedVolume, type Volume } from '../volume/volume.js';
import { headerOf, type GridHeader } from '../volume/voxel-grid.js';
import { findRuns } from '../ops/runs.js';
import { nothing, type Measures, type PartMeasures } from './measures.js';
import { measureTriangles } from './of-triangles.js';

const VOXELS_PER_STEP = 1 << 19;

/** Adds up straight runs of voxels. */
class Tally {
  count = 0;
  readonly #grid: GridHeader;
  readonly #sum = new Float64Array(3);
  readonly #bounds = Float64Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  /** The lowest and the highest indices. */
  readonly span = Float64Array.from(this.#bounds);

  constructor(grid: GridHeader) {
    this.#grid = grid;
  }

  /** So many voxels from the one at `first` on, along an axis. */
  addRun(first: Vec3, axis: number, length: number): void {
    const { affine } = this.#grid;
    const [bounds, span] = [this.#bounds, this.span];
    this.count += length;
    for (let a = 0; a < 3; a++) {
      const beyond = a === axis ? length - 1 : 0;
      this.#sum[a] += length * (first[a] + beyond / 2);
      span[a] = Math.min(span[a], first[a]);
      span[a + 3] = Math.max(span[a + 3], first[a] + beyond);
      const start = affine[a] * first[0] + affine[4 + a] * first[1] + affine[8 + a] * first[2] + affine[12 + a];
      const end = start + (length - 1) * affine[4 * axis + a];
      const half = (Math.abs(affine[a]) + Math.abs(affine[4 + a]) + Math.abs(affine[8 + a])) / 2;
      bounds[a] = Math.min(bounds[a], start - half, end - half);
      bounds[a + 3] = Math.max(bounds[a + 3], start + half, end + half);
    }
  }

  measures(area: number): Measures {
    if (this.count === 0) return nothing();
    const centroid = pointAt(
      this.#grid,
      perAxis((a) => this.#sum[a] / this.count),
    );
    return { volume: this.count * voxelVolume(this.#grid), area, centroid, bounds: [...this.#bounds] as Box };
  }
}

export async function measureSurface(voxels: Volume | Field, task: Task): Promise<Measures> {
  return measureTriangles(await toMesh(voxels, { style: 'smooth', tolerance: 0 }, task), task);
}

export async function measureVolume(volume: Volume, task: Task): Promise<Measures> {
  const [nx, ny, nz] = volume.dims;
  const { firstRun, limits } = await findRuns(volume, 0, task);
  const tally = new Tally(volume);
  await task.inSteps(nx * ny, Math.ceil(VOXELS_PER_STEP / nz), (from, to) => {
    for (let column = from; column < to; column++) {
      for (let at = 2 * firstRun[column]; at < 2 * firstRun[column + 1]; at += 2) {
        tally.addRun([column % nx, Math.floor(column / nx), limits[at]], 2, limits[at + 1] - limits[at]);
      }
    }
  });
  return tally.measures((await measureSurface(volume, task)).area);
}

/** The volume and the centroid of fractions, in which each voxel counts with its share. */
export async function measureShares(
  fractions: FieldStream,
  task: Task,
): Promise<Pick<Measures, 'volume' | 'centroid'>> {
  const { header } = fractions;
  const [nx, ny] = header.dims;
  const sum: Vec3 = [0, 0, 0];
  let total = 0;
  for await (const { z, depth, data } of fractions.slabs()) {
    await task.inSteps(depth * ny, Math.ceil(VOXELS_PER_STEP / nx), (from, to) => {
      for (let row = from; row < to; row++) {
        let [ofRow, moment] = [0, 0];
        for (let x = 0, i = row * nx; x < nx; x++, i++) {
          ofRow += data[i] || 0;
          moment += x * data[i] || 0;
        }
        total += ofRow;
        sum[0] += moment;
        sum[1] += ofRow * (row % ny);
        sum[2] += ofRow * (z + Math.floor(row / ny));
      }
    });
  }
  if (total === 0) return { volume: 0, centroid: [0, 0, 0] };
  return {
    volume: total * voxelVolume(header),
    centroid: pointAt(
      header,
      perAxis((a) => sum[a] / total),
    ),
  };
}

/** Each label that a voxel has, in rising order; or none if they are over `most`. */
export async function measureLabels(field: Field, most: number, task: Task): Promise<PartMeasures[] | undefined> {
  const { data, dims } = field;
  const [nx, ny, nz] = dims;
  const tallies = new Map<number, Tally>();
  await task.inSteps(ny * nz, Math.ceil(VOXELS_PER_STEP / nx / 4), (from, to) => {
    for (let row = from; row < to && tallies.size <= most; row++) {
      for (let x = 0, end = 1; x < nx; x = end++) {
        const label = data[row * nx + x];
        while (end < nx && data[row * nx + end] === label) end++;
        if (!label) continue;
        const tally = tallies.get(label) ?? new Tally(field);
        tallies.set(label, tally);
        tally.addRun([x, row % ny, Math.floor(row / ny)], 0, end - x);
      }
    }
  });
  if (tallies.size > most) return undefined;

  const names = new Map(labelsOf(field).map(({ value, name }) => [value, name]));
  const parts: PartMeasures[] = [];
  for (const [label, tally] of [...tallies].sort(([a], [b]) => a - b)) {
    const { area } = await measureSurface(await maskOf(field, label, tally, task), task);
    parts.push({ name: names.get(label) || `label ${label}`, label, ...tally.measures(area) });
  }
  return parts;
}

/** One label's voxels, on a grid that just holds them. It has the field's shape of voxel, but not its place. */
async function maskOf(field: Field, label: number, { span, count }: Tally, task: Task): Promise<Volume> {
  const dims = perAxis((a) => span[a + 3] - span[a] + 1);
  const [nx, ny, nz] = dims;
  const data = new Uint32Array(wordCount(dims));
  await task.inSteps(ny * nz, Math.ceil(VOXELS_PER_STEP / nx), (from, to) => {
    for (let row = from; row < to; row++) {
      const [y, z] = [row % ny, Math.floor(row / ny)];
      const first = span[0] + field.dims[0] * (span[1] + y + field.dims[1] * (span[2] + z));
      for (let x = 0; x < nx; x++) if (field.data[first + x] === label) data[wordIndex(nx, ny, x, y, z)] |= 1 << z;
    }
  });
  return countedVolume({ ...headerOf({ dims, affine: field.affine }), data }, count);
}
