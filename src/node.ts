import { cpuEngine } from './cpu/engine.js';
import { VoxelError } from './error.js';
import { readMesh } from './formats/mesh/load.js';
import { encodeVolume as encode } from './formats/volume/encode.js';
import type { VolumeFormat } from './formats/volume/formats.js';
import { readVolumeFile } from './formats/volume/load.js';
import type { IndexedMesh } from './mesh/mesh.js';
import { checkLoadOptions, checkOptions, type LoadOptions, type VoxelizeOptions } from './options.js';
import { nodeHost } from './source/node-host.js';
import { openSource } from './source/open.js';
import type { MeshSource } from './source/source.js';
import { Task } from './task.js';
import type { Volume } from './volume/volume.js';
import { checkWholeSize, voxelizeMesh, voxelizeMeshLayers } from './voxelize/volumes.js';

export * from './common.js';

/** Turns a mesh into voxels. */
export async function voxelize(source: MeshSource, options?: VoxelizeOptions): Promise<Volume> {
  const checked = checkNodeOptions(options);
  checkWholeSize(checked);
  return voxelizeMesh(await readMesh(source, checked, nodeHost), checked, cpuEngine);
}

/** The voxels of `voxelize` as volumes of up to 128 slices, bottom to top, for grids too large to hold. */
export async function* voxelizeLayers(source: MeshSource, options?: VoxelizeOptions): AsyncGenerator<Volume> {
  const checked = checkNodeOptions(options);
  yield* voxelizeMeshLayers(await readMesh(source, checked, nodeHost), checked, cpuEngine);
}

/** Reads and checks a mesh. The result always has `indices`. */
export async function loadMesh(source: MeshSource, options?: LoadOptions): Promise<IndexedMesh> {
  return readMesh(source, checkLoadOptions(options), nodeHost);
}

/** The bytes of a file that holds `volume`. */
export function encodeVolume(volume: Volume, format: VolumeFormat): Promise<Uint8Array<ArrayBuffer>> {
  return encode(volume, format);
}

/** Reads a volume file of any of the six formats, in the file's own axes. */
export async function loadVolume(source: string | URL | Blob | ArrayBuffer | Uint8Array): Promise<Volume> {
  const task = new Task('load');
  return readVolumeFile(await openSource(source, nodeHost, task), task);
}

function checkNodeOptions(unchecked: unknown): VoxelizeOptions {
  const options = checkOptions(unchecked);
  if (options.engine !== 'gpu') return options;
  throw new VoxelError('gpu-failed', 'engine "gpu" needs WebGL2, which Node lacks; "cpu" gives the same voxels');
}
