// From inputs and options to a result: read → place → sample → operate → palette → mesh. The functions, the command and the tag
// all come through here. It is part of the worker's first script, so the stages load their heavy code on first use.
import type { Measures } from '../measure/measures.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { hasOperations } from '../ops/operations.js';
import { isDistance, type MadeField } from '../volume/field-kinds.js';
import type { Label } from '../volume/labels.js';
import type { Volume } from '../volume/volume.js';
import { isMesh, type Job, type ResolvedOptions, type RunOptions } from './job.js';
import { join } from './join.js';
import type { MeshStyle } from '../meshing/to-mesh.js';
import { place } from './place.js';
import { inPasses } from './progress.js';
import { read, resolveOptions, type Loaded, type Source } from './read.js';
import { refuseTooLarge, refuseUnused, refuseUnusedLabels } from './refuse.js';
import type { Runtime } from './runtime.js';
import { sample, type Voxels } from './sample.js';

/** Nothing is voxelized until one of its functions is called, and each call works anew. */
export interface Result extends Voxels {
  /** What was read. Given to another run, it is not read again. */
  inputs: Loaded[];
  /** The inputs as one, in its place, and the options as the stages have them. */
  job: Job;
  /** One for each of the options' `fields`, which share the progress. The result itself is that of `field`. */
  fields: Voxels[];
  /** A mesh, and the voxels that it was made of, which have the warnings and stats. */
  mesh(style: MeshStyle): Promise<{ mesh: IndexedMesh; solid: Volume }>;
  measure(): Promise<Measures>;
  /** The same for each part or label by itself, all on one grid. The run needs `eachPart`. */
  parts(): AsyncIterable<{ label: Label; result: Result }>;
}

/** Reads the inputs for a caller that shares them between runs. */
type Reader = (options: ResolvedOptions) => Promise<Loaded[]>;

/** Several sources are the parts of one grid. The options have been checked. */
export async function run(runtime: Runtime, sources: (Source | Loaded)[] | Reader, given: RunOptions): Promise<Result> {
  const engine = runtime.engine(given.engine);
  const options = await resolveOptions(runtime.host, given);
  if (options.holdsWhole) refuseTooLarge(options);
  const inputs = await (Array.isArray(sources) ? read(runtime.host, sources, options) : sources(options));
  if (!options.ignoresUnused) await refuseUnused(inputs, options);
  const joined = await join(inputs, options, engine);
  const { input, placing } = await place(joined, options);
  const placed: Job = { input, options: { ...options, placing }, engine };
  const job = options.subtract ? await (await import('./cutters.js')).withCutters(placed, joined) : placed;
  return resultOf(job, inputs);
}

function resultOf(job: Job, inputs: Loaded[]): Result {
  const { options } = job;
  const { fields = [] } = options;
  const fieldOf = (field: MadeField, i: number) => {
    const { onProgress } = inPasses(options, fields.length, i);
    const band = isDistance(field) ? options.band : undefined;
    return lazily({ ...job, options: { ...job.options, field, band, onProgress } });
  };
  return {
    inputs,
    job,
    ...lazily(job),
    fields: fields.map(fieldOf),
    async mesh(style) {
      const { mesh, solid } = options.palette
        ? await (await import('./palette.js')).meshInPalette(job, style, voxelsOf)
        : await (await import('./mesh.js')).meshed(job, style);
      // The voxels know why there are none.
      const causes = solid.warnings.filter(({ code }) => code === 'empty');
      return { mesh: mesh.indices.length === 0 && causes.length > 0 ? { ...mesh, warnings: causes } : mesh, solid };
    },
    measure: async () => (await import('./measure.js')).measured(job),
    async *parts() {
      for await (const { label, job: own } of (await import('./parts/each.js')).jobsOfParts(job)) {
        yield { label, result: resultOf(own, inputs) };
      }
    },
  };
}

function lazily(job: Job): Voxels {
  const voxels = async () =>
    job.options.palette ? (await import('./palette.js')).inPalette(job, voxelsOf) : voxelsOf(job);
  return { stream: async () => (await voxels()).stream(), whole: async () => (await voxels()).whole() };
}

async function voxelsOf(job: Job): Promise<Voxels> {
  const { field } = job.options;
  refuseUnusedLabels(job);
  if (field === 'thickness') return (await import('./thickness.js')).thickness(job);
  if (field && !isMesh(job.input)) return (await import('./field-of-voxels.js')).fieldOfVoxels(job, field, operated);
  return operated(job);
}

async function operated(job: Job): Promise<Voxels> {
  return hasOperations(job.options) ? (await import('./operate.js')).operated(job) : sample(job);
}
