// Gives the voxels of a stream new colours, layer by layer.
import { createPainter } from '../color/painter.js';
import { Palette } from '../color/palette.js';
import type { Task } from '../core/task.js';
import { withPadding } from '../grid/grid.js';
import { hasOperations } from '../ops/operations.js';
import { LAYER_SLICES, layerCount, WORD_SLICES, wordIndex } from '../volume/bits.js';
import type { Layer, VolumeStream } from '../volume/stream.js';
import { OuterVoxels } from '../voxelize/outer.js';
import { placeMesh } from '../voxelize/place.js';
import { isMesh, type Job } from './job.js';

/** The most votes of a voxel, times the grid's longest side: a wrong voxel shows less on a finer grid. */
const VOTES_TIMES_SIDE = 1 << 15;
const LEAST_VOTES = 16;
const STEP = 1 << 14;

/** Voxels of a mesh vote on its surface, and others have only their own colour. Without a palette, any colour will do. */
export async function* recolor(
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
