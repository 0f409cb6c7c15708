import type { IndexedMesh } from '../mesh/mesh.js';
import { checkHeldWhole, layerWords, WORD_SLICES, wordCount } from '../volume/bits.js';
import { joinColors, type VoxelColors } from '../volume/colors.js';
import { countedVolume, type Volume } from '../volume/volume.js';
import type { Engine } from '../grid/engine.js';
import { startJob, type JobOptions } from './job.js';

/** The whole volume of a checked mesh, for checked options. */
export async function voxelizeMesh(mesh: IndexedMesh, options: JobOptions, engine: Engine): Promise<Volume> {
  const job = await startJob(mesh, options, engine);
  const { dims } = job.header;
  checkHeldWhole(dims);
  const data = new Uint32Array(wordCount(dims));
  const words = layerWords(dims);
  const painted: VoxelColors[] = [];
  for await (const { colors } of job.slabs((index) => data.subarray(index * words, (index + 1) * words))) {
    if (colors) painted.push(colors);
  }
  const colors = painted.length > 0 ? joinColors(painted, words * WORD_SLICES) : undefined;
  return countedVolume({ ...job.header, data, colors, warnings: job.warnings, stats: job.stats }, job.count);
}
