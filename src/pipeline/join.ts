// Makes one of several inputs: a mesh with a part for each, or a label map. Then it picks and numbers the parts.
import { Task } from '../core/task.js';
import { say } from '../core/wording.js';
import type { Engine } from '../grid/engine.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { hasOperations } from '../ops/operations.js';
import { checkBecomesBits, packField } from '../volume/as-bits.js';
import { Field } from '../volume/field.js';
import { countedVolume, Volume } from '../volume/volume.js';
import { isMesh, type Content, type ResolvedOptions } from './job.js';
import { badOption } from './options/row.js';
import { mayBeLabels, usableKinds, type Loaded } from './read.js';

export async function join(inputs: Loaded[], options: ResolvedOptions, engine: Engine): Promise<Content> {
  const task = new Task('load', { signal: options.signal });
  const named = inputs.map((input) => ({ content: contentOf(input, options), name: input.name }));
  const voxels = named.find(({ content }) => !isMesh(content));
  if (voxels && inputs.length === 1) return asUsable(await withChosenLabels(voxels, options, task), options, task);
  if (voxels) {
    if (options.fields?.includes('label'))
      return (await import('./parts/join-labels.js')).joinLabels(named, options, engine);
    throw badOption(
      say`${voxels.name ?? 'an input'} holds voxels, and only meshes can be parts of one grid; give it alone, or make a label map with {field: "label"}`,
    );
  }
  const meshes = named.map(({ content, name }) => ({ mesh: content as IndexedMesh, name }));
  const mesh =
    meshes.length === 1
      ? meshes[0].mesh
      : await (await import('../formats/mesh/join.js')).joinNamedMeshes(meshes, task);
  return (options.only ?? options.labels)
    ? (await import('./parts/of-mesh.js')).chooseMeshParts(mesh, options, task)
    : mesh;
}

async function withChosenLabels({ content, name }: Loaded, options: ResolvedOptions, task: Task): Promise<Loaded> {
  const { only, labels, fields, ignoresUnused } = options;
  const wantsLabels = labels ?? (options.eachPart || fields?.includes('label'));
  // A mask has no parts to pick from, and may have been made with these very options.
  if (!wantsLabels && (!only || (ignoresUnused && content instanceof Volume))) return { content, name };
  const { chooseVoxelParts } = await import('./parts/of-voxels.js');
  return { content: await chooseVoxelParts(content as Volume | Field, name, options, task), name };
}

/** An input with what the options say of it: its unit if it names none, and for voxels, which axis is up. */
function contentOf({ content }: Loaded, options: ResolvedOptions): Content {
  const unit = content.unit ?? options.unit;
  if (isMesh(content)) return unit === content.unit ? content : { ...content, unit };
  const { up = content.up } = options;
  if (up === content.up && unit === content.unit) return content;
  if (content instanceof Volume) return countedVolume({ ...content, up, unit }, content.count);
  return new Field({ ...content, up, unit });
}

/** The bits of a file whose numbers the later stages cannot use, as long as that takes no guess and loses no label. */
async function asUsable({ content, name }: Loaded, options: ResolvedOptions, task: Task): Promise<Content> {
  if (!(name ?? options.only) || !(content instanceof Field)) return content;
  // A field that is asked for takes from the numbers what it needs.
  if (options.field || options.eachPart || usableKinds(options).includes(content.kind)) return content;
  // The mesh stage takes the threshold itself.
  if (options.style && options.threshold !== undefined) return content;
  await checkBecomesBits(content, task);
  // A mesh has no numbers to lose, but it has a part for each label.
  const losesLabels = options.style
    ? content.kind === 'label' && (await hasSeveral(content, task))
    : mayBeLabels(content.kind);
  if (!hasOperations(options) || !losesLabels || options.only) return packField(content, task);
  throw badOption(
    say`${name ?? 'it'} holds labels, which an operation would join into one mask; give {threshold: 0} to ask for that, or pick some with {only}`,
  );
}

async function hasSeveral({ data }: Field, task: Task): Promise<boolean> {
  let [first, found] = [0, false];
  await task.inSteps(data.length, 1 << 20, (from, to) => {
    for (let i = from; i < to && !found; i++) found = data[i] !== 0 && data[i] !== (first ||= data[i]);
  });
  return found;
}
