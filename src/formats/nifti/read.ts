// NIfTI-1, NIfTI-2 and Analyze, in either byte order: a binary header, then the values, x fastest. Coordinates are RAS.
import { quote, VoxelError } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import { isGzipped } from '../../io/bytes.js';
import { badFile } from '../../io/errors.js';
import { gunzip } from '../../io/gunzip.js';
import { formWarnings } from '../../volume/nifti-forms.js';
import type { SourceFile } from '../source-file.js';
import { checkDims, readNotes, type StoredArray, type VolumeReader } from '../volume/reader.js';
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
import { formsOf } from './place.js';

export const readNifti: VolumeReader = async (file, task) => {
  const header = new Header(file.bytes);
  const [axisCount, ...lengths] = header.numbers('dim', 8);
  if (axisCount < 1 || axisCount > 7) throw badFile(`it must have 1 to 7 axes, not ${axisCount}`);
  const shape = lengths.map((length, axis) => (axis < axisCount ? length : 1));
  const dims = checkDims(shape.slice(0, 3));
  const nifti = formsOf(header, dims);
  const notes = readNotes({ up: 'z', space: 'ras', ...(!header.isAnalyze && notesOf(header)) });
  let body: Promise<Uint8Array> | undefined;
  return {
    header: { dims, affine: nifti.affine, nifti, warnings: formWarnings(nifti), usualUnit: 'millimeter', ...notes },
    readNumbers: async (use) => use(await storedArrayOf(header, shape, () => (body ??= bodyOf(file, header, task)))),
  };
};

function notesOf(header: Header) {
  const table = labelTableIn(header.extensions());
  const isLabels = table || header.numbers('intentCode')[0] === LABEL_INTENT;
  return {
    unit: UNITS[header.numbers('units')[0] & 7],
    kind: isLabels ? 'label' : header.text(header.layout.intentName, 16),
    band: header.numbers('intentParameter')[0],
    ...table,
  };
}

/** The fourth axis is time, and those after it hold a voxel's components. */
async function storedArrayOf(header: Header, shape: number[], read: () => Promise<Uint8Array>): Promise<StoredArray> {
  if (shape[3] !== 1) throw badFile(`it holds a series of ${shape[3]} volumes; save one of them`);
  const [datatype] = header.numbers('datatype');
  const [kind, size, together = 1] = DATATYPES[datatype] ?? [];
  if (!kind || !size) throw badFile(`its datatype is ${datatype}; save it as integers or floats of up to 64 bits`);
  const type = { kind, size, bigEndian: !header.littleEndian };
  const apart = checkChannels(product(shape.slice(4)));
  if (together > 1 && apart > 1) throw badFile(`it has ${apart} colours or complex numbers a voxel; save one of them`);
  const body = await read();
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
async function bodyOf({ name, bytes, sibling }: SourceFile, header: Header, task: Task): Promise<Uint8Array> {
  const [offset] = header.numbers('dataOffset');
  if (!Number.isInteger(offset) || offset < 0) throw badFile(`its values start at the offset ${quote(offset)}`);
  const { magic, size } = header.layout;
  if (header.text(magic, 2) === 'n+') return bytes.subarray(Math.max(offset, size + 4));
  const plain = `${name.replace(/\.hdr(\.gz)?$/i, '')}.img`;
  // Either of the two may be gzipped, and mostly both are or neither is.
  const [likely, other] = /\.gz$/i.test(name) ? [`${plain}.gz`, plain] : [plain, `${plain}.gz`];
  const read = async (ref: string) => {
    const found = await sibling(ref);
    return ref !== plain && isGzipped(found) ? gunzip(ref, found, task) : found;
  };
  const isMissing = (error: unknown) => error instanceof VoxelError && error.code === 'load-failed';
  const body = await read(likely).catch((error) =>
    isMissing(error)
      ? read(other).catch((next) => Promise.reject(isMissing(next) ? error : next))
      : Promise.reject(error),
  );
  return body.subarray(offset);
}

async function* scaled(values: AsyncIterable<NumberArray>, slope: number, intercept: number) {
  for await (const given of values) {
    const numbers = new Float64Array(given);
    for (let i = 0; i < numbers.length; i++) numbers[i] = numbers[i] * slope + intercept;
    yield numbers;
  }
}
