// Makes one mesh of several inputs, with a part for each.
import { Task } from '../core/task.js';
import { Field } from '../volume/field.js';
import { countedVolume, Volume } from '../volume/volume.js';
import { isMesh, type Content, type ResolvedOptions } from './job.js';
import { badOption } from './options/row.js';
import { usableKinds, type Loaded } from './read.js';

export async function join(inputs: Loaded[], options: ResolvedOptions): Promise<Content> {
  if (inputs.length === 1) return contentOf(inputs[0], options);
  const meshes = inputs.map((input) => {
    const [mesh, name] = [contentOf(input, options), input.name];
    if (isMesh(mesh)) return { mesh, name };
    throw badOption(`${name ?? 'an input'} holds voxels, and only meshes can be parts of one grid; give it alone`);
  });
  const { joinNamedMeshes } = await import('../formats/mesh/join.js');
  return joinNamedMeshes(meshes, new Task('load', { signal: options.signal }));
}

/** An input with what the options say of it: its unit if it names none, and for voxels, which axis is up. */
function contentOf({ content, name }: Loaded, options: ResolvedOptions): Content {
  const unit = content.unit ?? options.unit;
  if (isMesh(content)) return unit === content.unit ? content : { ...content, unit };
  // A file may have been read for an earlier run, which could use its numbers.
  const isUnusable = name && content instanceof Field && !usableKinds(options).includes(content.kind);
  const voxels = isUnusable ? content.toVolume() : content;
  const { up = voxels.up } = options;
  if (up === voxels.up && unit === voxels.unit) return voxels;
  if (voxels instanceof Volume) return countedVolume({ ...voxels, up, unit }, voxels.count);
  return new Field({ ...voxels, up, unit });
}
