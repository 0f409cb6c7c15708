import { run } from '#run';
import { checkOptions } from '../pipeline/options/index.js';
import { checkValue } from '../core/checks.js';
import type { LoadOptions } from '../formats/mesh/load.js';
import type { MeshSource } from '../io/source.js';
import type { IndexedMesh } from '../mesh/mesh.js';

/**
 * Reads and checks a mesh. The result always has `indices`.
 *
 * @example
 * const mesh = await loadMesh('model.glb', { color: true });
 * const volumes = [await voxelize(mesh, { size: 32 }), await voxelize(mesh, { size: 64 })];
 */
export async function loadMesh(source: MeshSource, options?: LoadOptions): Promise<IndexedMesh> {
  return run('loadMesh', checkOptions('loadMesh', options), source);
}

/**
 * Reads several meshes into one, with a part for each that is named after its file. Units that differ are turned into
 * the first one's.
 *
 * @example
 * const assembly = await joinMeshes(['housing.stl', 'gear.stl']);
 * const labels = await voxelizeField(assembly, { field: 'label' }); // labels.names is ['housing', 'gear']
 */
export async function joinMeshes(sources: MeshSource[], options?: LoadOptions): Promise<IndexedMesh> {
  checkValue('sources', ['a list of one or more meshes', (list) => Array.isArray(list) && list.length > 0], sources);
  return run('joinMeshes', checkOptions('loadMesh', options), ...sources);
}
