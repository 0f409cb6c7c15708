import { iterate, run } from '#run';
import { checkOptions, type Given, type VoxelizeOptions } from '../pipeline/options/index.js';
import type { MeshSource } from '../io/source.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

/**
 * Turns a mesh into voxels. By default the result is solid, with 128 voxels on each axis. With `like`, it also
 * takes voxels, and resamples them.
 *
 * @example
 * const volume = await voxelize('part.stl', { voxelSize: 0.2 });
 * console.log(volume.dims, volume.count, volume.get(10, 20, 30));
 */
export async function voxelize(source: MeshSource | Volume | Field, options?: Given<VoxelizeOptions>): Promise<Volume> {
  return run('voxelize', checkOptions('voxelize', options), source);
}

/**
 * The voxels of `voxelize`, bottom to top, for grids too large to hold: volumes of up to 128 slices, empty ones too,
 * each with its own origin and dims. A layer is made only when it is asked for.
 *
 * @example
 * let count = 0;
 * for await (const layer of voxelizeLayers('part.stl', { size: 4096 })) count += layer.count;
 */
export async function* voxelizeLayers(
  source: MeshSource,
  options?: Given<VoxelizeOptions>,
): AsyncGenerator<Volume, void> {
  yield* iterate('voxelizeLayers', checkOptions('voxelize', options), source);
}
