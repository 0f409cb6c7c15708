// Makes one mesh of several inputs, with a part for each.
import { Task } from '../core/task.js';
import { say } from '../core/wording.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { hasOperations } from '../ops/operations.js';
import { checkBecomesBits } from '../volume/as-bits.js';
import { Field } from '../volume/field.js';
import { countedVolume, Volume } from '../volume/volume.js';
import { isMesh, type Content, type ResolvedOptions } from './job.js';
import { badOption } from './options/row.js';
import { Loaded, mayBeLabels, usableKinds } from './read.js';

export async function join(inputs: Loaded[], options: ResolvedOptions): Promise<Content> {
  if (inputs.length === 1) return contentOf(await asUsable(inputs[0], options), options);
  const meshes = inputs.map((input) => {
    const { content, name } = input;
    if (isMesh(content)) return { mesh: contentOf(input, options) as IndexedMesh, name };
    throw badOption(`${name ?? 'an input'} holds voxels, and only meshes can be parts of one grid; give it alone`);
  });
  const { joinNamedMeshes } = await import('../formats/mesh/join.js');
  return joinNamedMeshes(meshes, new Task('load', { signal: options.signal }));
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
async function asUsable(input: Loaded, options: ResolvedOptions): Promise<Loaded> {
  const { content, name } = input;
  if (!name || !(content instanceof Field) || usableKinds(options).includes(content.kind)) return input;
  const task = new Task('load', { signal: options.signal });
  await checkBecomesBits(content, task);
  // A mesh has no numbers to lose, but it has a part for each label.
  const losesLabels = options.style
    ? content.kind === 'label' && (await hasSeveral(content, task))
    : mayBeLabels(content.kind);
  if (!hasOperations(options) || !losesLabels) return new Loaded(content.toVolume(), name);
  throw badOption(
    say`${name} holds labels, which an operation would join into one mask; give {threshold: 0} to ask for that`,
  );
}

async function hasSeveral({ data }: Field, task: Task): Promise<boolean> {
  let [first, found] = [0, false];
  await task.inSteps(data.length, 1 << 20, (from, to) => {
    for (let i = from; i < to && !found; i++) found = data[i] !== 0 && data[i] !== (first ||= data[i]);
  });
  return found;
}
