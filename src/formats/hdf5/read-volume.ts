// An HDF5 volume: `data` holds packed bits of shape (layers, ny, nx, 4), or else a value for each voxel, as a[x, y, z].
import type { Dataset, Hdf5File } from '../../io/codecs/hdf5.js';
import { quote, VoxelError } from '../../core/error.js';
import type { SourceFile } from '../source-file.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { say } from '../../core/wording.js';
import { COLUMN_WORDS, LAYER_SLICES, layerCount } from '../../volume/bits.js';
import type { VoxelColors } from '../../volume/colors.js';
import { MOST_NAMES } from '../../volume/labels.js';
import { transposed } from '../../volume/orientation.js';
import { checkStored, needDataset, readInSteps, toNumbers, valueCount, volumeIn, withHdf5 } from './open.js';
import { badFile } from '../../io/errors.js';
import { pauseAt } from '../../io/collect.js';
import { dimsOfShape } from '../npy/read.js';
import { checkDims, noSuchArray, readNotes, type FileHeader, type VolumeReader } from '../volume/reader.js';
import { binaryValues } from '../volume/values.js';
import { Z_FASTEST } from '../volume/walk.js';

const isPacked = ({ shape }: Dataset) => shape.length === 4 && shape[3] === COLUMN_WORDS;

export const readHdf5Volume: VolumeReader = async (source, task, wanted) => {
  // A file is open only while it is lent, so it is opened again for its voxels.
  const withData = <T>(use: (file: Hdf5File, data: ReturnType<typeof needDataset>) => Promise<T>) =>
    withHdf5(source, task, (file) => {
      if (wanted && !file.dataset(wanted)) throw noSuchArray(wanted, file.names());
      const name = wanted ?? volumeIn(file);
      if (name) return use(file, needDataset(file, name, source.name));
      if (file.dataset('vertices')) throw badFile('it holds a mesh, not a volume; voxelize it');
      const problem = `it has no dataset "data"; it holds ${quote(file.names())}`;
      throw new VoxelError('bad-file', say`${problem}, of which {array} picks one`);
    });
  const { header, packed } = await withData(async (file, data) => ({
    header: headerOf(file, data),
    packed: isPacked(data),
  }));
  if (packed) {
    const readBits = () =>
      withData(async (file, dataset) => {
        checkStored(dataset, source, { sparse: true });
        const data = await readWords(file, dataset, task);
        return { data, colors: file.dataset('color_voxels') && (await readColors(file, header.dims, source, task)) };
      });
    return { header, readBits };
  }
  return {
    header,
    readNumbers: (use) =>
      withData((file, dataset) => {
        checkStored(dataset, source, { sparse: true });
        const values = binaryValues(readInSteps(file, dataset, task), dataset, valueCount(dataset));
        return use({ type: dataset, order: Z_FASTEST, pieces: [{ values }] });
      }),
  };
};

function headerOf(file: Hdf5File, dataset: Dataset): FileHeader {
  const { shape, kind, size } = dataset;
  const packed = isPacked(dataset);
  if (packed && (size !== 4 || kind === 'float')) throw badFile('"data" must hold its packed bits as uint32');
  const dims = packed ? packedDims(file, dataset) : dimsOfShape(shape);
  const notes = readNotes({
    up: attributeOf(file, dataset, 'up'),
    space: attributeOf(file, dataset, 'space'),
    unit: attributeOf(file, dataset, 'unit'),
    kind: packed ? undefined : attributeOf(file, dataset, 'kind'),
    band: numbersOf(file, dataset, 'band')?.[0],
    // Of several fields, these tell of the labels.
    ...(['data', 'label'].includes(dataset.name) && {
      names: file.texts('names', MOST_NAMES),
      labels: file.texts('labels', 1)?.[0],
    }),
  });
  const affine = numbersOf(file, dataset, 'affine');
  if (affine?.length === 16) return { dims, affine: transposed(affine), ...notes };
  // glitter writes no attributes, and its grid is the cube [-1, 1]³.
  const origin = tripleOf(file, dataset, 'origin') ?? (packed ? [-1, -1, -1] : undefined);
  const voxelSize = tripleOf(file, dataset, 'voxel_size') ?? (packed ? (dims.map((n) => 2 / n) as Vec3) : undefined);
  return { dims, origin, voxelSize, ...notes };
}

