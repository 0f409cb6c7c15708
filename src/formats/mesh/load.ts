import { VoxelError } from '../../core/error.js';
import { explainMemory } from '../../core/limits.js';
import { withoutUndefined } from '../../core/objects.js';
import { checkMesh } from '../../mesh/check.js';
import type { IndexedMesh, Mesh } from '../../mesh/mesh.js';
import type { Host } from '../../io/host.js';
import { openSource } from '../open.js';
import type { SourceFile } from '../source-file.js';
import { asMesh, isScene, type MeshSource } from '../../io/source.js';
import { Task, type TaskOptions } from '../../core/task.js';
import type { Space } from '../../core/types.js';
import { MILLIMETERS } from '../../core/units.js';
import { say, wordingOf } from '../../core/wording.js';
import type { MeshFormat } from '../registry.js';
import { isBinaryStl } from '../stl/binary.js';
import { readStl } from '../stl/read.js';
import type { Reading } from './reader.js';

export interface LoadOptions extends TaskOptions {
  /** The file's format. Default: found from the content and the name. */
  format?: MeshFormat;
  /** Read colours, materials and textures, and give each outer voxel its colour. */
  color?: boolean;
  /** In Node, the folder within which the mesh's textures, materials and buffers may lie. Default: the mesh's own. */
  root?: string;
}

/** The same, with what a run knows beside them. */
type ReadOptions = LoadOptions & Pick<Reading, 'deflectionFor'>;

export interface NamedMesh {
  mesh: IndexedMesh;
  name?: string;
}

/** Reads and checks the mesh of any source. The options have been checked. */
export async function readMesh(source: MeshSource, options: LoadOptions, host: Host): Promise<IndexedMesh> {
  return (await readNamedMesh(source, options, host)).mesh;
}

/** The same, with the name of the file, if it is one. */
export async function readNamedMesh(source: MeshSource, options: ReadOptions, host: Host): Promise<NamedMesh> {
  const task = new Task('load', options);
  const given = asMesh(source, options.color ?? false);
  if (given) return { mesh: await checkMesh(given, task) };
  if (isScene(source)) {
    const [{ inPlainData }, { flattenScene }] = await Promise.all([
      import('../../mesh/three-scene.js'),
      import('./three-scene.js'),
    ]);
    return { mesh: await flattenScene(inPlainData(source, options.color ?? false), task) };
  }
  const file = await openSource(source, host, task, options);
  return { mesh: await readMeshFile(file, options, host, task), name: file.name };
}

export async function readMeshFile(
  file: SourceFile,
  { format, color = false, deflectionFor }: ReadOptions,
  host: Host,
  task: Task,
): Promise<IndexedMesh> {
  try {
    const { own, read } =
      !format && isBinaryStl(file)
        ? { own: file, read: readStl }
        : await (await import('./choose-reader.js')).chooseReader(file, format, task);
    const reading: Reading = { file: own, color, deflectionFor, host, task, warnings: [] };
    const mesh = await checkOrMend({ up: 'y', ...notesOf(own.bytes), ...(await read(reading)) }, reading);
    task.report(1);
    return withoutUndefined({ ...mesh, warnings: reading.warnings.length > 0 ? reading.warnings : undefined });
  } catch (caught) {
    task.signal?.throwIfAborted();
    const error = explainMemory(caught);
    if (!(error instanceof VoxelError) || error.message.includes(file.name)) throw error;
    throw new VoxelError(error.code, say`${file.name}: ${wordingOf(error)}`, { cause: error.cause });
  }
}

/** A caller can mend their arrays, but not a file, so there a stray vertex costs only its own triangles. */
async function checkOrMend(mesh: Mesh, reading: Reading): Promise<IndexedMesh> {
  try {
    return await checkMesh(mesh, reading.task);
  } catch (error) {
    if (!(error instanceof VoxelError) || error.code !== 'bad-mesh') throw error;
    const mended = await (await import('./stray-vertices.js')).withoutStrayVertices(mesh, reading);
    if (!mended) throw error;
    return checkMesh(mended, reading.task);
  }
}

/** 3D Slicer writes `SPACE=RAS` or `SPACE=LPS` in an STL's header, or in a comment at the top of a text. We add the unit. */
function notesOf(bytes: Uint8Array): Pick<Mesh, 'space' | 'unit' | 'up'> {
  const head = new TextDecoder().decode(bytes.subarray(0, 1024));
  const space = /\bSPACE=(RAS|LPS)/.exec(head)?.[1].toLowerCase() as Space | undefined;
  const [, unit = '', isZUp] = /\bvoxel-view (?:SPACE=\w+ )?UNIT=([a-z]+)( UP=z)?/.exec(head) ?? [];
  return MILLIMETERS.has(unit) ? { space, unit, up: isZUp ? 'z' : 'y' } : { space };
}
