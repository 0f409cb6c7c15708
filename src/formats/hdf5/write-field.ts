// A field in HDF5: its dataset is the array a[x, y, z], and `names` has the names of its labels.
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import type { Compression, Hdf5File } from '../../io/codecs/hdf5.js';
import type { FieldStream } from '../../volume/field-stream.js';
import { arrayOf, isLong } from '../../volume/number-types.js';
import { denseSlabs, denseType, toLongs, type DenseArray, type DenseSlab } from '../volume/dense.js';
import { labelsNote } from '../volume/notes.js';

/** Thin along z, as so many slices are held while writing, and along x, as so many planes are held while reading. */
const CHUNK: Vec3 = [16, 128, 16];
/** On a very wide grid, chunks get thinner to keep a slab under this many voxels. */
const SLAB_VOXELS = 1 << 26;

export async function writeField(
  file: Hdf5File,
  name: string,
  stream: FieldStream,
  compression: Compression,
  task: Task,
) {
  const { header } = stream;
  const { dims, kind, names, band } = header;
  const [nx, ny] = dims;
  const chunk = dims.map((length, axis) => Math.min(length, CHUNK[axis]));
  chunk[2] = Math.min(chunk[2], Math.floor(SLAB_VOXELS / (nx * ny)));
  const type = denseType(header);
  file.create(name, type, dims, chunk, compression);
  file.setAttribute(name, 'kind', kind);
  if (band !== undefined) file.setAttribute(name, 'band', Float64Array.of(band));
  if (names?.length) file.createTexts('names', names);
  const labels = labelsNote(header);
  if (labels) file.createTexts('labels', [labels]);

  const values = new (arrayOf(type))(chunk[0] * chunk[1] * chunk[2]);
  for await (const slab of denseSlabs(stream, chunk[2], task)) {
    for (let y = 0; y < ny; y += chunk[1]) {
      for (let x = 0; x < nx; x += chunk[0]) {
        const size: Vec3 = [Math.min(chunk[0], nx - x), Math.min(chunk[1], ny - y), slab.depth];
        const box = values.subarray(0, size[0] * size[1] * size[2]);
        // An empty chunk is left out, and reads as zeros.
        const isUsed = transposeBox(slab, dims, y * nx + x, size, box);
        if (isUsed) file.write(name, [x, y, slab.z], size, isLong(type) ? toLongs(box, type) : box);
        await task.pause();
      }
    }
  }
}

/** Copies a box of a slab so that z runs fastest, and says whether any of its values is not 0. */
function transposeBox({ data }: DenseSlab, [nx, ny]: Vec3, first: number, size: Vec3, box: DenseArray): boolean {
  const [width, height, depth] = size;
  let isUsed = false;
  for (let y = 0; y < height; y++) {
    for (let z = 0; z < depth; z++) {
      const row = first + (z * ny + y) * nx;
      for (let x = 0, at = y * depth + z; x < width; x++, at += height * depth) {
        if ((box[at] = data[row + x]) !== 0) isUsed = true;
      }
    }
  }
  return isUsed;
}