const attributeOf = (file: Hdf5File, dataset: Dataset, name: string) =>
  file.attribute(dataset.name, name) ?? file.attribute('/', name);

function numbersOf(file: Hdf5File, dataset: Dataset, name: string): number[] | undefined {
  const attribute = attributeOf(file, dataset, name);
  if (attribute === undefined) return undefined;
  return typeof attribute === 'string' ? [] : Array.from(toNumbers(attribute, attribute.bytes));
}

/** One number stands for three. */
function tripleOf(file: Hdf5File, dataset: Dataset, name: string): Vec3 | undefined {
  const numbers = numbersOf(file, dataset, name);
  if (!numbers) return undefined;
  if (numbers.length !== 1 && numbers.length !== 3) throw badFile(`the attribute "${name}" must be three numbers`);
  return [numbers[0], numbers[1] ?? numbers[0], numbers[2] ?? numbers[0]];
}

function packedDims(file: Hdf5File, dataset: Dataset): Vec3 {
  const { shape } = dataset;
  const [layers, ny, nx] = shape;
  const dims = checkDims(tripleOf(file, dataset, 'dims') ?? [nx, ny, layers * LAYER_SLICES]);
  if (dims[0] === nx && dims[1] === ny && layerCount(dims) === layers) return dims;
  throw badFile(`the attribute "dims", ${quote(dims)}, does not fit the shape of "data", ${quote(shape)}`);
}

async function readWords(file: Hdf5File, dataset: Dataset, task: Task): Promise<Uint32Array> {
  const [layers, ny, nx] = dataset.shape;
  const data = new Uint32Array(layers * ny * nx * COLUMN_WORDS);
  let at = 0;
  for await (const bytes of readInSteps(file, dataset, task, 1)) {
    data.set(new Uint32Array(bytes.buffer), at);
    at += bytes.length / 4;
    await pauseAt(task, at / data.length);
  }
  return data;
}

async function readColors(file: Hdf5File, dims: Vec3, source: SourceFile, task: Task): Promise<VoxelColors> {
  const [voxels, colors] = ['color_voxels', 'colors'].map((name) => needDataset(file, name, source.name));
  const [count] = voxels.shape;
  if ([voxels, colors].some(({ shape }) => `${shape}` !== `${count},3`) || count > dims[0] * dims[1] * dims[2]) {
    throw badFile('"color_voxels" and "colors" must both have the shape (N, 3), with a row for each coloured voxel');
  }
  checkStored(voxels, source);
  checkStored(colors, source);
  const eachRow = async (dataset: Dataset, take: (row: number, a: number, b: number, c: number) => void) => {
    let row = 0;
    for await (const bytes of readInSteps(file, dataset, task)) {
      const values = toNumbers(dataset, bytes);
      for (let i = 0; i < values.length; i += 3) take(row++, values[i], values[i + 1], values[i + 2]);
    }
  };
  const index = new Float64Array(count);
  await eachRow(voxels, (row, x, y, z) => {
    index[row] = x + dims[0] * (y + dims[1] * z);
    const inside = Math.min(x, y, z) >= 0 && x < dims[0] && y < dims[1] && z < dims[2];
    if (inside && (row === 0 || index[row] > index[row - 1])) return;
    throw badFile(`row ${row} of "color_voxels" lies outside the grid, or out of the order z, y, x`);
  });
  const rgb = new Uint32Array(count);
  await eachRow(colors, (row, r, g, b) => (rgb[row] = ((r & 255) << 16) | ((g & 255) << 8) | (b & 255)));
  return { index, rgb };
}
