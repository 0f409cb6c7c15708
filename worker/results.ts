// What a tag's result gives on request: files and measures. It loads on first use.
import { Task, type TaskOptions } from '../src/core/task.js';
import { lossesOf, meshLossesOf } from '../src/formats/losses.js';
import { readBlockTable } from '../src/formats/minecraft/block-table.js';
import { FORMATS, formatsFor, type MeshOutputFormat, type VolumeFormat } from '../src/formats/registry.js';
import { encodeFile } from '../src/formats/volume/encode.js';
import type { Measures } from '../src/measure/measures.js';
import type { IndexedMesh } from '../src/mesh/mesh.js';
import type { RunOptions } from '../src/pipeline/job.js';
import { TASK_ROWS } from '../src/pipeline/options/task.js';
import type { Loaded, ReadOptions } from '../src/pipeline/read.js';
import { run } from '../src/pipeline/run.js';
import type { OutputFormat, SavedFile, SaveOptions } from '../src/protocol/scene.js';
import { checkBecomesBits } from '../src/volume/as-bits.js';
import type { Field } from '../src/volume/field.js';
import type { Volume } from '../src/volume/volume.js';
import { workerRuntime } from './runtime.js';
import { areMeshes, type HeldSource } from './sources.js';

export interface Made {
  volume: Volume;
  field?: Field;
  /** Where `field` is a list: one for each kind in it, of which `field` is the first. */
  fields?: Field[];
  /** With the option `style`. */
  mesh?: IndexedMesh;
}

/** What a run made, and what of. */
export interface Outcome extends Made {
  source: HeldSource;
  inputs: Loaded[];
  options: RunOptions;
}

/** Another run on the same model. Voxels are read anew, since what is made of them decides which numbers are kept. */
function runAgain({ source, inputs, options }: Outcome, changes: RunOptions) {
  const reader = (resolved: ReadOptions) => source.readApart(resolved);
  return run(workerRuntime, areMeshes(inputs) ? inputs : reader, { ...options, ...changes });
}

export async function measure(outcome: Outcome, options: TaskOptions): Promise<Measures> {
  // The tag's default surface is only a way to show a mesh, whose measures are those of its solid.
  const solid = outcome.options.surface ? outcome.options.solid : undefined;
  return (await runAgain(outcome, { ...options, solid, style: undefined })).measure();
}

export async function save(outcome: Outcome, format: OutputFormat, options: SaveOptions): Promise<SavedFile> {
  const { bytes, losses, suffix } =
    'writeMesh' in FORMATS[format]
      ? await saveMesh(outcome, format as MeshOutputFormat, options)
      : await saveVoxels(outcome, format as VolumeFormat, options);
  const stem = /^(.+?)\.\w+(\.gz)?$/.exec(outcome.inputs[0].name ?? '')?.[1] ?? 'volume';
  return { file: new File([bytes], stem + suffix), losses };
}

async function saveVoxels(
  { volume, field, fields, options: made }: Outcome,
  format: VolumeFormat,
  options: SaveOptions,
) {
  const task = new Task('voxelize', options);
  const table = options.blockTable ?? made.blockTable;
  const blocks = await readBlockTable(table, workerRuntime.host, options.signal);
  const keepsNumbers = field && formatsFor(field.kind).includes(format);
  if (field && !keepsNumbers) await checkBecomesBits(field, task);
  const bytes = await encodeFile(
    keepsNumbers ? ('writeFields' in FORMATS[format] && fields) || field : volume,
    format,
    task,
    { ...options, blocks },
  );
  const { extensions } = FORMATS[format];
  const suffix = (options.compress && extensions.find((extension) => extension.endsWith('.gz'))) || extensions[0];
  return { bytes, suffix, losses: lossesOf(format, volume, { colors: Boolean(volume.colors) }) };
}

async function saveMesh(outcome: Outcome, format: MeshOutputFormat, given: SaveOptions) {
  const { style = outcome.options.style ?? 'smooth' } = given;
  const isAsShown = Object.entries(given).every(
    ([name, value]) => name in TASK_ROWS || outcome.options[name as 'style'] === value,
  );
  const mesh = (isAsShown && outcome.mesh) || (await (await runAgain(outcome, { ...given, style })).mesh(style)).mesh;
  const { encodeMeshFile } = await import('../src/formats/mesh/write.js');
  return {
    bytes: await encodeMeshFile(mesh, format, new Task('voxelize', { signal: given.signal })),
    suffix: (style === 'blocks' ? '-blocks' : '') + FORMATS[format].extensions[0],
    losses: meshLossesOf(format, mesh, { colors: Boolean(mesh.colors) }),
  };
}
