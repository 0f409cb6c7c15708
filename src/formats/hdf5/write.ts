// HDF5: `data` holds a volume's packed bits as they are. `color_voxels` (x, y, z) and `colors` (r, g, b) have a row for each
// voxel with a colour.
import type { Compression, Hdf5File } from '../../io/codecs/hdf5.js';
import { messageOf } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import type { Sink } from '../../io/sink.js';
import { COLUMN_WORDS, LAYER_SLICES, layerCount } from '../../volume/bits.js';
import type { FieldStream } from '../../volume/field-stream.js';
import { isDistance } from '../../volume/field.js';
import { transposed } from '../../volume/orientation.js';
import { isTurned } from '../../volume/placement.js';
import type { Layer, VolumeStream } from '../../volume/stream.js';
import type { GridHeader } from '../../volume/voxel-grid.js';
import { isFieldStream, type VoxelHeader, type VoxelStream, type Writer } from '../volume/writer.js';
import { writeField } from './write-field.js';

/** Columns on a side of a chunk, which makes 256 KiB. */
const TILE = 128;
const COLOR_ROWS = 1 << 14;

export const writeHdf5: Writer<VoxelStream> = (stream, sink, task) =>
  writeCompressed([stream.header], sink, async (file, compression) => {
    if (!isFieldStream(stream)) return writeVolume(file, stream, compression, task);
    await writeField(file, 'data', stream, compression, task);
    describeGrid(file, 'data', stream.header);
  });

/** Each field is a dataset that is named for its kind, and `kinds` lists them. */
export const writeHdf5Fields: Writer<FieldStream[]> = (streams, sink, task) => {
  const headers = streams.map(({ header }) => header);
  return writeCompressed(headers, sink, async (file, compression) => {
    file.createTexts(
      'kinds',
      headers.map(({ kind }) => kind),
    );
    for (const stream of streams) {
      await writeField(file, stream.header.kind, stream, compression, task);
      describeGrid(file, stream.header.kind, stream.header);
    }
  });
};

async function writeCompressed(
  headers: VoxelHeader[],
  sink: Sink,
  fill: (file: Hdf5File, compression: Compression) => Promise<void>,
): Promise<void> {
  const { writeFile } = await import('../../io/codecs/hdf5.js');
  const attempt = (compression: Compression) => writeFile(sink, (file) => fill(file, compression));
  // h5wasm makes every filter mandatory, and LZF fails on a chunk that it cannot shrink, such as one of unlike floats.
  const isUnlike = ({ kind, band }: VoxelHeader) => kind === 'values' || (isDistance(kind) && band === undefined);
  if (headers.some(isUnlike)) return attempt('gzip');
  try {
    await attempt('lzf');
  } catch (error) {
    if (!messageOf(error).includes('output pipeline failed')) throw error;
    sink.clear();
    await attempt('gzip');
  }
}

function describeGrid(file: Hdf5File, name: string, header: GridHeader): void {
  const { dims, origin, voxelSize, affine, space, up, unit } = header;
  file.setAttribute(name, 'dims', Int32Array.from(dims));
  file.setAttribute(name, 'origin', Float64Array.from(origin));
  file.setAttribute(name, 'voxel_size', Float64Array.from(voxelSize));
  file.setAttribute(name, 'up', up);
  if (unit) file.setAttribute(name, 'unit', unit);
  if (space !== 'lps') file.setAttribute(name, 'space', space);
  if (isTurned(header)) file.setAttribute(name, 'affine', Float64Array.from(transposed(affine)), [4, 4]);
}

async function writeVolume(file: Hdf5File, stream: VolumeStream, compression: Compression, task: Task): Promise<void> {
  const { dims } = stream.header;
  const [nx, ny] = dims;
  const chunk = [1, Math.min(TILE, ny), Math.min(TILE, nx), COLUMN_WORDS];
  file.create('data', 'uint32', [layerCount(dims), ny, nx, COLUMN_WORDS], chunk, compression);
  describeGrid(file, 'data', stream.header);
  for await (const layer of stream.slabs()) {
    if (layer.count > 0) await writeBits(file, dims, layer, task);
    await writeColors(file, dims, layer, task);
  }
}

/** An empty chunk is left out, and reads as zeros. */
async function writeBits(file: Hdf5File, [nx, ny]: Vec3, { index, data }: Layer, task: Task): Promise<void> {
  const tile = new Uint32Array(Math.min(TILE, nx) * Math.min(TILE, ny) * COLUMN_WORDS);
  for (let y = 0; y < ny; y += TILE) {
    for (let x = 0; x < nx; x += TILE) {
      const [width, height] = [Math.min(TILE, nx - x), Math.min(TILE, ny - y)];
      for (let row = 0; row < height; row++) {
        const first = ((y + row) * nx + x) * COLUMN_WORDS;
        tile.set(data.subarray(first, first + width * COLUMN_WORDS), row * width * COLUMN_WORDS);
      }
      const words = tile.subarray(0, width * height * COLUMN_WORDS);
      if (!isEmpty(words)) file.write('data', [index, y, x], [1, height, width, COLUMN_WORDS], words);
      await task.pause();
    }
  }
}

function isEmpty(words: Uint32Array): boolean {
  for (let i = 0; i < words.length; i += COLUMN_WORDS)
    if (words[i] | words[i + 1] | words[i + 2] | words[i + 3]) return false;
  return true;
}

async function writeColors(file: Hdf5File, [nx, ny]: Vec3, { index: layer, colors }: Layer, task: Task): Promise<void> {
  if (!colors?.rgb.length) return;
  const { index, rgb } = colors;
  await task.inSteps(rgb.length, 4 * COLOR_ROWS, (from, to) => {
    const voxels = new Uint16Array(3 * (to - from));
    const channels = new Uint8Array(voxels.length);
    for (let i = from, at = 0; i < to; i++, at += 3) {
      const row = Math.floor(index[i] / nx);
      voxels[at] = index[i] - row * nx;
      voxels[at + 1] = row % ny;
      voxels[at + 2] = layer * LAYER_SLICES + Math.floor(row / ny);
      for (let channel = 0; channel < 3; channel++) channels[at + channel] = rgb[i] >> (16 - 8 * channel);
    }
    appendRows(file, 'color_voxels', voxels);
    appendRows(file, 'colors', channels);
  });
}

function appendRows(file: Hdf5File, name: string, values: Uint16Array | Uint8Array): void {
  const before = file.dataset(name)?.shape[0];
  if (before === undefined)
    file.create(name, values instanceof Uint8Array ? 'uint8' : 'uint16', [0, 3], [COLOR_ROWS, 3], 'gzip');
  const rows = values.length / 3;
  file.resize(name, [(before ?? 0) + rows, 3]);
  file.write(name, [before ?? 0], [rows, 3], values);
}
