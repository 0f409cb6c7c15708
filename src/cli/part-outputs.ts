// Writes an output with `{name}`: a file for each part or label.
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import { meshesOfParts } from '../formats/mesh/part-meshes.js';
import { hasOperations } from '../ops/operations.js';
import { missingParts } from '../volume/label-messages.js';
import type { Result } from '../pipeline/run.js';
import { Field } from '../volume/field.js';
import type { Label } from '../volume/labels.js';
import type { Conversion } from './args.js';
import { outputFormatOf } from './output-format.js';
import { writeOutputs, type Made, type WriteFile, type Written } from './outputs.js';
import { PartNames, pathOfPart } from './part-paths.js';

type Make = (result: Result) => Promise<Made>;

/** `made` tells of the grid, which all parts share. */
export async function writeParts(result: Result, make: Make, conversion: Conversion, write: WriteFile, task: Task) {
  const { output, flags } = conversion;
  const names = new PartNames();
  const files: NonNullable<Written['files']> = [];
  const all: Written = { count: 0, warnings: [], files };
  const missing: Label[] = [];
  let last: Made | undefined;
  for await (const { label, made } of madeOfParts(result, make, task)) {
    if (made.mesh?.indices.length === 0) {
      missing.push(label);
      continue;
    }
    const name = names.nameFor(label);
    const path = pathOfPart(output, name);
    const own = {
      ...conversion,
      output: path,
      flags: { ...flags, preview: flags.preview && pathOfPart(flags.preview, name) },
    };
    const { count, triangles, warnings } = await writeOutputs(made, own, outputFormatOf(path), write, task);
    files.push({ path, name: label.name, label: label.value, triangles });
    if (made.voxels !== last?.voxels) all.count += count;
    if (triangles) all.triangles = (all.triangles ?? 0) + triangles;
    all.warnings.push(...made.voxels.warnings, ...warnings);
    last = made;
  }
  if (!last) throw new VoxelError('bad-mesh', 'no part has a voxel, so there is no file to write');
  all.warnings.push(...missingParts(missing));
  const made: Made = { voxels: last.voxels, fields: last.fields };
  return { made, written: all };
}

async function* madeOfParts(result: Result, make: Make, task: Task): AsyncGenerator<{ label: Label; made: Made }> {
  const { input, options } = result.job;
  const areLabels = input instanceof Field ? input.kind === 'label' : options.field === 'label';
  if (!options.style || !areLabels || hasOperations(options)) {
    for await (const { label, result: own } of result.parts()) yield { label, made: await make(own) };
    return;
  }
  // One pass over the labels gives all their meshes.
  const whole = await make(result);
  if (!whole.mesh) return;
  for await (const mesh of meshesOfParts(whole.mesh, task)) {
    const [{ name = '', label = 1 } = {}] = mesh.parts ?? [];
    yield { label: { name, value: label }, made: { ...whole, mesh } };
  }
}
