// NRRD: a header of text, then the values, the first axis fastest. A .nhdr has its values in files beside it.
import { quote } from '../../core/error.js';
import { inflate, type Chunks } from '../../io/deflate.js';
import { badFile } from '../../io/errors.js';
import { numberedNames } from '../../io/numbered-names.js';
import type { SourceFile } from '../source-file.js';
import { checkDims, numbersIn, readNotes, type StoredArray, type VolumeReader } from '../volume/reader.js';
import { binaryValues, checkChannels, checkLength, product, textValues } from '../volume/values.js';
import type { Storage, ValueType } from '../volume/values.js';
import { X_FASTEST } from '../volume/walk.js';
import { axesOf, placeOf, type Axes } from './grid.js';
import { perAxisWords, readHeader, type NrrdHeader } from './header.js';
import { joinLayers, readSegments } from './segments.js';

const ENCODINGS: [RegExp, Storage][] = [
  [/^raw$/i, 'raw'],
  [/^gz(ip)?$/i, 'deflated'],
  [/^(ascii|te?xt)$/i, 'text'],
];

/** The format knows each type by several of C's names. */
const TYPE_SIZES: [RegExp, number][] = [
  [/^((un)?signed |u)?(char|int8(_t)?)$/i, 1],
  [/^((un)?signed |u)?(short( int)?|int16(_t)?)$/i, 2],
  [/^((un)?signed |u)?(int|int32(_t)?)$|^float$/i, 4],
  [/^((un)?signed |u)?(long ?long( int)?|int64(_t)?)$|^double$/i, 8],
];

export const readNrrd: VolumeReader = async (file, task) => {
  const header = readHeader(file.bytes);
  const { fields, keys } = header;
  const axes = axesOf(header);
  const dims = checkDims([0, 1, 2].map((axis) => axes.sizes[axes.spatial[axis]] ?? 1));
  const units = fields.has('spaceunits') ? perAxisWords(header, 'spaceunits') : perAxisWords(header, 'units');
  const segments = readSegments(keys);
  const isSegmented = segments.length > 0;
  const notes = readNotes({
    // In a patient's spaces, z points to the head.
    up: keys.get('up') ?? (fields.has('space') ? 'z' : 'y'),
    unit: /^"(.*)"$/s.exec(units.at(-1) ?? '')?.[1].replaceAll('\\"', '"'),
    kind: isSegmented ? 'label' : keys.get('kind'),
    band: keys.get('band'),
    names: labelNames(keys),
    labels: isSegmented && segments.map(({ label }) => label),
  });
  // Our own files name a space even for a mesh of no unit, and are told by their key `up`.
  const isScan = /^(left|right|[lr][ap]s)/i.test(fields.get('space') ?? '') && !keys.has('up');
  const stored = () => storedArrayOf(file, header, axes);
  let joined: ReturnType<typeof joinLayers> | undefined;
  const layers = async () => (await (joined ??= joinLayers(segments, stored, task)))();
  return {
    header: { dims, usualUnit: isScan ? 'millimeter' : undefined, ...notes, ...placeOf(header, axes) },
    readNumbers: async (use) => use(await (isSegmented && axes.extra === 0 ? layers() : stored())),
  };
};

/** The names that we write, from the key `label1` on. */
function labelNames(keys: Map<string, string>): string[] | undefined {
  const names: string[] = [];
  for (let name; (name = keys.get(`label${names.length + 1}`)) !== undefined;) names.push(name);
  return names.length > 0 ? names : undefined;
}

async function storedArrayOf(file: SourceFile, header: NrrdHeader, axes: Axes): Promise<StoredArray> {
  const { sizes, extra, isSeries } = axes;
  if (isSeries) throw badFile(`it holds a series of volumes, of the sizes ${quote(sizes)}; save one of them`);
  const channels = extra === undefined ? undefined : { count: checkChannels(sizes[extra]), after: extra };
  const names = dataFiles(header);
  if (names?.length === 0) throw badFile('its list of data files is empty');
  const firstBody = names ? await file.sibling(names[0]) : header.body;
  const typeName = header.fields.get('type') ?? '';
  const type: ValueType = {
    kind: /^(float|double)$/i.test(typeName) ? 'float' : /^u/i.test(typeName) ? 'uint' : 'int',
    size: lookUp(TYPE_SIZES, header, 'type', 'an integer type, float or double'),
    bigEndian: header.fields.get('endian')?.toLowerCase() === 'big',
  };
  const storage = lookUp(ENCODINGS, header, 'encoding', 'raw, gzip or ascii');
  const count = product(sizes) / (names?.length ?? 1);
  if (!Number.isInteger(count)) throw badFile(`its ${names?.length} data files cannot share the sizes ${quote(sizes)}`);
  const valuesOf = (bytes: Uint8Array) => valuesIn(bytes, header, type, storage, count);
  // The first file is checked before anything is allocated.
  const first = valuesOf(firstBody);
  async function* values() {
    yield* first;
    for (const name of names?.slice(1) ?? []) yield* valuesOf(await file.sibling(name));
  }
  return { type, order: { ...X_FASTEST, channels }, pieces: [{ values: values() }] };
}

function lookUp<T>(choices: [RegExp, T][], { fields }: NrrdHeader, name: string, expected: string): T {
  const choice = choices.find(([pattern]) => pattern.test(fields.get(name) ?? ''));
  if (!choice) throw badFile(`its ${name} is ${quote(fields.get(name) ?? '')}; save it as ${expected}`);
  return choice[1];
}

/** `data file` is one name, a list, or a pattern such as `slice%03d.raw` with a first number, a last one and a step. */
function dataFiles({ fields, listedFiles }: NrrdHeader): string[] | undefined {
  const field = fields.get('datafile');
  if (field === undefined) return undefined;
  if (/^LIST\b/.test(field)) return listedFiles;
  return numberedNames('data file', field) ?? [field];
}

function valuesIn(bytes: Uint8Array, header: NrrdHeader, type: ValueType, storage: Storage, count: number) {
  const [lineSkip, byteSkip] = ['line', 'byte'].map(
    (unit) => numbersIn(`${unit} skip`, header.fields.get(`${unit}skip`) ?? '0', 1)[0],
  );
  let start = 0;
  for (let line = 0; line < lineSkip && start < bytes.length; line++) {
    start = bytes.indexOf(header.lineEnd, start) + 1 || bytes.length;
  }
  let body = bytes.subarray(start);
  // A skip of −1 means that the values end where the file does.
  if (storage !== 'deflated') body = body.subarray(byteSkip < 0 ? -count * type.size : byteSkip);
  checkLength([count], type, storage, body.length);
  if (storage === 'text') return textValues(body, count);
  return binaryValues(storage === 'raw' ? [body] : skip(inflate(body, 'gzip'), byteSkip), type, count);
}

async function* skip(chunks: Chunks, count: number): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    yield chunk.subarray(Math.max(0, count));
    count -= chunk.length;
  }
}
