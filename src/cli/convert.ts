import { existsSync } from 'node:fs';
import { nodeRuntime } from '../api/node-runtime.js';
import { Task, type TaskOptions } from '../core/task.js';
import { formatsFor } from '../formats/registry.js';
import { isFieldStream, sharedHeader } from '../formats/volume/writer.js';
import { hasOperations } from '../ops/operations.js';
import type { RunOptions } from '../pipeline/job.js';
import { onlyPassesOn } from '../pipeline/pass-on.js';
import { Loaded } from '../pipeline/read.js';
import { run, type Result } from '../pipeline/run.js';
import { held, type NumberStream } from '../pipeline/sample.js';
import { FIELD_KINDS } from '../volume/field.js';
import type { Conversion } from './args.js';
import { CommandError } from './command-error.js';
import { DraftFile, writableTarget } from './draft-file.js';
import type { Draft } from './drafts.js';
import { optionsFor, usageError, type Flags } from './flags.js';
import { readInputs } from './inputs.js';
import { KeptFiles } from './kept-files.js';
import { roomForLevelSet } from './level-set.js';
import { measureLoaded } from './measure.js';
import { firstFileOf, outputFormatOf } from './output-format.js';
import { writeOutputs, type Made, type WriteFile } from './outputs.js';
import { gridReport, warningInFlags, warningLines, type Report } from './report.js';

export interface ConversionEvents extends Pick<TaskOptions, 'onProgress'> {
  /** Hears of each draft before it exists. It is the listener's to commit or discard. */
  onDraft(draft: Draft): void;
}

/** Reads the inputs, and writes the drafts of the outputs. */
export async function convert(conversion: Conversion, { onProgress, onDraft }: ConversionEvents): Promise<Report> {
  const { inputs, output, flags } = conversion;
  const format = outputFormatOf(output);
  const paths = [firstFileOf(output), ...(flags.preview ? [flags.preview] : [])];
  const kept = new KeptFiles(inputs, flags);
  for (const path of paths) {
    writableTarget(path);
    kept.checkOutput(path);
  }
  if (format.holds === 'voxels' && existsSync(output) && (await (await import('./holds-mesh.js')).holdsMesh(output))) {
    throw usageError(
      `${output} holds a mesh, which would be lost; name another file, or use --out-dir for many inputs`,
    );
  }

  const options: RunOptions = { ...optionsFor('convert', flags), onProgress };
  if (format.holds === 'mesh') options.style = flags.blocks ? 'blocks' : 'smooth';
  const kinds = FIELD_KINDS.filter((kind) => format.holds === 'mesh' || formatsFor(kind).includes(format.name));
  const loaded = await readInputs(
    inputs,
    { ...options, kinds },
    {
      onNamedFile: (url, by) => kept.add(url, `a file that ${by} names`),
      listsUnread: format.holds === 'slices' || paths.some((path) => existsSync(path)),
      passesOn: inputs.length === 1 && !flags.pieces && !flags.measure && onlyPassesOn(options),
    },
  );
  for (const path of paths) kept.checkOutput(path);

  const [first] = loaded;
  if (format.name === 'vdb' && first instanceof Loaded) Object.assign(options, roomForLevelSet(first.content, options));
  const result: Made =
    first instanceof Loaded
      ? await make(await run(nodeRuntime, loaded as Loaded[], { ...options, kinds }), options, flags)
      : { voxels: first };
  const targets = new Set<string>();
  const write: WriteFile = (path, fill) => {
    kept.checkOutput(path);
    const target = writableTarget(path);
    if (targets.has(target)) throw usageError(`${path} is another output too; name another file`);
    targets.add(target);
    return DraftFile.write(path, target, onDraft, fill);
  };
  const task = new Task('voxelize');
  const written = await writeOutputs(result, conversion, format, write, task);
  const { header, stats } = result.voxels;
  const fields = result.fields ?? [];
  const found = [...result.voxels.warnings, ...fields.flatMap((field) => field.warnings), ...written.warnings];
  // Fields of one solid have the same warnings.
  const warnings = [...new Map(found.map((warning) => [warning.message, warningInFlags(warning)])).values()];
  if (flags.strict && warnings.length > 0)
    throw new CommandError('strict', `--strict stops at ${warningLines({ warnings }).join('; ')}`);
  return {
    ...gridReport(header, flags),
    ...(result.fields && { fields: fields.map(({ header }) => header.kind), names: sharedHeader(fields).names }),
    count: written.count,
    ...(await piecesOf(result, flags, task)),
    triangles: written.triangles,
    blocks: written.blocks,
    measures: flags.measure ? (await measureLoaded(loaded as Loaded[], flags)).measures : undefined,
    warnings,
    stats,
  };
}

/** Voxels stay a stream, unless they must be held for a mesh or to count their pieces. */
async function make(result: Result, { style, field }: RunOptions, flags: Flags): Promise<Made> {
  const task = new Task('voxelize');
  if (style) {
    const { mesh, solid } = await result.mesh(style);
    return { voxels: await held(solid, task).stream(), solid, mesh };
  }
  if (Array.isArray(field)) {
    const fields: NumberStream[] = [];
    for (const each of result.fields) fields.push((await each.stream()) as NumberStream);
    return { voxels: fields[0], fields };
  }
  const voxels = await (flags.pieces && !field ? held(await result.whole(), task) : result).stream();
  return {
    voxels,
    solid: flags.pieces || hasOperations(flags) ? voxels.held : undefined,
    blocks: result.job.options.blocks,
  };
}

/** Counted unasked where the voxels are held whole, and then left out if there are too many. */
async function piecesOf({ voxels, solid }: Made, { pieces, surface }: Flags, task: Task) {
  if (pieces && isFieldStream(voxels)) solid = await (await import('../meshing/solid.js')).solidOf(voxels, task);
  if (!solid) return undefined;
  const { countPieces } = await import('../ops/pieces.js');
  return countPieces(solid, task, Boolean(surface)).catch((error) =>
    pieces || error.code !== 'too-large' ? Promise.reject(error) : undefined,
  );
}
