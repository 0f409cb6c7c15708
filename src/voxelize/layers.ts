// A volume's layers pass through these stages in turn. Each works in place, and holds at most one layer back.
import type { Painter } from '../color/painter.js';
import { cutAlong, type VoxelWindow } from '../grid/window.js';
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { COLUMN_WORDS, LAYER_SLICES, layerCount, uniteWords } from '../volume/bits.js';
import type { Layer } from '../volume/stream.js';
import type { Pass } from '../grid/engine.js';
import type { Plan } from './plan.js';

/** Gives the empty `data` of a layer. */
export type Allocate = (index: number) => Uint32Array;

export interface DrawnLayer extends Layer {
  /** The surface's own voxels, where they are kept apart from the fill's. */
  surface?: Int32Array;
}

/** Signed words stay small integers in the JavaScript engines, where unsigned ones turn into floats. */
const signed = (data: Uint32Array) => new Int32Array(data.buffer, data.byteOffset, data.length);

/** The union of the plan's fill and surface. With a `painter`, a union's layers have their `surface` too. */
export async function* drawLayers(
  { window, startFill, startSurface }: Plan,
  dims: Vec3,
  allocate: Allocate,
  painter: Painter | undefined,
  task: Task,
): AsyncGenerator<DrawnLayer> {
  const passes: Pass[] = [];
  async function draw(layer: DrawnLayer, part: VoxelWindow): Promise<void> {
    const [first, second] = passes;
    const data = signed(layer.data);
    layer.count = await first.draw(part, data);
    if (!startFill) layer.count -= (await painter?.cutOut?.(layer.data, layer.index)) ?? 0;
    if (second && painter) {
      layer.surface = new Int32Array(data.length);
      await second.draw(part, layer.surface);
      await painter.cutOut?.(new Uint32Array(layer.surface.buffer), layer.index);
      layer.count += await unite(data, layer.surface, task);
    } else if (second) layer.count += await second.draw(part, data);
  }

  try {
    for (const start of [startFill, startSurface]) if (start && window) passes.push(await start());
    const parts = window ? cutAlong(window, 2, LAYER_SLICES) : [];
    for (let index = 0; index < layerCount(dims); index++) {
      const layer: DrawnLayer = { index, data: allocate(index), count: 0 };
      const part = parts.find((window) => Math.floor(window[2] / LAYER_SLICES) === index);
      if (part) await draw(layer, part);
      yield layer;
    }
  } finally {
    for (const pass of passes) pass.dispose?.();
  }
}

export async function* hollowLayers(layers: AsyncIterable<Layer>, dims: Vec3, task: Task): AsyncGenerator<Layer> {
  const outer = new (await import('./outer.js')).OuterVoxels(dims);
  for await (const [layer, above] of withNext(layers)) {
    yield { ...layer, count: await outer.hollow(signed(layer.data), above && signed(above.data), task) };
  }
}

/** Colours the voxels of a surface, and where the layers are `solid` their outer ones. */
export async function* paintLayers(
  layers: AsyncIterable<DrawnLayer>,
  dims: Vec3,
  painter: Painter,
  solid: boolean,
  task: Task,
): AsyncGenerator<Layer> {
  if (!solid) {
    for await (const layer of layers) yield { ...layer, colors: await painter.paint(layer.data, layer.index) };
    return;
  }
  const outer = new (await import('./outer.js')).OuterVoxels(dims);
  const mask = new Uint32Array(dims[0] * dims[1] * COLUMN_WORDS);
  for await (const [{ surface, ...layer }, above] of withNext(layers)) {
    mask.set(layer.data);
    await outer.hollow(signed(mask), above && signed(above.data), task);
    if (surface) await unite(signed(mask), surface, task);
    yield { ...layer, colors: await painter.paint(mask, layer.index) };
  }
}

async function* withNext<T>(items: AsyncIterable<T>): AsyncGenerator<[item: T, next?: T]> {
  let held: T | undefined;
  for await (const item of items) {
    if (held) yield [held, item];
    held = item;
  }
  if (held) yield [held];
}

/** Adds `more` to `data`, and counts the voxels that are new. */
async function unite(data: Int32Array, more: Int32Array, task: Task): Promise<number> {
  let added = 0;
  await task.inSteps(data.length, 1 << 20, (from, to) => (added += uniteWords(data, from, more, from, to - from)));
  return added;
}
