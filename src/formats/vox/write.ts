// MagicaVoxel's .vox: models of up to 256³ with four bytes a voxel, a scene graph that places them, and a palette.
import { checkBytes } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { say } from '../../core/wording.js';
import { LAYER_SLICES } from '../../volume/bits.js';
import type { Sink } from '../../io/sink.js';
import { BOX_ATTRIBUTE, defaultPalette, MODEL_SIDE } from './conventions.js';
import { choosePalette, type VoxPalette } from './palette.js';
import { fillTile, tileAt, turn, type Tile } from './model.js';
import { bytesOf, utf8, type Writer } from '../volume/writer.js';

/** A chunk's size is a signed 32-bit number. */
const MAX_VOX_BYTES = 2 ** 31 - 1;
const TOO_LARGE_ADVICE = say`use a {surface}, a smaller {size} or another format`;
/** MagicaVoxel's world ends near this far from its middle. */
const WORLD_REACH = 1000;
/** The file's magic and version, and the head of the chunk that holds all others. */
const HEAD_BYTES = 20;

type PlacedTile = Pick<Tile, 'corner' | 'size'>;
type ChunkField = number | string | Record<string, string>;

export const writeVox: Writer = async (stream, sink, task) => {
  const { header } = stream;
  const placed: PlacedTile[] = [];
  const waiting = new Map<string, Tile>();
  const flush = async (palette?: VoxPalette) => {
    for (const model of waiting.values()) {
      await writeModel(model, palette, sink, task);
      placed.push({ corner: model.corner, size: model.size });
    }
    waiting.clear();
  };

  sink.write(new Uint8Array(HEAD_BYTES));
  const colors: Uint32Array[] = [];
  let bytes = 0;
  for await (const layer of stream.slabs()) {
    bytes += 4 * layer.count;
    checkBytes('the .vox file', bytes, MAX_VOX_BYTES, TOO_LARGE_ADVICE);
    sink.reserve(bytes);
    const z = layer.index * LAYER_SLICES;
    // With colours, all models wait for the palette.
    if (z % MODEL_SIDE === 0 && colors.length === 0) await flush();
    if (layer.colors?.rgb.length) colors.push(layer.colors.rgb);
    for (let y = 0; y < header.dims[1] && layer.count > 0; y += MODEL_SIDE) {
      for (let x = 0; x < header.dims[0]; x += MODEL_SIDE) {
        const start: Vec3 = [x, y, z - (z % MODEL_SIDE)];
        const model = waiting.get(`${start}`) ?? tileAt(header, start);
        await fillTile(model, header, layer, task);
        if (model.parts.length > 0) waiting.set(`${start}`, model);
      }
    }
  }
  if (bytes === 0) waiting.set('empty', tileAt(header, [0, 0, 0]));
  const palette = colors.length > 0 ? await choosePalette(colors, task) : undefined;
  await flush(palette);

  const dims = turn(header, header.dims);
  if (Math.max(...dims) > MODEL_SIDE) writeScene(placed, dims, sink);
  writePalette(palette?.colors ?? defaultPalette(), sink);
  checkBytes('the .vox file', sink.size, MAX_VOX_BYTES, TOO_LARGE_ADVICE);
  sink.write(Uint8Array.of(...utf8('VOX '), ...int32s(150), ...utf8('MAIN'), ...int32s(0, sink.size - HEAD_BYTES)), 0);
};

async function writeModel(
  { size, parts }: Tile,
  palette: VoxPalette | undefined,
  sink: Sink,
  task: Task,
): Promise<void> {
  const count = parts.reduce((sum, { voxels }) => sum + voxels.length, 0);
  writeChunk('SIZE', size, sink);
  sink.write(Uint8Array.of(...utf8('XYZI'), ...int32s(4 + 4 * count, 0, count)));
  for (const { voxels, rgb } of parts) {
    await task.inSteps(voxels.length, 1 << 14, (from, to) => {
      if (!palette) return;
      for (let i = from; i < to; i++) voxels[i] = (voxels[i] & 0xffffff) | ((rgb ? palette.indexOf(rgb[i]) : 1) << 24);
    });
    sink.write(bytesOf(voxels));
  }
}

/** A transform, a group, and a transform and a shape for each model. The volume stands centred on the ground. */
function writeScene(models: PlacedTile[], dims: Vec3, sink: Sink): void {
  const lowest = dims.map((length, axis) => (axis === 2 && length <= WORLD_REACH ? 0 : -(length >> 1)));
  const nodeOf = (model: number) => 2 + 2 * model;
  writeChunk('nTRN', [0, { [BOX_ATTRIBUTE]: [...lowest, ...dims].join(' ') }, 1, -1, -1, 1, {}], sink);
  writeChunk('nGRP', [1, {}, models.length, ...models.map((_, model) => nodeOf(model))], sink);
  for (const [model, { corner, size }] of models.entries()) {
    const pivot = corner.map((at, axis) => lowest[axis] + at + (size[axis] >> 1));
    writeChunk('nTRN', [nodeOf(model), {}, nodeOf(model) + 1, -1, 0, 1, { _t: pivot.join(' ') }], sink);
    writeChunk('nSHP', [nodeOf(model) + 1, {}, 1, model, {}], sink);
  }
  writeChunk('LAYR', [0, {}, -1], sink);
}

/** Entry i is r g b a of the colour index i + 1. */
function writePalette(colors: Uint32Array, sink: Sink): void {
  const entries = Array.from({ length: 256 }, (_, i) => colors[i + 1] ?? 0);
  const rgba = entries.map((rgb) => (rgb >> 16) | (rgb & 0xff00) | ((rgb & 0xff) << 16) | (0xff << 24));
  writeChunk('RGBA', rgba, sink);
}

function writeChunk(id: string, fields: ChunkField[], sink: Sink): void {
  const content = Uint8Array.from(fields.flatMap(encodeField));
  sink.write(Uint8Array.of(...utf8(id), ...int32s(content.length, 0)));
  sink.write(content);
}

function encodeField(field: ChunkField): number[] {
  if (typeof field === 'number') return [...int32s(field)];
  if (typeof field === 'string') return [...int32s(field.length), ...utf8(field)];
  const entries = Object.entries(field);
  return [entries.length, ...entries.flat()].flatMap(encodeField);
}

const int32s = (...values: number[]) => bytesOf(Int32Array.from(values));
