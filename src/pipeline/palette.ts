// The stage after the operations: it brings the voxels' colours into a palette.
import { Palette } from '../color/palette.js';
import { Histogram, quantize } from '../color/quantize.js';
import { Task } from '../core/task.js';
import { colorOfVertex, RECORDS_PER_STEP } from '../formats/mesh/writer.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { writeColor } from '../meshing/output.js';
import type { MeshStyle } from '../meshing/to-mesh.js';
import { layerWords, WORD_SLICES } from '../volume/bits.js';
import { joinColors, type VoxelColors } from '../volume/colors.js';
import { Field } from '../volume/field.js';
import { streamVolume, type VolumeStream } from '../volume/stream.js';
import { countedVolume, Volume } from '../volume/volume.js';
import { headerOf } from '../volume/voxel-grid.js';
import { isMesh, type Job } from './job.js';
import { inPasses, shareProgress } from './progress.js';
import { recolor } from './recolor.js';
import { held, type BitStream, type Voxels } from './sample.js';

const NO_COLOR = {
  code: 'no-color',
  message: 'The voxels have no colour, so there is none to bring into the palette.',
};

/** What `make` gives for a job, in that job's palette. A field has no colours, and passes as it is. */
export async function inPalette(job: Job, make: (job: Job) => Promise<Voxels>): Promise<Voxels> {
  const { options, task } = shareProgress(job.options, 'in-turn');
  const voxels = await make({ ...job, options });
  async function whole() {
    const made = await voxels.whole();
    return held(made instanceof Volume ? await volumeInPalette(made, job, task) : made, task).whole();
  }
  async function stream() {
    const made = await voxels.stream();
    if (made.held) return held(await volumeInPalette(made.held, job, task), task).stream();
    if ('kind' in made.header) return made;
    const bits = made as BitStream;
    const palette = await choosePalette(bits, job, task);
    const { header } = bits;
    return {
      header,
      slabs: (allocate?: () => Uint32Array) =>
        recolor({ header, slabs: () => bits.slabs(allocate) }, palette, job, task),
      // These grow while the stream is played.
      get warnings() {
        return bits.warnings;
      },
      get stats() {
        return bits.stats;
      },
    };
  }
  return { whole, stream };
}

/** Blocks are made of the voxels in their new colours. A smooth mesh has its colours at its vertices. */
export async function meshInPalette(job: Job, style: MeshStyle, make: (job: Job) => Promise<Voxels>) {
  const { meshed } = await import('./mesh.js');
  const { signal, threads, field } = job.options;
  if (style === 'smooth' || field || job.input instanceof Field) {
    const made = await meshed(job, style);
    await verticesInPalette(made.mesh, job, new Task('voxelize', { signal }));
    return made;
  }
  const passes = inPasses(job.options, 2);
  const { onProgress } = passes;
  const volume = await (await inPalette({ ...job, options: { ...job.options, onProgress } }, make)).whole();
  passes.next();
  return meshed({ ...job, input: volume, options: { signal, threads, onProgress } }, style);
}

async function volumeInPalette(volume: Volume, job: Job, task: Task): Promise<Volume> {
  const { data, warnings, stats } = volume;
  const fields = { ...headerOf(volume), data, warnings, stats };
  if (!volume.colors) {
    return isMesh(job.input) ? volume : countedVolume({ ...fields, warnings: [...warnings, NO_COLOR] }, volume.count);
  }
  const stream = streamVolume(volume);
  const layers: VoxelColors[] = [];
  for await (const { colors } of recolor(stream, await choosePalette(stream, job, task), job, task)) {
    if (colors) layers.push(colors);
  }
  return countedVolume({ ...fields, colors: joinColors(layers, layerWords(volume.dims) * WORD_SLICES) }, volume.count);
}

/** It changes the colours in place. */
async function verticesInPalette({ colors }: IndexedMesh, { options }: Job, task: Task): Promise<void> {
  if (!colors) return;
  const rgb = new Uint32Array(colors.length / 3);
  await task.inSteps(rgb.length, RECORDS_PER_STEP, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) rgb[vertex] = colorOfVertex(colors, vertex);
  });
  const palette = new Palette(await colorsFor(options.palette, [rgb], task));
  await task.inSteps(rgb.length, RECORDS_PER_STEP, (from, to) => {
    for (let i = from; i < to; i++) writeColor(palette.colors[palette.nearest(rgb[i])], colors, 3 * i);
  });
}

/** For a count, it plays the stream once, to see what colours the voxels show. */
function choosePalette(stream: VolumeStream, job: Job, task: Task): Promise<number[]> {
  async function* shown() {
    for await (const { colors } of recolor(stream, undefined, job, task)) yield colors?.rgb ?? [];
  }
  return colorsFor(job.options.palette, shown(), task);
}

type Lists = Iterable<ArrayLike<number>> | AsyncIterable<ArrayLike<number>>;

async function colorsFor(palette: number | number[] | undefined, shown: Lists, task: Task): Promise<number[]> {
  if (typeof palette !== 'number') return palette ?? [];
  const histogram = new Histogram();
  for await (const colors of shown) await histogram.add(colors, task);
  return quantize(histogram, palette, task);
}
