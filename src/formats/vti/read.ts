// VTK's XML image: pieces of a grid, each with arrays on its cells or on its points, x fastest.
import { quote } from '../../core/error.js';
import { checkBytes } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { viewOf } from '../../io/bytes.js';
import type { XmlElement } from '../../io/codecs/xml-tree.js';
import { badFile, cutOff } from '../../io/errors.js';
import {
  affineOf,
  checkDims,
  noSuchArray,
  notesOfArray,
  numbersIn,
  readNotes,
  type StoredArray,
  type VolumeReader,
} from '../volume/reader.js';
import { binaryValues, checkChannels, checkLength, isNumberType, product, textValues } from '../volume/values.js';
import type { ValueType } from '../volume/values.js';
import { X_FASTEST, type VoxelBox } from '../volume/walk.js';
import { joinBytes } from '../volume/writer.js';
import { binaryOf, childrenOf, parseVtk, type VtkFile } from './vtk-xml.js';

const LONGEST_NOTE = 1 << 26;
const SECTIONS = ['PointData', 'CellData'];
const AXES = [0, 1, 2];

export const readVti: VolumeReader = async ({ bytes }, task, wanted) => {
  const file = parseVtk(bytes);
  const [image] = childrenOf(file.root, 'ImageData');
  const pieces = childrenOf(image, 'Piece');
  const section = wanted ? SECTIONS.find((name) => arrayOf(pieces[0], name, wanted)) : sectionOf(pieces[0]);
  if (wanted && !section) throw noSuchArray(wanted, arrayNames(pieces[0]));
  if (!section) throw badFile('it has no array on its cells or points');
  const name = arrayOf(pieces[0], section, wanted)?.attributes.Name;
  const notes = await notesOf(file, image, task);
  const onCells = section === 'CellData';
  const whole = boxOf('WholeExtent', image, onCells);
  const firstCentre = whole.start.map((first) => first + (onCells ? 0.5 : 0));
  return {
    header: { dims: checkDims(whole.size), affine: placeOf(image, firstCentre), ...notesFor(name, notes, wanted) },
    readNumbers: async (use) => use(await storedArrayOf(file, pieces, { section, name }, whole, task)),
  };
};

/**
 * Points or cells, whichever have active scalars. If both do it is the points, whose scalars are those that VTK's
 * filters take for the image's.
 */
function sectionOf(piece: XmlElement | undefined): string | undefined {
  const sections = SECTIONS.filter((name) => arrayOf(piece, name));
  const isActive = (name: string) => arrayOf(piece, name, childrenOf(piece, name)[0].attributes.Scalars ?? '\0');
  return sections.find(isActive) ?? sections.at(-1);
}

async function storedArrayOf(
  file: VtkFile,
  elements: XmlElement[],
  { section, name }: { section: string; name?: string },
  whole: VoxelBox,
  task: Task,
): Promise<StoredArray> {
  const pieces = [];
  for (const piece of elements) {
    const { start: first, size } = boxOf('Extent', piece, section === 'CellData');
    const start = first.map((at, axis) => at - whole.start[axis]) as Vec3;
    if (AXES.some((a) => !Number.isInteger(start[a]) || start[a] < 0 || start[a] + size[a] > whole.size[a])) {
      throw badFile(`a piece's Extent, ${quote(piece.attributes.Extent)}, lies outside the WholeExtent`);
    }
    const array = arrayOf(piece, section, name);
    if (!array) throw badFile(`a piece has no array ${quote(name)}`);
    pieces.push({ box: { start, size }, ...(await openArray(file, array, checkDims(size), task)) });
  }
  const found = pieces.reduce((sum, { box }) => sum + product(box.size), 0);
  if (found < product(whole.size)) throw cutOff(`its pieces hold only ${found} of ${whole.size.join(' × ')} voxels`);
  const [{ type, count }] = pieces;
  if (pieces.some((piece) => piece.count !== count || piece.type.kind !== type.kind || piece.type.size !== type.size)) {
    throw badFile(`its pieces differ in the type of the array ${quote(name)}`);
  }
  return { type, order: { ...X_FASTEST, channels: { count, after: 0 } }, pieces };
}

/** The array of that name; by default the active scalars, or else the first that is not VTK's own. */
function arrayOf(piece: XmlElement | undefined, section: string, name?: string): XmlElement | undefined {
  const [data] = childrenOf(piece, section);
  const arrays = childrenOf(data, 'DataArray');
  const named = arrays.find(({ attributes }) => attributes.Name === (name ?? data.attributes.Scalars));
  return named ?? (name ? undefined : arrays.find(({ attributes }) => attributes.Name !== 'vtkGhostType'));
}

