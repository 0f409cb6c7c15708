// The stage after the operations: it brings the voxels' colours into a palette.
import { createPainter } from '../color/painter.js';
import { Palette } from '../color/palette.js';
import { Histogram, quantize } from '../color/quantize.js';
import { Task } from '../core/task.js';
import { withPadding } from '../grid/grid.js';
import { colorOfVertex, RECORDS_PER_STEP } from '../formats/mesh/writer.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { writeColor } from '../meshing/output.js';
import type { MeshStyle } from '../meshing/to-mesh.js';
import { hasOperations } from '../ops/operations.js';
import { LAYER_SLICES, layerCount, layerWords, WORD_SLICES, wordIndex } from '../volume/bits.js';
import { joinColors, type VoxelColors } from '../volume/colors.js';
import { Field } from '../volume/field.js';
import { streamVolume, type Layer, type VolumeStream } from '../volume/stream.js';
import { countedVolume, Volume } from '../volume/volume.js';
import { headerOf } from '../volume/voxel-grid.js';
import { OuterVoxels } from '../voxelize/outer.js';
import { placeMesh } from '../voxelize/place.js';
import { isMesh, type Job } from './job.js';
import { inPasses, shareProgress } from './progress.js';
import { held, type BitStream, type Voxels } from './sample.js';

/** The most votes of a voxel, times the grid's longest side: a wrong voxel shows less on a finer grid. */
const VOTES_TIMES_SIDE = 1 << 15;
const LEAST_VOTES = 16;
const STEP = 1 << 14;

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

/** Voxels of a mesh vote on its surface, and others have only their own colour. Without a palette, any colour will do. */
async function* recolor(
  stream: VolumeStream,
  palette: number[] | undefined,
  job: Job,
  task: Task,
): AsyncGenerator<Layer> {
  const { input, options } = job;
  const { header } = stream;
  const { dither } = options;
  const report = ({ index }: Layer) => palette && task.report((index + 1) / layerCount(header.dims));
  if (!isMesh(input)) {
    const matcher = palette && new Palette(palette);
    for await (const layer of stream.slabs()) {
      yield matcher ? { ...layer, colors: await matched(layer, header.dims, matcher, dither, task) } : layer;
      report(layer);
    }
    return;
  }

  const placed = options.like && (await placeMesh(input, options, task));
  const votes = palette ? Math.max(LEAST_VOTES, VOTES_TIMES_SIDE / Math.max(...header.dims)) : LEAST_VOTES;
  const grid = placed ? withPadding(placed.grid) : header;
  const painter = await createPainter(placed?.mesh ?? input, grid, task, { palette, dither, votes });
  // Operations lay voxels bare that have no colour yet. Their volume is held whole, so its layers can be listed.
  const layers: Layer[] = [];
  if (hasOperations(options)) for await (const layer of stream.slabs()) layers.push(layer);
  const outer = new OuterVoxels(header.dims);
  try {
    for await (const layer of layers.length > 0 ? layers : stream.slabs()) {
      const mask = layers.length > 0 ? new Int32Array(layer.data) : new Int32Array(layer.data.length);
      const above = layers[layer.index + 1]?.data;
      if (layers.length > 0) await outer.hollow(mask, above && new Int32Array(above), task);
      await forEachColored(layer, header.dims, task, (x, y, z) => {
        mask[wordIndex(header.dims[0], header.dims[1], x, y, z)] |= 1 << (z % WORD_SLICES);
      });
      const colors = await painter?.paint(new Uint32Array(mask.buffer), layer.index);
      report(layer);
      yield { ...layer, colors };
    }
  } finally {
    painter?.close();
  }
}

async function matched(layer: Layer, dims: number[], palette: Palette, dither: boolean | undefined, task: Task) {
  if (!layer.colors) return undefined;
  const rgb = layer.colors.rgb.slice();
  await forEachColored(layer, dims, task, (x, y, z, i) => {
    rgb[i] = dither
      ? palette.dithered(rgb[i], x, y, z + LAYER_SLICES * layer.index)
      : palette.colors[palette.nearest(rgb[i])];
  });
  return { index: layer.colors.index, rgb };
}

/** z is counted from the layer's first slice. */
function forEachColored(
  { colors }: Layer,
  [nx, ny]: number[],
  task: Task,
  use: (x: number, y: number, z: number, place: number) => void,
) {
  const { index = [] } = { ...colors };
  return task.inSteps(index.length, STEP, (from, to) => {
    for (let i = from; i < to; i++) {
      const row = Math.floor(index[i] / nx);
      use(index[i] - row * nx, row % ny, Math.floor(row / ny), i);
    }
  });
}
