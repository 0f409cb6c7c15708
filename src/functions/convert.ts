import { run } from '#run';
import type { Converted } from '../api/voxelize.js';
import type { MeshSource } from '../io/source.js';
import { checkOptions, type ConvertOptions, type Given } from '../pipeline/options/index.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

/**
 * What the command does for one output, as values: it reads, places, voxelizes and operates, and with `style` it makes a
 * mesh too. Several sources in a list are the parts of one grid, but a list of `File`s is one model with its textures.
 *
 * @example
 * const { volume, mesh } = await convert('statue.stl', { voxelSize: 0.2, hollow: 2, style: 'smooth' });
 * const bytes = await encodeMesh(mesh, '3mf');
 */
export async function convert(
  source: MeshSource | Volume | Field | (MeshSource | Volume | Field)[],
  options?: Given<ConvertOptions>,
): Promise<Converted> {
  const isSeveral = Array.isArray(source) && !source.every((item) => item instanceof Blob);
  return run('convert', checkOptions('convert', options), ...(isSeveral ? source : [source as MeshSource]));
}