const arrayNames = (piece: XmlElement | undefined) =>
  SECTIONS.flatMap((name) => childrenOf(childrenOf(piece, name)[0], 'DataArray')).map(
    ({ attributes }) => attributes.Name ?? '',
  );

/** We name an array for its kind. `kind` also tells of the array that is taken unasked, whatever its name. */
function notesFor(name: string | undefined, { kinds, ...notes }: Awaited<ReturnType<typeof notesOf>>, wanted?: string) {
  const isDescribed = !kinds && (!wanted || wanted === notes.kind);
  return readNotes(
    isDescribed
      ? notes
      : notesOfArray(
          notes,
          kinds?.find((kind) => kind === name),
        ),
  );
}

/** An extent gives the first and the last point of each axis. An axis of one point still has one cell. */
function boxOf(name: string, { attributes }: XmlElement, onCells: boolean): VoxelBox {
  const extent = numbersIn(name, attributes[name], 6);
  const steps = AXES.map((axis) => extent[2 * axis + 1] - extent[2 * axis]);
  return {
    start: AXES.map((axis) => extent[2 * axis]) as Vec3,
    size: steps.map((count) => (onCells ? count || 1 : count + 1)) as Vec3,
  };
}

function placeOf({ attributes }: XmlElement, firstCentre: number[]): number[] {
  const origin = numbersIn('Origin', attributes.Origin ?? '0 0 0', 3);
  const spacing = numbersIn('Spacing', attributes.Spacing ?? '1 1 1', 3);
  const matrix = numbersIn('Direction', attributes.Direction ?? '1 0 0 0 1 0 0 0 1', 9);
  const steps = spacing.map((length, axis) => AXES.map((row) => matrix[3 * row + axis] * (length || 1)));
  const centre = origin.map((at, a) => steps.reduce((sum, step, axis) => sum + step[a] * firstCentre[axis], at));
  return affineOf(centre, steps);
}

/** Checks that an array can hold `size` voxels. `count` is its numbers for each. */
async function openArray(file: VtkFile, array: XmlElement, size: Vec3, task: Task) {
  const { type: name = '', NumberOfComponents = '1', format } = array.attributes;
  const [, kind = '', bits] = /^(U?Int|Float)(8|16|32|64)$/.exec(name) ?? [];
  const type = { kind: kind.toLowerCase(), size: Number(bits) / 8, bigEndian: file.bigEndian } as ValueType;
  if (!isNumberType(type)) throw badFile(`its array has the type ${quote(name)}; save it as integers or floats`);
  const count = checkChannels(Number(NumberOfComponents));
  const shape = [...size, count];
  if (format === 'ascii') {
    const text = new TextEncoder().encode(array.text);
    checkLength(shape, type, 'text', text.length);
    return { type, count, values: textValues(text, product(shape)) };
  }
  const { storage, stored, chunks } = await binaryOf(file, array, task);
  checkLength(shape, type, storage, stored);
  return { type, count, values: binaryValues(chunks, type, product(shape)) };
}

/** The field data that we write, in any encoding, since VTK chooses anew when it saves. Strings end with a 0. */
async function notesOf(file: VtkFile, image: XmlElement, task: Task) {
  const fields = childrenOf(image, 'FieldData')[0]?.children ?? [];
  const arrayNamed = (name: string, type: string) =>
    fields.find(({ attributes: a }) => a.Name === name && a.type === type);
  const bytesIn = async (array: XmlElement) => {
    const parts = [];
    let length = 0;
    for await (const chunk of (await binaryOf(file, array, task)).chunks) {
      checkBytes('its field data', (length += chunk.length), LONGEST_NOTE, 'save it without');
      parts.push(chunk);
    }
    return joinBytes(parts);
  };
  const strings = async (name: string) => {
    const array = arrayNamed(name, 'String');
    if (!array) return undefined;
    const isText = array.attributes.format === 'ascii';
    const bytes = isText ? Uint8Array.from(numbersIn(name, array.text)) : await bytesIn(array);
    return new TextDecoder().decode(bytes).replace(/\0$/, '').split('\0');
  };
  const number = async (name: string) => {
    const array = arrayNamed(name, 'Float64');
    if (!array || array.attributes.format === 'ascii') return array?.text;
    const bytes = await bytesIn(array);
    return bytes.length === 8 ? viewOf(bytes).getFloat64(0, !file.bigEndian) : undefined;
  };
  const notes: Partial<Record<string, string>> = {};
  for (const name of ['up', 'space', 'unit', 'kind', 'labels']) notes[name] = (await strings(name))?.[0];
  const kinds = await strings('kinds');
  const names = (notes.kind || kinds) && (await strings('names'));
  return { ...notes, kind: notes.kind, kinds, names, band: await number('band') };
}
