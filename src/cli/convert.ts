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
import { writeOutputs, type Made, type WriteFile, type Written } from './outputs.js';
import { namesParts } from './part-paths.js';
import { gridReport, warningInFlags, warningLines, type Report } from './report.js';

export interface ConversionEvents extends Pick<TaskOptions, 'onProgress'> {
  /** Hears of each draft before it exists. It is the listener's to commit or discard. */
  onDraft(draft: Draft): void;
}

/** Reads the inputs, and writes the drafts of the outputs. */
export async function convert(conversion: Conversion, { onProgress, onDraft }: ConversionEvents): Promise<Report> {
  const { inputs, output, flags } = conversion;
  const format = outputFormatOf(output);
  const eachPart = namesParts(output);
  if (flags.preview && namesParts(flags.preview) !== eachPart) {
    throw usageError('the output and --preview must both have {name}, or neither');
  }
  // The files of parts are checked once their names are known.
  const paths = eachPart ? [] : [firstFileOf(output), ...(flags.preview ? [flags.preview] : [])];
  const kept = new KeptFiles(inputs, flags);
  for (const path of paths) {
    writableTarget(path);
    kept.checkOutput(path);
  }
  const keepMesh = async (path: string) => {
    if (format.holds !== 'voxels' || !existsSync(path) || !(await (await import('./holds-mesh.js')).holdsMesh(path)))
      return;
    throw usageError(`${path} holds a mesh, which would be lost; name another file, or use --out-dir for many inputs`);
  };
  await keepMesh(output);

  const options: RunOptions = { ...optionsFor('convert', flags), onProgress, ...(eachPart && { eachPart }) };
  if (format.holds === 'mesh') options.style = flags.blocks ? 'blocks' : 'smooth';
  const kinds = FIELD_KINDS.filter((kind) => format.holds === 'mesh' || formatsFor(kind).includes(format.name));
  const loaded = await readInputs(
    inputs,
    { ...options, kinds },
    {
      onNamedFile: (url, by) => kept.add(url, `a file that ${by} names`),
      listsUnread: eachPart || format.holds === 'slices' || paths.some((path) => existsSync(path)),
      passesOn: inputs.length === 1 && !eachPart && !flags.pieces && !flags.measure && onlyPassesOn(options),
    },
  );
  for (const path of paths) kept.checkOutput(path);

  const [first] = loaded;
  if (format.name === 'vdb' && first instanceof Loaded) Object.assign(options, roomForLevelSet(first.content, options));
  const targets = new Set<string>();
  const write: WriteFile = async (path, fill) => {
    kept.checkOutput(path);
    if (eachPart) await keepMesh(path);
    const target = writableTarget(path);
    if (targets.has(target)) throw usageError(`${path} is another output too; name another file`);
    targets.add(target);
    return DraftFile.write(path, target, onDraft, fill);
  };
  const task = new Task('voxelize');
  const { made: result, written } = await makeAndWrite();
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
    files: written.files,
    blocks: written.blocks,
    measures: flags.measure ? (await measureLoaded(loaded as Loaded[], flags)).measures : undefined,
    warnings,
    stats,
  };

  async function makeAndWrite(): Promise<{ made: Made; written: Written }> {
    const writeWhole = async (made: Made) => ({
      made,
      written: await writeOutputs(made, conversion, format, write, task),
    });
    if (!(first instanceof Loaded)) return writeWhole({ voxels: first });
    const whole = await run(nodeRuntime, loaded as Loaded[], { ...options, kinds });
    if (!eachPart) return writeWhole(await make(whole, options, flags));
    const { writeParts } = await import('./part-outputs.js');
    return writeParts(whole, (part) => make(part, options, flags), conversion, write, task);
  }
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
