import { VoxelError } from '../../error.js';
import { checkMesh } from '../../mesh/check.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import type { LoadOptions, MeshFormat } from '../../options.js';
import type { Host } from '../../source/host.js';
import { openSource, type SourceFile } from '../../source/open.js';
import { asMesh, type MeshSource } from '../../source/source.js';
import { Task } from '../../task.js';
import type { Warning } from '../../types.js';
import { detectFormat } from './detect.js';
import { readObj } from './obj.js';
import type { Reader } from './reader.js';
import { readStl } from './stl.js';

// All but the commonest two load on first use.
const READERS: Record<MeshFormat, Reader> = {
  stl: readStl,
  obj: readObj,
  ply: async (reading) => (await import('./ply.js')).readPly(reading),
  off: async (reading) => (await import('./off.js')).readOff(reading),
  gltf: async (reading) => (await import('./gltf/read.js')).readGltf(reading),
  '3mf': async (reading) => (await import('./3mf/read.js')).read3mf(reading),
  hdf5: async ({ file, task }) => (await import('./hdf5.js')).readHdf5Mesh(file, task),
};

/** Reads and checks the mesh of any source. The options have been checked. */
export async function readMesh(source: MeshSource, options: LoadOptions, host: Host): Promise<IndexedMesh> {
  const task = new Task('load', options);
  const given = asMesh(source, options.color ?? false);
  if (given) return checkMesh(given, task);
  return readMeshFile(await openSource(source, host, task), options, host, task);
}

export async function readMeshFile(
  file: SourceFile,
  { format, color = false }: LoadOptions,
  host: Host,
  task: Task,
): Promise<IndexedMesh> {
  const warnings: Warning[] = [];
  let mesh: IndexedMesh;
  try {
    const read = READERS[detectFormat(file, format)];
    mesh = await checkMesh({ up: 'y', ...(await read({ file, color, host, task, warnings })) }, task);
  } catch (error) {
    task.signal?.throwIfAborted();
    if (!(error instanceof VoxelError) || error.message.includes(file.name)) throw error;
    throw new VoxelError(error.code, `${file.name}: ${error.message}`, { cause: error.cause });
  }
  task.report(1);
  return warnings.length > 0 ? { ...mesh, warnings } : mesh;
}
