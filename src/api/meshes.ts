import { readMesh, type LoadOptions } from '../formats/mesh/load.js';
import type { MeshSource } from '../io/source.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { Runtime } from '../pipeline/runtime.js';

export function loadMesh({ host }: Runtime, options: LoadOptions, source: MeshSource): Promise<IndexedMesh> {
  return readMesh(source, options, host);
}

export async function joinMeshes(
  { host }: Runtime,
  options: LoadOptions,
  ...sources: MeshSource[]
): Promise<IndexedMesh> {
  return (await import('../formats/mesh/join.js')).joinSources(sources, options, host);
}
