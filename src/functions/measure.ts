import { run } from '#run';
import type { MeshSource } from '../io/source.js';
import type { Measures } from '../measure/measures.js';
import { checkOptions, type ConvertOptions, type Given } from '../pipeline/options/index.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

/**
 * The volume, area, centroid and box of a solid, and of each of its parts or labels. It takes what `convert` takes. For a
 * mesh they are those of its solid after any operations, with overlaps counted once.
 *
 * @example
 * const { volume } = await measure('statue.stl', { hollow: 2 });
 * console.log(`${volume / 1000} ml of resin`);
 */
export async function measure(
  source: MeshSource | Volume | Field | (MeshSource | Volume | Field)[],
  options?: Given<ConvertOptions>,
): Promise<Measures> {
  const isSeveral = Array.isArray(source) && !source.every((item) => item instanceof Blob);
  return run('measure', checkOptions('convert', options), ...(isSeveral ? source : [source as MeshSource]));
}
