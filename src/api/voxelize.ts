import { readMesh } from '../formats/mesh/load.js';
import type { MeshSource } from '../io/source.js';
import type { Volume } from '../volume/volume.js';
import { checkWholeSize, voxelizeMesh, voxelizeMeshLayers } from '../voxelize/volumes.js';
import { resolveOptions } from './like.js';
import type { VoxelizeOptions } from '../pipeline/options/index.js';
import type { Runtime } from '../pipeline/runtime.js';

export async function voxelize(runtime: Runtime, given: VoxelizeOptions, source: MeshSource): Promise<Volume> {
  const engine = runtime.engine(given.engine);
  const options = await resolveOptions(runtime, given);
  checkWholeSize(options);
  return voxelizeMesh(await readMesh(source, options, runtime.host), options, engine);
}

export async function* voxelizeLayers(
  runtime: Runtime,
  given: VoxelizeOptions,
  source: MeshSource,
): AsyncGenerator<Volume, void> {
  const engine = runtime.engine(given.engine);
  const options = await resolveOptions(runtime, given);
  yield* voxelizeMeshLayers(await readMesh(source, options, runtime.host), options, engine);
}
