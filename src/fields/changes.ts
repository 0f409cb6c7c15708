// Fills a batch of parts, and keeps only the places where a column enters or leaves one of them.
import type { Task } from '../core/task.js';
import type { Kernel } from '../core/threads/kernel.js';
import type { Vec3 } from '../core/types.js';
import { cpuEngine } from '../cpu/engine.js';
import type { Engine } from '../grid/engine.js';
import type { Grid } from '../grid/grid.js';
import { sideOf } from '../grid/window.js';
import { spansOfPass } from '../solid/span-layers.js';
import type { Spans } from '../solid/spans.js';
import { startJob, type Job } from '../voxelize/job.js';
import type { RuleOptions } from '../voxelize/plan.js';
import type { Batch } from './batches.js';
import { flipsBySlice } from './slabs.js';

/** Those of one slice. Slices and columns are those of the padded grid. */
export interface SliceChanges {
  z: number;
  columns: Int32Array;
  labels: Uint16Array;
}

export type ChangesKernel = Kernel<
  { grid: Grid; rules: RuleOptions },
  Batch,
  Pick<Job, 'count' | 'thin' | 'warnings' | 'stats'> & { slices: SliceChanges[] }
>;

export function changesOn(engine: Engine): ChangesKernel {
  return async ({ grid, rules }, task) =>
    async (batch) => {
      const { voxelSize } = grid;
      const bounds = batch.window.map((voxel, i) => voxel * voxelSize[i % 3]) as typeof batch.window;
      const { signal, threads } = task;
      const job = await startJob(batch.mesh, { ...rules, bounds, voxelSize, signal, threads }, engine);
      const slices = await findChanges(await spansOfJob(job, task), job.header.dims, batch, grid, task);
      return { slices, count: job.count, thin: job.thin, warnings: job.warnings, stats: job.stats };
    };
}

export const changesKernel = changesOn(cpuEngine);

function spansOfJob(job: Job, task: Task): Promise<Spans> {
  const { dims } = job.header;
  const layers = job.slabs()[Symbol.asyncIterator]();
  async function draw(_: unknown, data: Int32Array): Promise<number> {
    const { value: layer } = await layers.next();
    data.set(layer.data);
    return layer.count;
  }
  return spansOfPass({ draw, dispose: () => void layers.return?.() }, [0, 0, 0, ...dims], dims, task);
}

async function findChanges(spans: Spans, own: Vec3, batch: Batch, { dims, padding }: Grid, task: Task) {
  const nx = dims[0] + 2 * padding;
  const slices: SliceChanges[] = [];
  const [x0, y0, z0] = batch.window;
  const width = sideOf(batch.window, 0);
  // The parts' windows do not meet, so each column belongs to the last part that began over it.
  const owners = new Uint16Array(width * sideOf(batch.window, 1));
  const waiting = [...batch.members].sort((a, b) => b.window[2] - a.window[2]);
  const claim = (label: number, [left, front, , right, back]: Batch['window']) => {
    for (let y = front - y0; y < back - y0; y++) owners.fill(label, y * width + left - x0, y * width + right - x0);
  };
  const flips = await flipsBySlice(spans, own, task);
  for (let z = 0; z <= own[2]; z++) {
    const columns = flips.columns.subarray(flips.starts[z], flips.starts[z + 1]);
    for (let next = waiting.at(-1); next && next.window[2] <= z0 + z; next = waiting.at(-1)) {
      claim(next.label, next.window);
      waiting.pop();
    }
    if (columns.length === 0) continue;
    const corner = (y0 + padding) * nx + x0 + padding;
    slices.push({ z: z0 + z + padding, ...placeOnGrid(columns, owners, width, corner, nx) });
  }
  return slices;
}

/** `flips` are columns of a window, whose first is the column `corner` of the grid. */
function placeOnGrid(flips: Uint32Array, owners: Uint16Array, width: number, corner: number, nx: number) {
  const [columns, labels] = [new Int32Array(flips.length), new Uint16Array(flips.length)];
  for (let i = 0; i < flips.length; i++) {
    columns[i] = corner + flips[i] + ((flips[i] / width) | 0) * (nx - width);
    labels[i] = owners[flips[i]];
  }
  return { columns, labels };
}
