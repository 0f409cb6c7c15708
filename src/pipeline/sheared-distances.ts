// Distances on a grid whose axes are not at right angles, as a CT's with a tilted gantry. In such a grid's own frame,
// lengths are wrong. So they are measured on a square grid with the same slices, and read off between its centres.
import { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { startFieldJob, type FieldJobOptions } from '../fields/job.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { FieldData } from '../volume/field.js';
import { stepsOf } from '../volume/orientation.js';
import { headerOf, type GridHeader } from '../volume/voxel-grid.js';
import { voxelizeMesh } from '../voxelize/volumes.js';
import type { Job } from './job.js';
import type { NumberStream } from './sample.js';

/** The band is this many voxels wider while measuring, so that no clamped number takes part in one within it. */
const SPARE_BAND = 2;
/** The smallest float32 of full precision, which keeps a centre that lies on the surface inside. */
const LEAST_DEPTH = 2 ** -126;

export async function shearedDistances(
  mesh: IndexedMesh,
  like: GridHeader,
  field: FieldJobOptions['field'],
  { options, engine }: Omit<Job, 'input'>,
): Promise<NumberStream> {
  const { square, placeOf } = squareGridAround(like);
  const band = options.band && options.band * Math.max(...like.voxelSize);
  const wideBand = band && band / Math.max(...square.voxelSize) + SPARE_BAND;
  const measured = await startFieldJob(mesh, { ...options, field, like: square, band: wideBand }, engine);
  // A distance's sign is the solid's at that very centre.
  const solidOptions = { ...options, solid: true, keepThin: false, color: false, onProgress: undefined };
  const solid = await voxelizeMesh(mesh, solidOptions, engine);
  const [[nx, ny], [width, height]] = [like.dims, square.dims];
  const task = new Task('voxelize', { signal: options.signal });
  const stream: NumberStream = {
    header: { ...headerOf(solid), kind: field, ...(band && { band }) },
    warnings: solid.warnings,
    async *slabs() {
      for await (const { z, depth, data: given } of measured.slabs()) {
        const data = new Float32Array(nx * ny * depth);
        await task.inSteps(ny * depth, 256, (from, to) => {
          for (let row = from; row < to; row++) {
            const [y, slice] = [row % ny, Math.floor(row / ny)];
            const [u, v] = placeOf(y, z + slice);
            const first = (slice * height + Math.floor(v)) * width + Math.floor(u);
            for (let x = 0; x < nx; x++) {
              const length = Math.min(Math.abs(between(given, first + x, width, u % 1, v % 1)), band ?? Infinity);
              const isInside = field === 'distance' && solid.get(x, y, z + slice);
              data[row * nx + x] = isInside ? -Math.max(length, LEAST_DEPTH) : length;
            }
          }
        });
        stream.stats = measured.stats;
        yield { z, depth, data };
      }
    },
  };
  return stream;
}

/** Bilinear, from the number at `at` towards the next column and the next row. */
function between(data: FieldData, at: number, width: number, across: number, up: number): number {
  const lower = data[at] + across * (data[at + 1] - data[at]);
  const upper = data[at + width] + across * (data[at + width + 1] - data[at + width]);
  return lower + up * (upper - lower);
}

/** Makes the axes square by Gram and Schmidt. `placeOf` tells where a row of the given grid starts in its slice. */
function squareGridAround(grid: GridHeader) {
  const [nx, ny, nz] = grid.dims;
  const [a, leaningB, leaningC] = stepsOf(grid);
  const dot = (u: Vec3, v: Vec3) => u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
  const xByY = dot(leaningB, a) / dot(a, a);
  const b = perAxis((i) => leaningB[i] - xByY * a[i]);
  const [xByZ, yByZ] = [a, b].map((axis) => dot(leaningC, axis) / dot(axis, axis));
  const c = perAxis((i) => leaningC[i] - xByZ * a[i] - yByZ * b[i]);
  const shifts = [[xByY * (ny - 1), xByZ * (nz - 1)], [yByZ * (nz - 1)]];
  const sum = (list: number[]) => list.reduce((total, value) => total + value, 0);
  const [left, below] = shifts.map((list) => Math.ceil(sum(list.map((shift) => Math.max(0, -shift)))));
  const [right, above] = shifts.map((list) => Math.floor(sum(list.map((shift) => Math.max(0, shift)))) + 2);
  const first = perAxis((i) => grid.affine[12 + i] - left * a[i] - below * b[i]);
  const dims: Vec3 = [left + nx + right, below + ny + above, nz];
  const affine = [...a, 0, ...b, 0, ...c, 0, ...first, 1];
  return {
    square: headerOf({ dims, affine, space: grid.space, up: grid.up, unit: grid.unit }),
    placeOf: (y: number, z: number) => [Math.max(0, left + xByY * y + xByZ * z), Math.max(0, below + y + yByZ * z)],
  };
}
