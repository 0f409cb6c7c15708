import { Task } from '../../task.js';
import { countBits, LAYER_SLICES, layerCount, layerWords } from '../../volume/bits.js';
import { placeOf, type VoxelColors } from '../../volume/colors.js';
import type { Layer } from '../../volume/stream.js';
import { Volume } from '../../volume/volume.js';
import { checkVolumeFormat, type VolumeFormat } from './formats.js';
import { MemorySink } from './sink.js';

/** The bytes of a file that holds `volume`, which may also be a volume's structured clone. */
export async function encodeVolume(
  volume: Volume,
  format: VolumeFormat,
  task = new Task('voxelize'),
): Promise<Uint8Array<ArrayBuffer>> {
  checkVolumeFormat(format);
  const checked = new Volume(volume);
  const sink = new MemorySink();
  // Its writer learns the count only layer by layer, too late to refuse at once.
  if (format === 'vox') sink.reserve(4 * checked.count);
  const { WRITERS } = await import('./write/writers.js');
  await WRITERS[format]({ header: checked, layers: () => layersOf(checked) }, sink, task);
  return sink.bytes();
}

async function* layersOf({ dims, data, colors }: Volume): AsyncGenerator<Layer> {
  const words = layerWords(dims);
  const voxels = dims[0] * dims[1] * LAYER_SLICES;
  for (let index = 0; index < layerCount(dims); index++) {
    const bits = data.subarray(index * words, (index + 1) * words);
    yield { index, data: bits, count: countBits(bits), colors: colors && colorsFrom(colors, index * voxels, voxels) };
  }
}

function colorsFrom(colors: VoxelColors, first: number, count: number): VoxelColors {
  const [from, to] = [placeOf(colors, first), placeOf(colors, first + count)];
  return { index: colors.index.slice(from, to).map((voxel) => voxel - first), rgb: colors.rgb.slice(from, to) };
}
