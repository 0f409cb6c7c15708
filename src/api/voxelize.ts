// `convert` and its short forms.
import { Task } from '../core/task.js';
import type { MeshSource } from '../io/source.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { ConvertOptions, FieldOptions, OperationOptions, VoxelizeOptions } from '../pipeline/options/index.js';
import { inPasses } from '../pipeline/progress.js';
import type { Source } from '../pipeline/read.js';
import { run } from '../pipeline/run.js';
import type { Runtime } from '../pipeline/runtime.js';
import type { BitStream } from '../pipeline/sample.js';
import { asBits, packField } from '../volume/as-bits.js';
import { LAYER_SLICES, layerWords } from '../volume/bits.js';
import type { Field } from '../volume/field.js';
import { countedVolume, Volume } from '../volume/volume.js';
import { sliceRange } from '../volume/voxel-grid.js';

export interface Converted {
  /** The solid voxels, with the warnings and stats. */
  volume: Volume;
  /** With the option `field`, or from an input that holds numbers. */
  field?: Field;
  /** Where `field` is a list: one for each kind in it. `field` is the first. */
  fields?: Field[];
  /** With the option `style`. */
  mesh?: IndexedMesh;
}

export async function convert(runtime: Runtime, given: ConvertOptions, ...sources: Source[]): Promise<Converted> {
  const { style } = given;
  // A mesh needs numbers only at its surface, so a field that is wanted beside it is a second pass.
  const passes = inPasses(given, style && given.field ? 2 : 1);
  const result = await run(runtime, sources, { ...given, onProgress: passes.onProgress, holdsWhole: true });
  const made = style && (await result.mesh(style));
  if (made && !given.field) return { volume: made.solid, mesh: made.mesh };
  if (made) passes.next();
  const all = [];
  for (const voxels of given.field ? result.fields : [result]) all.push(await voxels.whole());
  const [first] = all;
  if (first instanceof Volume) return { volume: first };
  return {
    volume: made ? made.solid : await packField(first, new Task('voxelize', { signal: given.signal })),
    field: first,
    ...(Array.isArray(given.field) && { fields: all as Field[] }),
    ...(made && { mesh: made.mesh }),
  };
}

export async function voxelize(runtime: Runtime, options: VoxelizeOptions, source: Source) {
  const result = await run(runtime, [source], { ...options, meshesOnly: !options.like, kinds: [], holdsWhole: true });
  return asBits(await result.whole(), new Task('voxelize', { signal: options.signal }));
}

export async function voxelizeField(runtime: Runtime, options: FieldOptions, source: Source) {
  return (await run(runtime, [source], { ...options, holdsWhole: true })).whole() as Promise<Field>;
}

export async function applyOperations(runtime: Runtime, options: OperationOptions, source: Source) {
  return (await run(runtime, [source], { ...options, ignoresUnused: true })).whole();
}

/** Each layer has the warnings and stats so far. */
export async function* voxelizeLayers(
  runtime: Runtime,
  options: VoxelizeOptions,
  source: MeshSource,
): AsyncGenerator<Volume, void> {
  const result = await run(runtime, [source], { ...options, meshesOnly: true });
  const stream = (await result.stream()) as BitStream;
  const { dims } = stream.header;
  for await (const { index, data, count, colors } of stream.slabs(() => new Uint32Array(layerWords(dims)))) {
    const bottom = index * LAYER_SLICES;
    const grid = sliceRange(stream.header, bottom, Math.min(LAYER_SLICES, dims[2] - bottom));
    const { warnings, stats } = structuredClone({ warnings: stream.warnings, stats: stream.stats });
    yield countedVolume({ ...grid, data, colors, warnings, stats }, count);
  }
}
