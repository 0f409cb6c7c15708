// A whole field in one array. The system provides an array's memory page by page as it is first written, which takes longer
// than all else for a narrow band. So a helper thread writes the background while this one finds the solid.
import { Task } from '../core/task.js';
import type { Kernel } from '../core/threads/kernel.js';
import { offThread } from '../core/threads/off-thread.js';
import { threadLimit } from '../core/threads/pool.js';
import type { Engine } from '../grid/engine.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { arrayFor, checkFieldHeldWhole, Field, type FieldData } from '../volume/field.js';
import { startFieldJob } from './job.js';
import { clampOf, type FieldJobOptions } from './work.js';

/** Fewer voxels than this are written sooner than a thread starts. */
const FEWEST_SHARED = 1 << 23;

export const backgroundKernel: Kernel<undefined, { length: number; value: number }, Float32Array> =
  async (_, task) =>
  async ({ length, value }) => {
    const data = new Float32Array(length);
    await task.inSteps(length, 1 << 22, (from, to) => data.fill(value, from, to));
    return data;
  };

/** The field of a checked mesh, for checked options. */
export async function voxelizeMeshField(mesh: IndexedMesh, options: FieldJobOptions, engine: Engine): Promise<Field> {
  const job = await startFieldJob(mesh, options, engine);
  const { kind, dims, band } = job.header;
  checkFieldHeldWhole(kind, dims);
  const area = dims[0] * dims[1];
  const length = area * dims[2];
  const task = new Task('voxelize', { signal: options.signal, threads: options.threads });
  const value = band && length >= FEWEST_SHARED && threadLimit(task) > 1 ? Math.fround(clampOf(band)) : 0;
  const whole: Promise<FieldData> = value
    ? offThread('background', backgroundKernel, { length, value }, task)
    : Promise.resolve(new (arrayFor(kind))(length));
  let isPending = value !== 0;
  const settle = () => (isPending = false);
  whole.then(settle, settle);
  const allocate = async (z: number, depth: number) => (await whole).subarray(z * area, (z + depth) * area);
  for await (const slab of job.slabs({ allocate, background: value, isPending: () => isPending })) void slab;
  return new Field({ ...job.header, data: await whole, warnings: job.warnings, stats: job.stats });
}
