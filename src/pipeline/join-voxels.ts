// `join` for inputs of which some hold voxels.
import type { Task } from '../core/task.js';
import { say } from '../core/wording.js';
import type { Engine } from '../grid/engine.js';
import { Field } from '../volume/field.js';
import { countedVolume, Volume } from '../volume/volume.js';
import { isMesh, type Content, type ResolvedOptions } from './job.js';
import { withUnit } from './join.js';
import { badOption } from './options/row.js';
import type { Loaded } from './read.js';
import { usableVoxels } from './usable-voxels.js';

export async function joinVoxels(
  inputs: Loaded[],
  options: ResolvedOptions,
  engine: Engine,
  task: Task,
): Promise<Content> {
  const named = inputs.map((input) => ({ content: contentOf(input, options), name: input.name }));
  if (named.length === 1) return usableVoxels(named[0], options, task);
  if (options.fields?.includes('label'))
    return (await import('./parts/join-labels.js')).joinLabels(named, options, engine);
  const name = named.find(({ content }) => !isMesh(content))?.name ?? 'an input';
  throw badOption(
    say`${name} holds voxels, and only meshes can be parts of one grid; give it alone, or make a label map with {field: "label"}`,
  );
}

/** An input with what the options say of it: its unit if it names none, and for voxels, which axis is up. */
function contentOf({ content }: Loaded, options: ResolvedOptions): Content {
  if (isMesh(content)) return withUnit(content, options);
  const unit = content.unit ?? options.unit;
  const { up = content.up } = options;
  if (up === content.up && unit === content.unit) return content;
  if (content instanceof Volume) return countedVolume({ ...content, up, unit }, content.count);
  return new Field({ ...content, up, unit });
}
