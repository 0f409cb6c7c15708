// NumPy's .npz: a zip of .npy files. The volume is `voxels`, or else the only array with three axes.
import { quote } from '../../core/error.js';
import { BEST_RATIO, checkBytes, MAX_BINARY_BYTES } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { viewOf } from '../../io/bytes.js';
import { listZip, type ZipPart } from '../../io/codecs/zip.js';
import { badFile, orBadFile } from '../../io/errors.js';
import { transposed } from '../../volume/orientation.js';
import { dimsOfShape, LONGEST_HEADER, parseNpy, squeeze, storedArrayOf, type NpyArray } from '../npy/read.js';
import { readNotes, type VolumeReader } from '../volume/reader.js';
import { product } from '../volume/values.js';

/** The arrays beside `voxels` are read only up to this size. */
const LONGEST_NOTE = 1 << 26;
/** Among more arrays than this, the volume must have its name. */
const MOST_SEARCHED = 256;
const DAMAGED = 'its zip is damaged or cut off';

export const readNpz: VolumeReader = async ({ bytes }, task) => {
  const listed = await orBadFile(DAMAGED, () => listZip(bytes));
  if (listed.some(({ size }) => size > BEST_RATIO * bytes.length)) throw badFile(DAMAGED);
  const parts = new Map(
    listed.filter(({ name }) => name.endsWith('.npy')).map((part) => [part.name.slice(0, -4), part]),
  );
  const voxels = parts.get('voxels') ?? (await onlyVolume(parts, task));
  const note = async (name: string) => {
    const part = parts.get(name);
    return part && part !== voxels && part.size <= LONGEST_NOTE ? readArray(part, task) : undefined;
  };
  const texts = async (name: string) => textsOf(await note(name));
  const numbers = async (name: string, ...counts: number[]) => numbersOf(name, await note(name), counts);
  const triple = async (name: string) => {
    const given = await numbers(name, 3, 1);
    return given && ([given[0], given[1] ?? given[0], given[2] ?? given[0]] as Vec3);
  };

  const kind = (await texts('kind'))?.[0];
  const affine = await numbers('affine', 16);
  const header = {
    dims: dimsOfShape((await readArray(voxels, task, LONGEST_HEADER)).shape),
    ...(affine ? { affine } : { origin: await triple('origin'), voxelSize: await triple('voxel_size') }),
    // Other programs keep a transform of another shape under this name.
    transform: product((await note('transform'))?.shape ?? []) === 16 ? await numbers('transform', 16) : undefined,
    ...readNotes({
      up: (await texts('up'))?.[0],
      space: (await texts('space'))?.[0],
      unit: (await texts('unit'))?.[0],
      kind,
      names: await texts('names'),
      labels: (await texts('labels'))?.[0],
      band: kind && (await numbers('band', 1))?.[0],
    }),
  };
  return { header, readNumbers: async (use) => use(storedArrayOf(await readArray(voxels, task))) };
};

async function onlyVolume(parts: Map<string, ZipPart>, task: Task): Promise<ZipPart> {
  const found = [];
  for (const part of parts.size <= MOST_SEARCHED ? parts.values() : []) {
    if (squeeze((await readArray(part, task, LONGEST_HEADER)).shape).length === 3) found.push(part);
  }
  if (found.length === 1) return found[0];
  const arrays = quote([...parts.keys()]);
  throw badFile(
    `its arrays are ${arrays}, and ${found.length || 'none'} of them could be the volume; name that "voxels"`,
  );
}

/** Unpacks an array, or only its first `most` bytes. */
async function readArray(part: ZipPart, task: Task, most = Infinity): Promise<NpyArray> {
  const size = Math.min(part.size, most);
  checkBytes(`its array ${quote(part.name)}`, size, MAX_BINARY_BYTES, 'crop it or use a smaller type');
  const bytes = new Uint8Array(size);
  let length = 0;
  const hasEnough = () => length === size && size < part.size;
  const take = async (chunk: Uint8Array) => {
    const wanted = chunk.subarray(0, size - length);
    bytes.set(wanted, length);
    length += wanted.length;
    if (hasEnough()) throw new Error('the rest is not needed');
    await task.pause();
  };
  await orBadFile(DAMAGED, () => part.read(take).catch((error) => hasEnough() || Promise.reject(error)));
  return parseNpy(bytes.subarray(0, length));
}

/** The numbers of a small array. Those of a matrix come column by column. */
async function numbersOf(name: string, array: NpyArray | undefined, counts: number[]): Promise<number[] | undefined> {
  if (!array) return undefined;
  if (!counts.includes(product(array.shape))) {
    throw badFile(`its array "${name}" must have ${counts[0]} numbers, but has the shape ${quote(array.shape)}`);
  }
  const numbers: number[] = [];
  for await (const values of storedArrayOf(array).pieces[0].values) numbers.push(...values);
  return numbers.length === 16 && !(array.isFortran && array.shape.length === 2) ? transposed(numbers) : numbers;
}

/** The strings of an array of UTF-32, which are padded with zeros to one width. */
function textsOf(array: NpyArray | undefined): string[] | undefined {
  const [, endian, characters] = /^([<>])U([1-9]\d*)$/.exec(array?.description ?? '') ?? [];
  if (!array || !characters) return undefined;
  const [width, count] = [Number(characters), product(array.shape)];
  if (!(Number.isInteger(count) && count >= 0 && 4 * width * count <= array.body.length)) throw badFile(DAMAGED);
  const view = viewOf(array.body);
  return Array.from({ length: count }, (_, i) => {
    let text = '';
    for (let at = i * width; at < (i + 1) * width; at++) {
      const code = view.getUint32(4 * at, endian === '<');
      if (code === 0 || code > 0x10ffff) break;
      text += String.fromCodePoint(code);
    }
    return text;
  });
}
