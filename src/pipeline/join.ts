// Makes one of several inputs: a mesh with a part for each, or a label map. Then it picks and numbers the parts.
import { Task } from '../core/task.js';
import { say } from '../core/wording.js';
import type { Engine } from '../grid/engine.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { Field } from '../volume/field.js';
import { countedVolume, Volume } from '../volume/volume.js';
import { isMesh, type Content, type ResolvedOptions } from './job.js';
import { badOption } from './options/row.js';
import type { Loaded } from './read.js';

export async function join(inputs: Loaded[], options: ResolvedOptions, engine: Engine): Promise<Content> {
  const task = new Task('load', { signal: options.signal });
  const named = inputs.map((input) => ({ content: contentOf(input, options), name: input.name }));
  const voxels = named.find(({ content }) => !isMesh(content));
  if (voxels && inputs.length === 1) return (await import('./usable-voxels.js')).usableVoxels(voxels, options, task);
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

/** An input with what the options say of it: its unit if it names none, and for voxels, which axis is up. */
function contentOf({ content }: Loaded, options: ResolvedOptions): Content {
  const unit = content.unit ?? options.unit;
  if (isMesh(content)) return unit === content.unit ? content : { ...content, unit };
  const { up = content.up } = options;
  if (up === content.up && unit === content.unit) return content;
  if (content instanceof Volume) return countedVolume({ ...content, up, unit }, content.count);
  return new Field({ ...content, up, unit });
}
