// Brings an input of voxels into the form that the later stages need: its chosen labels, and its bits or its numbers.
import type { Task } from '../core/task.js';
import { say } from '../core/wording.js';
import { hasOperations } from '../ops/operations.js';
import { checkBecomesBits, packField } from '../volume/as-bits.js';
import { Field } from '../volume/field.js';
import { Volume } from '../volume/volume.js';
import type { Content, ResolvedOptions } from './job.js';
import { badOption } from './options/row.js';
import { mayBeLabels, usableKinds } from './read-voxels.js';
import type { Loaded } from './read.js';

export async function usableVoxels(input: Loaded, options: ResolvedOptions, task: Task): Promise<Content> {
  return asUsable(await withChosenLabels(input, options, task), options, task);
}

async function withChosenLabels({ content, name }: Loaded, options: ResolvedOptions, task: Task): Promise<Loaded> {
  const { only, labels, fields, ignoresUnused } = options;
  const wantsLabels = labels ?? (options.eachPart || fields?.includes('label'));
  // A mask has no parts to pick from, and may have been made with these very options.
  if (!wantsLabels && (!only || (ignoresUnused && content instanceof Volume))) return { content, name };
  const { chooseVoxelParts } = await import('./parts/of-voxels.js');
  return { content: await chooseVoxelParts(content as Volume | Field, name, options, task), name };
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
