// The field `thickness`, which is found in the distances of the solid after any operations.
import { Task } from '../core/task.js';
import { Depths, thicknessOf } from '../measure/thickness.js';
import { recordSolid } from '../meshing/solid.js';
import { measureAgain } from '../ops/distance-field.js';
import { hasOperations } from '../ops/operations.js';
import { collectField } from '../volume/field-stream.js';
import { checkFieldHeldWhole } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';
import { isMesh, type Job } from './job.js';
import { inPasses } from './progress.js';
import type { NumberStream, Voxels } from './sample.js';

export async function thickness(job: Job, voxelsOf: (job: Job) => Promise<Voxels>): Promise<Voxels> {
  const { onProgress, next } = inPasses(job.options, 2);
  const asked = (changes: Job['options']) => voxelsOf({ ...job, options: { ...job.options, ...changes } });
  const task = new Task('voxelize', { ...job.options, onProgress: undefined });
  const given = (await (await asked({ field: 'distance', band: undefined, onProgress })).stream()) as NumberStream;
  const distances = given.header.band === undefined ? given : await measureAgain(given, Infinity, task);

  async function stream(): Promise<NumberStream> {
    const recording = recordSolid(distances, task);
    const depths = await Depths.of(recording.stream, task);
    // The bits of a mesh also hold the walls that pass between centres, which matter most here.
    const asBits = { field: undefined, solid: true, surface: undefined, color: false, onProgress: undefined };
    const hasThinParts = isMesh(job.input) && !hasOperations(job.options);
    const solid = (hasThinParts ? await (await asked(asBits)).whole() : await recording.solid()) as Volume;
    next();
    const field = thicknessOf(depths, solid, new Task('voxelize', { ...job.options, onProgress }));
    return { ...field, warnings: solid.warnings, stats: solid.stats };
  }
  return {
    stream,
    async whole() {
      checkFieldHeldWhole('thickness', distances.header.dims);
      return collectField(await stream());
    },
  };
}
