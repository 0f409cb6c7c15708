// Makes one of several inputs: a mesh with a part for each, or a label map. Then it picks and numbers the parts.
import { Task } from '../core/task.js';
import type { Engine } from '../grid/engine.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { isMesh, type Content, type ResolvedOptions } from './job.js';
import type { Loaded } from './read.js';

export async function join(inputs: Loaded[], options: ResolvedOptions, engine: Engine): Promise<Content> {
  const task = new Task('load', { signal: options.signal });
  if (!inputs.every(({ content }) => isMesh(content)))
    return (await import('./join-voxels.js')).joinVoxels(inputs, options, engine, task);
  const meshes = inputs.map(({ content, name }) => ({ mesh: withUnit(content as IndexedMesh, options), name }));
  const mesh =
    meshes.length === 1
      ? meshes[0].mesh
      : await (await import('../formats/mesh/join.js')).joinNamedMeshes(meshes, task);
  return (options.only ?? options.labels)
    ? (await import('./parts/of-mesh.js')).chooseMeshParts(mesh, options, task)
    : mesh;
}

/** A mesh with the options' unit, if it names none. */
export const withUnit = (mesh: IndexedMesh, { unit }: ResolvedOptions) =>
  (mesh.unit ?? !unit) ? mesh : { ...mesh, unit };
