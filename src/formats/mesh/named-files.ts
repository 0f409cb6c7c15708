// Which files a mesh depends on, so that the command never writes over one.
import { Task } from '../../core/task.js';
import { VoxelError } from '../../core/error.js';
import type { Host } from '../../io/host.js';
import { Scanner } from '../../io/scanner.js';
import { placesOf } from '../../io/siblings.js';
import { Gltf, pathOfUri } from '../gltf/container.js';
import { libraryPaths, mapPaths } from '../obj/mtl.js';
import type { SourceFile } from '../source-file.js';
import { readPlyHeader } from '../ply/header.js';
import type { MeshFormat } from '../registry.js';
import { detectFormat } from './detect.js';
import { unpack } from './unpack.js';

/** Gives the paths that a file names. `read` fetches a sibling from wherever it lies. */
type Lister = (file: SourceFile, task: Task, read: (ref: string) => Promise<Uint8Array[]>) => Promise<string[]>;

const LISTERS: Partial<Record<MeshFormat, Lister>> = {
  async obj({ bytes }, task, read) {
    const text = new Scanner(bytes);
    const lines = new Set<string>();
    await text.toEnd(task, () => {
      if (text.take('mtllib')) lines.add(text.rest());
      text.nextLine();
    });
    const libraries = libraryPaths(lines);
    const paths = [...libraries];
    for (const library of libraries) {
      for (const content of await read(library)) paths.push(...(await mapPaths(content, library, task)));
    }
    return paths;
  },
  ply: async ({ bytes }) => readPlyHeader(new Scanner(bytes)).textureFiles,
  gltf: async (file, task) => (await Gltf.open(file, task)).externalUris().map(pathOfUri),
};

/**
 * Every place on the disk where a file that this mesh names may lie: whether or not it exists, is within `root`, or
 * would be read. A damaged mesh names none.
 */
export async function namedFiles(file: SourceFile, host: Host, { signal }: Task): Promise<URL[]> {
  const base = file.url;
  if (base?.protocol !== 'file:') return [];
  // The work is no part of what the caller's progress counts.
  const task = new Task('load', { signal });
  const locate = async (ref: string) => {
    const urls: URL[] = [];
    for await (const url of placesOf(ref, base, host)) if (url.protocol === 'file:') urls.push(url);
    return urls;
  };
  const read = async (ref: string) => {
    const urls = await locate(ref);
    return Promise.all(urls.map((url) => host.read(url, task).catch(orElse(new Uint8Array()))));
  };
  const list = async () => {
    const mesh = await unpack(file, task);
    return (await LISTERS[detectFormat(mesh)]?.(mesh, task, read)) ?? [];
  };
  const paths = new Set(await list().catch(orElse([])));
  return (await Promise.all([...paths].map(locate))).flat();
}

/** Takes a file that cannot be read for one with this content. */
function orElse<T>(content: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof VoxelError) return content;
    throw error;
  };
}
