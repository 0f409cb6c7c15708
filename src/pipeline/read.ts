// The first stage: from sources to meshes and voxels.
import { Task } from '../core/task.js';
import type { Progress } from '../core/types.js';
import { readMeshFile, readNamedMesh } from '../formats/mesh/load.js';
import type { ChooseDeflection } from '../formats/mesh/reader.js';
import { openSource } from '../formats/open.js';
import type { SourceFile } from '../formats/source-file.js';
import { isBinaryStl } from '../formats/stl/binary.js';
import type { Host } from '../io/host.js';
import { asMesh, isScene, type MeshSource } from '../io/source.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';
import { headerOf, isVoxelGrid } from '../volume/voxel-grid.js';
import type { Content, ResolvedOptions, RunOptions } from './job.js';

export type Source = MeshSource | Volume | Field;

/** What a source held, and the name of its file. No stage changes it. */
export class Loaded {
  constructor(
    readonly content: Content,
    readonly name?: string,
  ) {}
}

export interface ReadOptions extends RunOptions {
  /** Gets the bytes of a source, for a caller that keeps them. */
  open?: typeof openSource;
  /** Gets a mesh's file before it is read. */
  onMeshFile?(file: SourceFile, task: Task): Promise<void>;
  /** Called for a mesh whose triangles were made to suit the grid, with a test of whether other options give the same. */
  onTessellate?(suits: (options: ReadOptions) => Promise<boolean>): void;
}

/** Reads the files that options name. */
export async function resolveOptions(host: Host, given: RunOptions): Promise<ResolvedOptions> {
  const { like, palette, blockTable, field, subtract, ...plain } = given;
  const fields = [field ?? []].flat();
  const hasColors = palette || blockTable || given.dither;
  const options: ResolvedOptions = {
    ...plain,
    ...(field && { field: fields[0], fields }),
    ...(hasColors && (await (await import('./read-colors.js')).resolveColors(host, given))),
  };
  if (subtract) options.subtract = await (await import('./cutters.js')).readCutters(host, subtract, given);
  if (!like) return options;
  if (typeof like === 'object' && 'dims' in like) return { ...options, like: headerOf(like) };
  const { readGridOf } = await import('../formats/volume/read.js');
  return { ...options, like: await readGridOf(like, host, options.signal) };
}

export async function read(host: Host, sources: (Source | Loaded)[], options: ReadOptions): Promise<Loaded[]> {
  return readEach(sources, options, (source, own) => (source instanceof Loaded ? source : readOne(host, source, own)));
}

/** Has `readSource` read one after another, each with its share of the progress. */
export async function readEach<T, Read>(
  sources: T[],
  options: ReadOptions,
  readSource: (source: T, options: ReadOptions) => Read | Promise<Read>,
): Promise<Read[]> {
  const whole = new Task('load', options);
  const inputs: Read[] = [];
  for (const [i, source] of sources.entries()) {
    const onProgress = ({ fraction }: Progress) => whole.report((i + fraction) / sources.length);
    inputs.push(await readSource(source, { ...options, onProgress }));
  }
  return inputs;
}

export async function readOne(host: Host, source: Source, options: ReadOptions): Promise<Loaded> {
  if (options.meshesOnly || asMesh(source, false) || isScene(source)) {
    const { mesh, name } = await readNamedMesh(source as MeshSource, forMeshes(options), host);
    return new Loaded(mesh, name);
  }
  if (isVoxelGrid(source)) return new Loaded((await import('./read-voxels.js')).asVoxels(source));

  const task = new Task('load', options);
  return readFile(host, await (options.open ?? openSource)(source, host, task, options), options, task);
}

export async function readFile(host: Host, file: SourceFile, options: ReadOptions, task: Task): Promise<Loaded> {
  // Of the formats of meshes, only HDF5 may hold voxels instead.
  const mayHoldVoxels = (options.format ?? 'hdf5') === 'hdf5' && !isBinaryStl(file);
  const voxels = mayHoldVoxels && (await (await import('./read-voxels.js')).readVoxels(file, options, task));
  if (voxels) return new Loaded(voxels, file.name);
  await options.onMeshFile?.(file, task);
  return new Loaded(await readMeshFile(file, forMeshes(options), host, task), file.name);
}

const forMeshes = (options: ReadOptions) => ({
  ...options,
  deflectionFor: async (mesh: IndexedMesh, choose: ChooseDeflection) =>
    (await import('./voxel-size.js')).deflectionFor(mesh, choose, options),
});
