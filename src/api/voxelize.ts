// `convert` and its short forms.
import { say } from '../core/wording.js';
import type { MeshSource } from '../io/source.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { ConvertOptions, FieldOptions, OperationOptions, VoxelizeOptions } from '../pipeline/options/index.js';
import { badOption } from '../pipeline/options/row.js';
import { inPasses } from '../pipeline/progress.js';
import type { Source } from '../pipeline/read.js';
import { run } from '../pipeline/run.js';
import type { Runtime } from '../pipeline/runtime.js';
import type { BitStream } from '../pipeline/sample.js';
import { LAYER_SLICES, layerWords } from '../volume/bits.js';
import { Field } from '../volume/field.js';
import { countedVolume, Volume } from '../volume/volume.js';
import { sliceRange } from '../volume/voxel-grid.js';

export interface Converted {
  /** The solid voxels, with the warnings and stats. */
  volume: Volume;
  /** With the option `field`, or from an input that holds numbers. */
  field?: Field;
  /** With the option `style`. */
  mesh?: IndexedMesh;
}

export async function convert(runtime: Runtime, given: ConvertOptions, ...sources: Source[]): Promise<Converted> {
  const { style } = given;
  // A mesh needs numbers only at its surface, so a field that is wanted beside it is a second pass.
  const passes = inPasses(given, style && given.field ? 2 : 1);
  const result = await run(runtime, sources, { ...given, onProgress: passes.onProgress, holdsWhole: true });
  if (!style) {
    const voxels = await result.whole();
    return voxels instanceof Field ? { volume: voxels.toVolume(), field: voxels } : { volume: voxels };
  }
  const { mesh, solid } = await result.mesh(style);
  if (!given.field) return { volume: solid, mesh };
  passes.next();
  return { volume: solid, field: (await result.whole()) as Field, mesh };
}

export async function voxelize(runtime: Runtime, options: VoxelizeOptions, source: MeshSource) {
  const result = await run(runtime, [source], { ...options, meshesOnly: true, holdsWhole: true });
  return result.whole() as Promise<Volume>;
}

export async function voxelizeField(runtime: Runtime, options: FieldOptions, source: MeshSource) {
  const result = await run(runtime, [source], { ...options, meshesOnly: true, holdsWhole: true });
  return result.whole() as Promise<Field>;
}

export async function applyOperations(runtime: Runtime, options: OperationOptions, source: Source) {
  const { job, whole } = await run(runtime, [source], { ...options, ignoresUnused: true });
  if (!options.field || !(job.input instanceof Volume)) return whole();
  throw badOption(say`a field is measured from a mesh, and this is a volume; leave {field} out`);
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
