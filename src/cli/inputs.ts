import { isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Task, type TaskOptions } from '../core/task.js';
import { readMeshFile, type NamedMesh } from '../formats/mesh/load.js';
import { openSource } from '../formats/open.js';
import type { SourceFile } from '../formats/source-file.js';
import { isVolumeFile, readVolumeFile, readVoxelFile } from '../formats/volume/load.js';
import type { Host } from '../io/host.js';
import { nodeHost } from '../io/node-host.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { Field, type FieldKind } from '../volume/field.js';
import { Volume } from '../volume/volume.js';
import { FLAG_ROWS, optionsFor, flagOf, usageError, type Flags } from './flags.js';
import { applyPlacing } from './placing.js';

export type Input = IndexedMesh | Volume | Field;

export interface InputOptions extends TaskOptions {
  /** A file that holds another kind of field is read as bits. */
  keptKinds: FieldKind[];
  /** Hears of the files that an input names, such as textures or a header's data. */
  onNamedFile(url: URL, by: string): void;
  /** Whether it also hears of those that are not read. That takes another pass over a mesh's file. */
  listsUnread: boolean;
}

/** Reads a volume file, or meshes as one mesh in the place where the flags put it. */
export async function readInputs(inputs: string[], flags: Flags, options: InputOptions): Promise<Input> {
  const meshes: NamedMesh[] = [];
  const whole = new Task('load', options);
  for (const [i, input] of inputs.entries()) {
    const task = new Task('load', { onProgress: ({ fraction }) => whole.report((i + fraction) / inputs.length) });
    const host: Host = {
      ...nodeHost,
      read(url, ...rest) {
        options.onNamedFile(url, input);
        return nodeHost.read(url, ...rest);
      },
    };
    const file = await openSource(input, host, task, { root: flags.root ?? defaultRoot(input) });
    if (!flags.format && (await isVolumeFile(file))) {
      if (inputs.length === 1) return readVoxels(file, flags, options.keptKinds, task);
      throw usageError(`${input} holds voxels, and only meshes can be parts of one grid; give it alone`);
    }
    if (flags.threshold !== undefined) throw usageError(`--threshold is for volume files, and ${input} is none`);
    if (options.listsUnread) {
      const { namedFiles } = await import('../formats/mesh/named-files.js');
      for (const url of await namedFiles(file, nodeHost, task)) options.onNamedFile(url, input);
    }
    meshes.push({ name: file.name, mesh: await readMeshFile(file, optionsFor('loadMesh', flags), nodeHost, task) });
  }
  if (meshes.length === 1) return applyPlacing(meshes[0].mesh, flags, whole);
  const { joinNamedMeshes } = await import('../formats/mesh/join.js');
  return applyPlacing(await joinNamedMeshes(meshes, whole), flags, whole);
}

/** The current folder, if the input lies within it. */
function defaultRoot(input: string): string | undefined {
  const url = nodeHost.locate(input);
  if (url.protocol !== 'file:' || url.host) return undefined;
  const path = relative('.', fileURLToPath(url));
  return isAbsolute(path) || path.split(sep)[0] === '..' ? undefined : process.cwd();
}

async function readVoxels(file: SourceFile, flags: Flags, keptKinds: FieldKind[], task: Task): Promise<Volume | Field> {
  const unused = FLAG_ROWS.find(([name, { needsMesh }]) => needsMesh && name in flags);
  if (unused) throw usageError(`${flagOf(unused)} is for meshes, and ${file.name} holds voxels already; leave it out`);
  const asBits = () => readVolumeFile(file, task, optionsFor('loadVolume', flags));
  let voxels = await (keptKinds.length > 0 && flags.threshold === undefined ? readVoxelFile(file, task) : asBits());
  if (voxels instanceof Field && !keptKinds.includes(voxels.kind)) voxels = await asBits();
  const { up } = flags;
  if (!up) return voxels;
  return voxels instanceof Field ? new Field({ ...voxels, up }) : new Volume({ ...voxels, up });
}
