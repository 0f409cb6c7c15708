import { triple } from '../core/vector.js';
import { readMesh } from '../formats/mesh/load.js';
import { DEFAULT_SIZE } from '../grid/grid.js';
import type { MeshSource } from '../io/source.js';
import { checkFieldHeldWhole, type Field } from '../volume/field.js';
import { resolveOptions } from './like.js';
import type { FieldOptions } from '../pipeline/options/index.js';
import type { Runtime } from '../pipeline/runtime.js';

export async function voxelizeField(runtime: Runtime, given: FieldOptions, source: MeshSource): Promise<Field> {
  const engine = runtime.engine(given.engine);
  const options = await resolveOptions(runtime, given);
  const { field, like, size = DEFAULT_SIZE, voxelSize, tight } = options;
  // Where the options alone show that it is too large, no mesh need be loaded.
  if (voxelSize === undefined && !tight) checkFieldHeldWhole(field, like?.dims ?? triple(size));
  const mesh = await readMesh(source, options, runtime.host);
  const { voxelizeMeshField } = await import('../fields/job.js');
  return voxelizeMeshField(mesh, options, engine);
}
