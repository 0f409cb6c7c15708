import { Task, type TaskOptions } from '../core/task.js';
import type { Engine } from '../grid/engine.js';
import { withPadding } from '../grid/grid.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { layerCount, layerWords } from '../volume/bits.js';
import type { Findings, Layer, VolumeStream } from '../volume/stream.js';
import type { VolumeStats } from '../volume/voxel-grid.js';
import { drawLayers, hollowLayers, paintLayers, type Allocate } from './layers.js';
import { placeMesh, type PlaceOptions } from './place.js';
import { planWork, rulesOf, type RuleOptions } from './plan.js';
import { clipped, warning } from './warnings.js';

export interface JobOptions extends PlaceOptions, RuleOptions, TaskOptions {
  /** Give each outer voxel the mesh's colour. */
  color?: boolean;
}

/** A mesh on its grid, as a stream. Each play voxelizes it anew, and starts `count` and the findings over. */
export interface Job extends VolumeStream, Findings {
  /** The voxels set so far. */
  count: number;
  /** How many voxels keep thin parts, or would. */
  thin: number;
  stats: VolumeStats;
  /** Without `allocate`, layers take turns in the same memory. */
  slabs(allocate?: Allocate): AsyncIterable<Layer>;
}

/** The share of the progress that comes before the first layer. */
const PRELUDE = 0.1;

/** Finds the grid for a checked mesh and checked options, and allocates nothing for it yet. */
export async function startJob(given: IndexedMesh, options: JobOptions, engine: Engine): Promise<Job> {
  const started = performance.now();
  const task = new Task('voxelize', options);
  task.report(0);
  const placed = await placeMesh(given, options, task);
  const { mesh, grid, header } = placed;
  const { dims } = header;
  const triangles = mesh.indices.length / 3;
  let milliseconds = performance.now() - started;
  const job: Job = {
    header,
    count: 0,
    thin: 0,
    warnings: [],
    stats: { ...engine.report, triangles, milliseconds },
    slabs,
  };
  return job;

  async function* slabs(allocate?: Allocate): AsyncGenerator<Layer> {
    let resumed = performance.now();
    job.count = 0;
    job.warnings = [...(mesh.warnings ?? [])];
    const rules = rulesOf(options);
    const painting = options.color ? await import('../color/painter.js') : undefined;
    const painter = await painting?.createPainter(mesh, { ...header, ...withPadding(grid) }, task);
    const hasCutOuts = painter?.cutOut !== undefined;

    try {
      const plan = await planWork(placed, rules, hasCutOuts, engine, task);
      job.thin = plan.thin;
      job.warnings.push(...plan.warnings, ...clipped(placed, options));
      if (options.color && !painter) job.warnings.push(warning('no-color'));

      const solid = plan.fill !== undefined && !rules.hollow;
      const holdsOneBack = rules.hollow || (solid && painter !== undefined);
      allocate ??= takingTurns(layerWords(dims), holdsOneBack ? 2 : 1);
      let stream: AsyncIterable<Layer> = drawLayers(plan, dims, allocate, painter, task);
      if (rules.hollow) stream = hollowLayers(stream, dims, task);
      if (painter) stream = paintLayers(stream, dims, painter, solid, task);

      await task.pause(PRELUDE);
      for await (const layer of stream) {
        const done = (layer.index + 1) / layerCount(dims);
        job.count += layer.count;
        if (done === 1 && job.count === 0) {
          job.warnings.push(await (await import('./empty.js')).emptyWarning(placed, options, hasCutOuts, task));
        }
        await task.pause(1 - (1 - PRELUDE) * (1 - done));
        milliseconds += performance.now() - resumed;
        job.stats = { ...engine.report, ...(plan.fill && { fill: plan.fill }), triangles, milliseconds };
        yield layer;
        task.signal?.throwIfAborted();
        resumed = performance.now();
      }
    } finally {
      painter?.close();
    }
  }
}

function takingTurns(words: number, count: number): Allocate {
  const buffers: Uint32Array[] = [];
  return (index) => (buffers[index % count] = buffers[index % count]?.fill(0) ?? new Uint32Array(words));
}
