// NIfTI-1 and NIfTI-2, in either byte order: a binary header, then the values, x fastest. Coordinates are RAS.
import { quote } from '../../core/error.js';
import { compose } from '../../core/affine.js';
import { badFile } from '../../io/errors.js';
import type { SourceFile } from '../source-file.js';
import {
  affineOf,
  checkDims,
  readNotes,
  straightSteps,
  type StoredArray,
  type VolumeReader,
} from '../volume/reader.js';
import {
  binaryValues,
  checkChannels,
  checkLength,
  product,
  type NumberArray,
  type ValueType,
} from '../volume/values.js';
import { X_FASTEST } from '../volume/walk.js';
import { Header } from './header.js';
import { labelTableIn } from './label-table.js';
import { DATATYPES, LABEL_INTENT, UNITS } from './layout.js';

export const readNifti: VolumeReader = async (file) => {
  const header = new Header(file.bytes);
  const [axisCount, ...lengths] = header.numbers('dim', 8);
  if (axisCount < 1 || axisCount > 7) throw badFile(`it must have 1 to 7 axes, not ${axisCount}`);
  const shape = lengths.map((length, axis) => (axis < axisCount ? length : 1));
  const table = labelTableIn(header.extensions());
  const isLabels = table || header.numbers('intentCode')[0] === LABEL_INTENT;
  const notes = readNotes({
    up: 'z',
    space: 'ras',
    unit: UNITS[header.numbers('units')[0] & 7],
    kind: isLabels ? 'label' : header.text(header.layout.intentName, 16),
    band: header.numbers('intentParameter')[0],
    ...table,
  });
  return {
    header: { dims: checkDims(shape.slice(0, 3)), affine: placeOf(header), ...notes },
    readNumbers: async (use) => use(await storedArrayOf(file, header, shape)),
  };
};

/** The sform wins over the qform, and without either there is only the spacing. */
function placeOf(header: Header): number[] {
  const [qformCode, sformCode] = header.numbers('formCodes', 2);
  if (sformCode > 0) {
    const rows = header.numbers('sform', 12);
    const column = (i: number) => [rows[i], rows[4 + i], rows[8 + i]];
    return affineOf(column(3), [0, 1, 2].map(column));
  }
  const [mirror, ...given] = header.numbers('pixdim', 4);
  const [dx, dy, dz] = given.map((length) => Math.abs(length) || 1);
  if (qformCode <= 0) return affineOf([0, 0, 0], straightSteps([dx, dy, dz]));
  const [x, y, z, ...centre] = header.numbers('qform', 6);
  // What is left under float32's precision is rounding, and the turn is by 180°.
  const left = 1 - x * x - y * y - z * z;
  const m = Array.from(compose(centre, [x, y, z, left < 1e-7 ? 0 : Math.sqrt(left)], [dx, dy, mirror < 0 ? -dz : dz]));
  return affineOf(centre, [m.slice(0, 3), m.slice(3, 6), m.slice(6, 9)]);
}

/** The fourth axis is time, and those after it hold a voxel's components. */
async function storedArrayOf(file: SourceFile, header: Header, shape: number[]): Promise<StoredArray> {
  if (shape[3] !== 1) throw badFile(`it holds a series of ${shape[3]} volumes; save one of them`);
  const [datatype] = header.numbers('datatype');
  const [kind, size, together = 1] = DATATYPES[datatype] ?? [];
  if (!kind || !size) throw badFile(`its datatype is ${datatype}; save it as integers or floats of up to 64 bits`);
  const type = { kind, size, bigEndian: !header.littleEndian };
  const apart = checkChannels(product(shape.slice(4)));
  if (together > 1 && apart > 1) throw badFile(`it has ${apart} colours or complex numbers a voxel; save one of them`);
  const body = await bodyOf(file, header);
  const channels = { count: together * apart, after: apart > 1 ? 3 : 0 };
  const count = product(shape.slice(0, 3)) * channels.count;
  checkLength([count], type, 'raw', body.length);

  const values = binaryValues([body], type, count);
  const order = { ...X_FASTEST, channels };
  // A slope of 0 means that the values are not scaled, and nibabel writes NaN for the same.
  const [slope, intercept] = header.numbers('scaling', 2).map((value) => (Number.isFinite(value) ? value : 0));
  if (slope === 0 || (slope === 1 && intercept === 0)) return { type, order, pieces: [{ values }] };
  // A CT is often stored from 0 up, with an intercept of −1024. Its numbers are still whole.
  const reach = Math.abs(slope) * 2 ** (8 * size) + Math.abs(intercept);
  const staysWhole = kind !== 'float' && [slope, intercept].every(Number.isInteger) && reach < 2 ** 31;
  const scaledType: ValueType = staysWhole ? { kind: 'int', size: 4 } : { kind: 'float', size: 8 };
  return { type: scaledType, order, pieces: [{ values: scaled(values, slope, intercept) }] };
}

/** The values follow the header, or for a .hdr lie in the .img beside it. */
async function bodyOf({ name, bytes, sibling }: SourceFile, header: Header): Promise<Uint8Array> {
  const [offset] = header.numbers('dataOffset');
  if (!Number.isInteger(offset) || offset < 0) throw badFile(`its values start at the offset ${quote(offset)}`);
  const { magic, size } = header.layout;
  if (header.text(magic, 2) === 'n+') return bytes.subarray(Math.max(offset, size + 4));
  return (await sibling(`${name.replace(/\.hdr(\.gz)?$/i, '')}.img`)).subarray(offset);
}

async function* scaled(values: AsyncIterable<NumberArray>, slope: number, intercept: number) {
  for await (const given of values) {
    const numbers = new Float64Array(given);
    for (let i = 0; i < numbers.length; i++) numbers[i] = numbers[i] * slope + intercept;
    yield numbers;
  }
}
