import { readMesh } from './formats/mesh/load.js';
import type { IndexedMesh } from './mesh/mesh.js';
import { checkLoadOptions, type LoadOptions } from './options.js';
import { nodeHost } from './source/node-host.js';
import type { MeshSource } from './source/source.js';

export * from './common.js';

/** Reads and checks a mesh. The result always has `indices`. */
export async function loadMesh(source: MeshSource, options?: LoadOptions): Promise<IndexedMesh> {
  return readMesh(source, checkLoadOptions(options), nodeHost);
}
