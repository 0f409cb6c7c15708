import { planGrid, withPadding } from '../grid/grid.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { transformMesh } from '../mesh/transform.js';
import type { VoxelizeOptions } from '../options.js';
import { Task } from '../task.js';
import type { Warning } from '../types.js';
import { layerCount, layerWords } from '../volume/bits.js';
import type { Layer, VolumeHeader, VolumeStream } from '../volume/stream.js';
import type { VolumeStats } from '../volume/volume.js';
import type { Engine } from './engine.js';
import { drawLayers, hollowLayers, paintLayers, type Allocate } from './layers.js';
import { planWork } from './plan.js';
import { warning } from './warnings.js';

/** One run of a mesh on a grid. `count`, `warnings` and `stats` grow with its layers, and are final with the last. */
export interface Job extends VolumeStream {
  count: number;
  warnings: Warning[];
  stats: VolumeStats;
  /** Runs the job; call it once. Without `allocate`, layers take turns in the same memory. */
  layers(allocate?: Allocate): AsyncIterable<Layer>;
}

/** The share of the progress that comes before the first layer. */
const PRELUDE = 0.1;

/** Finds the grid for a checked mesh and checked options, and allocates nothing for it yet. */
export async function startJob(given: IndexedMesh, options: VoxelizeOptions, engine: Engine): Promise<Job> {
  const started = performance.now();
  const task = new Task('voxelize', options);
  task.report(0);
  const mesh = options.transform ? await transformMesh(given, options.transform, task) : given;
  const used = await meshBounds(mesh, task);
  const grid = planGrid(options, used, mesh.bounds);
  const header: VolumeHeader = { ...withPadding(grid), up: options.up ?? mesh.up ?? 'y', unit: mesh.unit };
  const { dims } = header;
  const stats: VolumeStats = { engine: engine.name, triangles: mesh.indices.length / 3, milliseconds: 0 };
  if (engine.renderer) stats.renderer = engine.renderer;
  const job: Job = { header, count: 0, warnings: [...(mesh.warnings ?? [])], stats, layers };
  stats.milliseconds = performance.now() - started;
  return job;

  async function* layers(allocate?: Allocate): AsyncGenerator<Layer> {
    let resumed = performance.now();
    const plan = await planWork(mesh, used, grid, options, task);
    const painting = options.color ? await import('../color/painter.js') : undefined;
    const painter = await painting?.createPainter(mesh, header, task);
    job.warnings.push(...plan.warnings);
    if (options.color && !painter) job.warnings.push(warning('no-color'));
    if (plan.fill) stats.fill = plan.fill;
    await task.pause(PRELUDE);

    const solid = plan.fill !== undefined && !plan.hollow;
    const holdsOneBack = plan.hollow || (solid && painter !== undefined);
    allocate ??= takingTurns(layerWords(dims), holdsOneBack ? 2 : 1);
    let stream: AsyncIterable<Layer> = drawLayers(plan, dims, engine, allocate, painter !== undefined, task);
    if (plan.hollow) stream = hollowLayers(stream, dims, task);
    if (painter) stream = paintLayers(stream, dims, painter, solid, task);

    for await (const layer of stream) {
      const done = (layer.index + 1) / layerCount(dims);
      job.count += layer.count;
      if (done === 1 && job.count === 0) job.warnings.push(warning('empty'));
      await task.pause(1 - (1 - PRELUDE) * (1 - done));
      stats.milliseconds += performance.now() - resumed;
      yield layer;
      task.signal?.throwIfAborted();
      resumed = performance.now();
    }
  }
}

function takingTurns(words: number, count: number): Allocate {
  const buffers: Uint32Array[] = [];
  return (index) => (buffers[index % count] = buffers[index % count]?.fill(0) ?? new Uint32Array(words));
}
