// MetaImage, ITK's own format: a header of text, then the values, x fastest. A .mhd has its values in files beside it.
import { quote } from '../../core/error.js';
import { inflate } from '../../io/deflate.js';
import { badFile } from '../../io/errors.js';
import { numberedNames } from '../../io/numbered-names.js';
import { arrayOf } from '../../volume/number-types.js';
import type { SourceFile } from '../source-file.js';
import { jsonIn } from '../volume/notes.js';
import { affineOf, checkDims, numbersIn, readNotes, type StoredArray, type VolumeReader } from '../volume/reader.js';
import { binaryValues, checkChannels, checkLength, product, textValues, type ValueType } from '../volume/values.js';
import { X_FASTEST } from '../volume/walk.js';
import { ELEMENT_TYPES, isTrue, readHeader, valueOf, type MhaHeader } from './header.js';

export const readMha: VolumeReader = async (file) => {
  const header = readHeader(file.bytes);
  const objectType = valueOf(header, 'ObjectType') ?? 'Image';
  if (!/^image$/i.test(objectType)) throw badFile(`it holds a ${quote(objectType)}, not an image`);
  const [axes] = numbersIn('NDims', valueOf(header, 'NDims'), 1);
  if (![2, 3, 4].includes(axes)) throw badFile(`it has ${axes} axes; save it with three`);
  const sizes = numbersIn('DimSize', valueOf(header, 'DimSize'), axes);
  const dims = checkDims([0, 1, 2].map((axis) => sizes[axis] ?? 1));

  const note = (key: string) => jsonIn(valueOf(header, `VoxelView_${key}`) ?? '');
  const labels = [...header.fields]
    .filter(([key]) => key.startsWith('voxelview_label'))
    .map(([, text]) => jsonIn(text));
  // The numbers are in LPS. In a file of ours, they are turned back into the space that the grid had.
  const space = note('space') === 'ras' ? 'ras' : 'lps';
  const affine = affineIn(header, axes).map((value, i) => (space === 'ras' && i % 4 < 2 ? 0 - value : value));
  const notes = readNotes({
    // In a patient's spaces, z points to the head.
    up: note('up') ?? 'z',
    // ITK's lengths are millimetres.
    unit: note('up') ? note('unit') : (/^[umc]m$/.exec(valueOf(header, 'DistanceUnits') ?? '')?.[0] ?? 'mm'),
    kind: note('kind'),
    band: note('band'),
    labels: labels.length > 0 ? labels : undefined,
  });
  return {
    header: { dims, ...notes, affine, space },
    readNumbers: async (use) => use(await storedArrayOf(file, header, sizes)),
  };
};

/** `TransformMatrix` lists the direction of each axis in turn, and `Offset` is the centre of the first voxel. */
function affineIn(header: MhaHeader, axes: number): number[] {
  const numbers = (count: number, ...keys: string[]) => {
    const text = valueOf(header, ...keys);
    return text === undefined ? [] : numbersIn(keys[0], text, count);
  };
  const spacing = numbers(axes, 'ElementSpacing', 'ElementSize');
  const centre = numbers(axes, 'Offset', 'Position', 'Origin');
  const matrix = numbers(axes * axes, 'TransformMatrix', 'Rotation', 'Orientation');
  const direction = (axis: number, a: number) =>
    matrix.length > 0 && axis < axes && a < axes ? matrix[axis * axes + a] : Number(axis === a);
  return affineOf(
    [0, 1, 2].map((a) => centre[a] ?? 0),
    [0, 1, 2].map((axis) => [0, 1, 2].map((a) => direction(axis, a) * (spacing[axis] ?? 1))),
  );
}

async function storedArrayOf(file: SourceFile, header: MhaHeader, sizes: number[]): Promise<StoredArray> {
  if ((sizes[3] ?? 1) !== 1)
    throw badFile(`it holds a series of volumes, of the sizes ${quote(sizes)}; save one of them`);
  const [channels] = numbersIn('ElementNumberOfChannels', valueOf(header, 'ElementNumberOfChannels') ?? '1', 1);
  const type = typeIn(header);
  const names = dataFiles(header);
  const count = (checkChannels(channels) * product(sizes)) / (names?.length ?? 1);
  if (!Number.isInteger(count)) throw badFile(`its ${names?.length} data files cannot share the sizes ${quote(sizes)}`);
  // The first file is checked before anything is allocated.
  const first = valuesIn(names ? await file.sibling(names[0]) : header.body, header, type, count);
  async function* values() {
    yield* first;
    for (const name of names?.slice(1) ?? []) yield* valuesIn(await file.sibling(name), header, type, count);
  }
  const order = { ...X_FASTEST, channels: channels > 1 ? { count: channels, after: 0 } : undefined };
  return { type, order, pieces: [{ values: values() }] };
}

function typeIn(header: MhaHeader): ValueType {
  const given = valueOf(header, 'ElementType') ?? '';
  const [, type] = ELEMENT_TYPES.find(([name]) => name === given.toUpperCase().replace(/_ARRAY$/, '')) ?? [];
  if (!type) throw badFile(`its ElementType is ${quote(given)}; save it as an integer type, float or double`);
  return {
    kind: type.replace(/\d+/, '') as ValueType['kind'],
    size: arrayOf(type).BYTES_PER_ELEMENT,
    bigEndian: isTrue(valueOf(header, 'BinaryDataByteOrderMSB', 'ElementByteOrderMSB')),
  };
}

/** `ElementDataFile` is `LOCAL`, `LIST` with a name on each later line, a pattern with its range, or one name. */
function dataFiles(header: MhaHeader): string[] | undefined {
  const field = valueOf(header, 'ElementDataFile') as string;
  if (/^local$/i.test(field)) return undefined;
  if (!/^LIST(\s|$)/.test(field)) return numberedNames('ElementDataFile', field) ?? [field];
  const lines = new TextDecoder().decode(header.body).split('\n');
  return lines.map((line) => line.trim()).filter(Boolean);
}

function valuesIn(bytes: Uint8Array, header: MhaHeader, type: ValueType, count: number) {
  const isPacked = isTrue(valueOf(header, 'CompressedData'));
  const storage = isPacked ? 'deflated' : isTrue(valueOf(header, 'BinaryData') ?? 'True') ? 'raw' : 'text';
  // It counts from the start of the file that has the values. −1 means that they end where that file does.
  const [skipped] = numbersIn('HeaderSize', valueOf(header, 'HeaderSize') ?? '0', 1);
  const atEnd = skipped < 0 && storage === 'raw';
  const body = bytes.subarray(atEnd ? -count * type.size : bytes === header.body ? 0 : Math.max(0, skipped));
  checkLength([count], type, storage, body.length);
  if (storage === 'text') return textValues(body, count);
  return binaryValues(isPacked ? inflate(body, body[0] === 0x1f ? 'gzip' : 'deflate') : [body], type, count);
}
