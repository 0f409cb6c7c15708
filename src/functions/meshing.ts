import { run } from '#run';
import { checkOptions, type ToMeshOptions } from '../pipeline/options/index.js';
import type { TaskOptions } from '../core/task.js';
import { checkFormat, type MeshOutputFormat } from '../formats/registry.js';
import type { MeshSource } from '../io/source.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

/**
 * The surface of a volume or a field: wound outward, in the coordinates of the original mesh, and closed at the grid's
 * border. `blocks` has the voxels' outer faces, merged into rectangles of one colour. `smooth` is watertight and
 * simplified, and labels give a part each. For a mesh's own sharp edges, use `convert`.
 *
 * @example
 * const organs = await toMesh(await loadField('seg.nii.gz'));
 * const bone = await toMesh(await loadField('ct.nii.gz'), { threshold: 300 });
 */
export async function toMesh(input: Volume | Field, options?: ToMeshOptions): Promise<IndexedMesh> {
  return run('toMesh', checkOptions('toMesh', options), input);
}

/**
 * The bytes of a file that holds a mesh, with its colours and parts, and in the unit and with the up axis that the format expects.
 *
 * @example
 * await writeFile('blocks.glb', await encodeMesh(await toMesh(volume), 'glb'));
 */
export async function encodeMesh(
  mesh: MeshSource,
  format: MeshOutputFormat,
  options?: TaskOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  return run('encodeMesh', { ...checkOptions('task', options), format: checkFormat('writeMesh', format) }, mesh);
}
