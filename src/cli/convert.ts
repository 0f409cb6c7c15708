import { existsSync } from 'node:fs';
import { Task, type TaskOptions } from '../core/task.js';
import { formatsFor } from '../formats/registry.js';
import { isFieldStream } from '../formats/volume/writer.js';
import { hasOperations } from '../ops/operations.js';
import { FIELD_KINDS, type FieldKind } from '../volume/field.js';
import type { Conversion } from './args.js';
import { CommandError } from './command-error.js';
import { DraftFile, writableTarget } from './draft-file.js';
import type { Draft } from './drafts.js';
import { usageError, type Flags } from './flags.js';
import { readInputs } from './inputs.js';
import { KeptFiles } from './kept-files.js';
import { firstFileOf, outputFormatOf, type OutputFormat } from './output-format.js';
import { writeOutputs, type WriteFile } from './outputs.js';
import { gridReport, warningInFlags, warningLines, type Report } from './report.js';
import { makeResult, type Result } from './result.js';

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

  const input = await readInputs(inputs, flags, {
    onProgress,
    keptKinds: keptKinds(format, flags),
    onNamedFile: (url, by) => kept.add(url, `a file that ${by} names`),
    listsUnread: format.holds === 'slices' || paths.some((path) => existsSync(path)),
  });
  for (const path of paths) kept.checkOutput(path);

  const result = await makeResult(input, flags, format.holds === 'mesh', { onProgress });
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
  const warnings = [...result.voxels.warnings, ...written.warnings].map(warningInFlags);
  if (flags.strict && warnings.length > 0)
    throw new CommandError('strict', `--strict stops at ${warningLines({ warnings }).join('; ')}`);
  return {
    ...gridReport(header, flags),
    count: written.count,
    ...(await piecesOf(result, flags, task)),
    triangles: result.mesh && result.mesh.indices.length / 3,
    warnings,
    stats,
  };
}

/** The kinds of field that can pass from a file to the output as numbers. Any other is read as bits. */
function keptKinds(format: OutputFormat, flags: Flags): FieldKind[] {
  const kinds: readonly FieldKind[] = hasOperations(flags) ? ['distance'] : FIELD_KINDS;
  if (format.holds !== 'mesh') return kinds.filter((kind) => formatsFor(kind).includes(format.name));
  return flags.blocks ? [] : kinds.filter((kind) => kind === 'distance' || kind === 'fraction');
}

/** Counted unasked where the voxels are held whole, and then left out if there are too many. */
async function piecesOf({ voxels, solid }: Result, { pieces }: Flags, task: Task) {
  if (pieces && isFieldStream(voxels)) solid = await (await import('../meshing/solid.js')).solidOf(voxels, task);
  if (!solid) return undefined;
  const { countPieces } = await import('../ops/pieces.js');
  return countPieces(solid, task).catch((error) =>
    pieces || error.code !== 'too-large' ? Promise.reject(error) : undefined,
  );
}
