// The field `thickness`, which is found in the distances to the solid's surface after any operations.
import { Task } from '../core/task.js';
import { checkThicknessSize, Depths, thicknessOf, withBorder } from '../measure/thickness.js';
import { solidOf } from '../meshing/solid.js';
import { locatesSurface } from '../meshing/to-mesh.js';
import { hasOperations } from '../ops/operations.js';
import { checkBecomesBits } from '../volume/as-bits.js';
import { collectField, streamField } from '../volume/field-stream.js';
import { checkFieldHeldWhole, Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';
import { placeMesh } from '../voxelize/place.js';
import { isMesh, type Job } from './job.js';
import { meshed } from './mesh.js';
import { inPasses } from './progress.js';
import { sample, type NumberStream, type Voxels } from './sample.js';

export function thickness(job: Job): Voxels {
  return { stream: () => streamOf(job, false), whole: async () => collectField(await streamOf(job, true)) };
}

async function streamOf(given: Job, isHeldWhole: boolean): Promise<NumberStream> {
  const { onProgress, next } = inPasses(given.options, 3);
  const plain = { field: undefined, band: undefined, solid: true, surface: undefined, color: false, onProgress };
  const job = { ...given, options: { ...given.options, ...plain } };
  const task = new Task('voxelize', { ...job.options, onProgress: undefined });
  const grid = isMesh(job.input) ? (await placeMesh(job.input, job.options, task)).header : job.input;
  checkThicknessSize(grid);
  if (isHeldWhole) checkFieldHeldWhole('thickness', grid.dims);

  const { solid, surface } = await solidAndSurface(job, task);
  next();
  const depths = new Depths(solid);
  const options = { ...surface.options, field: 'distance', like: withBorder(solid) } as const;
  if (solid.count > 0) await depths.read((await sample({ ...surface, options }).stream()) as NumberStream, task);
  next();
  const field = thicknessOf(depths, solid, new Task('voxelize', job.options));
  return { ...field, warnings: solid.warnings, stats: solid.stats };
}

/** The voxels, and a mesh to measure them to: the input itself, or else the smooth one, since steps would seem thin. */
async function solidAndSurface(job: Job, task: Task): Promise<{ solid: Volume; surface: Job }> {
  const { options, engine } = job;
  let { input } = job;
  if (isMesh(input) && !hasOperations(options)) return { solid: (await sample(job).whole()) as Volume, surface: job };
  if (input instanceof Field && !locatesSurface(input.kind) && options.threshold === undefined) {
    await checkBecomesBits(input, task);
    input = await solidOf({ ...streamField(input), warnings: input.warnings }, task);
  }
  const { mesh, solid } = await meshed({ input, engine, options: { ...options, tolerance: 0 } }, 'smooth');
  const { signal, threads, onProgress } = options;
  const asClosed = { space: solid.space, fill: 'nonzero', signal, threads, onProgress } as const;
  return { solid, surface: { input: mesh, options: asClosed, engine } };
}
