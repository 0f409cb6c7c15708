import { Task, type TaskOptions } from '../core/task.js';
import { readMesh } from '../formats/mesh/load.js';
import type { MeshOutputFormat } from '../formats/registry.js';
import type { MeshSource } from '../io/source.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';
import type { ToMeshOptions } from '../pipeline/options/index.js';
import { place } from '../pipeline/place.js';
import type { Runtime } from '../pipeline/runtime.js';

export async function toMesh(_: Runtime, options: ToMeshOptions, input: Volume | Field) {
  const [{ asTask, checkVoxels }, meshing] = await Promise.all([
    import('../ops/inputs.js'),
    import('../meshing/to-mesh.js'),
  ]);
  const voxels = (await place(checkVoxels('toMesh', input), options)).input as Volume | Field;
  return asTask(options, (task) => meshing.toMesh(voxels, options, task));
}

export async function encodeMesh(
  { host }: Runtime,
  { format, ...options }: TaskOptions & { format: MeshOutputFormat },
  source: MeshSource,
) {
  const mesh = await readMesh(source, { ...options, color: true }, host);
  const { encodeMeshFile } = await import('../formats/mesh/write.js');
  return encodeMeshFile(mesh, format, new Task('voxelize', options));
}
