import { run } from '#run';
import { checkOptions, type FieldOptions, type Given } from '../pipeline/options/index.js';
import type { MeshSource } from '../io/source.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

/**
 * Gives each voxel of the grid of `voxelize` a number: its signed `distance` to the surface, the `fraction` of it that is
 * inside, or the `label` of the part that holds it. A mask, as a file or a `Volume`, gives distances on its own grid.
 *
 * @example
 * const field = await voxelizeField('part.stl', { field: 'distance', band: 3, size: 256, padding: 4 });
 * console.log(field.get(10, 20, 30)); // In mesh units, and negative inside.
 */
export async function voxelizeField(source: MeshSource | Volume | Field, options: Given<FieldOptions>): Promise<Field> {
  return run('voxelizeField', checkOptions('voxelizeField', options), source);
}
