// NIfTI-1 and NIfTI-2, in either byte order: a binary header, then the values, x fastest. Coordinates are RAS.
import { quote } from '../../core/error.js';
import { compose } from '../../core/affine.js';
import { viewOf } from '../../io/bytes.js';
import { badFile, cutOff } from '../../io/errors.js';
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
import {
  COMMENT_EXTENSION,
  LABEL_INTENT,
  NIFTI_1,
  NIFTI_2,
  UNITS,
  WIDTHS,
  type FieldName,
  type Layout,
} from './layout.js';

/** By their code: the kind and the bytes of a number, and the numbers of a colour or of a complex value. */
const DATATYPES: Record<number, [ValueType['kind'], number, number?] | undefined> = {
  2: ['uint', 1],
  4: ['int', 2],
  8: ['int', 4],
  16: ['float', 4],
  32: ['float', 4, 2],
  64: ['float', 8],
  128: ['uint', 1, 3],
  256: ['int', 1],
  512: ['uint', 2],
  768: ['uint', 4],
  1024: ['int', 8],
  1280: ['uint', 8],
  1792: ['float', 8, 2],
  2304: ['uint', 1, 4],
};

class Header {
  readonly layout: Layout;
  readonly littleEndian: boolean;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    const sizeIs = (size: number, littleEndian: boolean) => viewOf(bytes).getInt32(0, littleEndian) === size;
    const layout = [NIFTI_1, NIFTI_2].find(({ size }) => sizeIs(size, true) || sizeIs(size, false));
    if (!layout) throw badFile('its header does not start with its size, 348 or 540');
    if (bytes.length < layout.size) throw cutOff('it ends in its header');
    this.layout = layout;
    this.littleEndian = sizeIs(layout.size, true);
    this.#bytes = bytes;
  }

  numbers(name: FieldName, count = 1): number[] {
    const [offset, type] = this.layout.fields[name];
    const view = viewOf(this.#bytes);
    return Array.from({ length: count }, (_, i) =>
      Number(view[`get${type}`](offset + i * WIDTHS[type], this.littleEndian)),
    );
  }

  text(offset: number, length: number): string {
    return new TextDecoder().decode(this.#bytes.subarray(offset, offset + length)).split('\0', 1)[0];
  }

  /** The text of the first extension, if that is a comment. */
  comment(): string | undefined {
    const start = this.layout.size + 4;
    if (!this.#bytes[this.layout.size] || start + 8 > this.#bytes.length) return undefined;
    const [size, code] = [0, 4].map((at) => viewOf(this.#bytes).getInt32(start + at, this.littleEndian));
    return code === COMMENT_EXTENSION ? this.text(start + 8, Math.max(0, Math.min(size - 8, 1 << 26))) : undefined;
  }
}

export const readNifti: VolumeReader = async (file) => {
  const header = new Header(file.bytes);
  const [axisCount, ...lengths] = header.numbers('dim', 8);
  if (axisCount < 1 || axisCount > 7) throw badFile(`it must have 1 to 7 axes, not ${axisCount}`);
  const shape = lengths.map((length, axis) => (axis < axisCount ? length : 1));
  const notes = readNotes({
    up: 'z',
    space: 'ras',
    unit: UNITS[header.numbers('units')[0] & 7],
    kind: header.numbers('intentCode')[0] === LABEL_INTENT ? 'label' : header.text(header.layout.intentName, 16),
    band: header.numbers('intentParameter')[0],
    names: namesIn(header.comment()),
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

function namesIn(comment = ''): unknown {
  try {
    return (JSON.parse(comment) as { names?: unknown }).names;
  } catch {
    return undefined;
  }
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
  return { type: { kind: 'float', size: 8 }, order, pieces: [{ values: scaled(values, slope, intercept) }] };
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
