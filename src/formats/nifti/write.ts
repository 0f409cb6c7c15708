// NIfTI-1 in one file. Its coordinates are always RAS.
import type { Vec3 } from '../../core/types.js';
import { millimetresIn } from '../../core/units.js';
import { viewOf } from '../../io/bytes.js';
import { labelsOf } from '../../volume/labels.js';
import type { NumberType } from '../../volume/number-types.js';
import { directionsOf, inSpace, isSheared } from '../../volume/orientation.js';
import { headerOf } from '../../volume/voxel-grid.js';
import { bytesPerVoxel, denseType, writeDense } from '../volume/dense.js';
import { labelsNote } from '../volume/notes.js';
import { valueTypeOf } from '../volume/values.js';
import { utf8, type VoxelHeader, type VoxelStream, type Writer } from '../volume/writer.js';
import { COMMENT_EXTENSION, DATATYPES, LABEL_INTENT, NIFTI_1, UNITS, WIDTHS, type FieldName } from './layout.js';

/** The code of a form that gives the scanner's own coordinates. */
const SCANNER = 1;
const UNITLESS_KINDS = ['fraction', 'label', 'values'];
/** After the header come four bytes, of which the first says whether extensions follow. */
const EXTENSIONS_START = NIFTI_1.size + 4;

export const writeNifti: Writer<VoxelStream> = (stream, sink, task, options) =>
  writeDense(stream, sink, task, { head: headOf(stream.header), gzip: options?.compress });

function headOf(given: VoxelHeader): Uint8Array {
  // A unit that NIfTI has no code for would be taken for millimetres, so the grid and its lengths are scaled to those.
  const scale = unitCode(given.unit) === 0 ? (millimetresIn(given.unit) ?? 1) : 1;
  const header = scale === 1 ? given : inMillimetres(given, scale);
  const { dims, unit, kind, names, band = 0 } = header;
  const labels = labelsNote(header) && labelsOf(header);
  const comment = (names ?? labels) ? utf8(JSON.stringify({ names, labels })) : undefined;
  const extensionSize = comment ? 16 * Math.ceil((8 + comment.length) / 16) : 0;
  const head = new Uint8Array(EXTENSIONS_START + extensionSize);
  const view = viewOf(head);
  const set = (name: FieldName, ...values: number[]) => {
    const [offset, type] = NIFTI_1.fields[name];
    values.forEach((value, i) => view[`set${type}`](offset + i * WIDTHS[type], value, true));
  };

  view.setInt32(0, NIFTI_1.size, true);
  set('dim', 3, ...dims, 1, 1, 1, 1);
  set('datatype', datatypeOf(denseType(header)));
  set('bitsPerVoxel', 8 * bytesPerVoxel(header));
  set('dataOffset', head.length);
  set('scaling', kind && !UNITLESS_KINDS.includes(kind) ? scale : 1, 0);
  set('pixdim', ...new Array<number>(8).fill(1));
  const forms = header.nifti ?? formsFor(header);
  for (const name of ['formCodes', 'pixdim', 'qform', 'sform'] as const) set(name, ...forms[name]);
  set('units', unitCode(unit));
  set('intentCode', kind === 'label' ? LABEL_INTENT : 0);
  set('intentParameter', band);
  head.set(utf8(kind ?? ''), NIFTI_1.intentName);
  head.set(utf8('n+1'), NIFTI_1.magic);
  if (comment) {
    head[NIFTI_1.size] = 1;
    view.setInt32(EXTENSIONS_START, extensionSize, true);
    view.setInt32(EXTENSIONS_START + 4, COMMENT_EXTENSION, true);
    head.set(comment, EXTENSIONS_START + 8);
  }
  return head;
}

function inMillimetres(header: VoxelHeader, scale: number): VoxelHeader {
  const affine = header.affine.map((value, i) => (i < 15 ? scale * value : value));
  const grid = headerOf({ dims: header.dims, affine, space: header.space, unit: 'millimeter' });
  return { ...header, ...grid, nifti: undefined, band: header.band && scale * header.band };
}

function formsFor(header: VoxelHeader) {
  const grid = inSpace(header, 'ras');
  const { quaternion, mirror } = rotationOf(directionsOf(grid));
  return {
    // A qform cannot shear.
    formCodes: [isSheared(grid) ? 0 : SCANNER, SCANNER],
    pixdim: [mirror, ...grid.voxelSize],
    qform: [...quaternion, ...grid.affine.slice(12, 15)],
    sform: [0, 1, 2].flatMap((row) => [0, 4, 8, 12].map((column) => grid.affine[column + row])),
  };
}

function datatypeOf(type: NumberType): number {
  const { kind, size } = valueTypeOf(type);
  return Number(Object.keys(DATATYPES).find((code) => `${DATATYPES[Number(code)]}` === `${kind},${size}`));
}

/** 0 for a unit that NIfTI does not know. */
const unitCode = (unit?: string) => Math.max(0, UNITS.map(millimetresIn).indexOf(millimetresIn(unit)));

/** The x, y and z of the unit quaternion with w ≥ 0 that turns the axes. `mirror` is −1 if z is flipped first. */
function rotationOf([x, y, given]: Vec3[]): { quaternion: number[]; mirror: number } {
  const handedness = given.reduce((sum, value, a) => {
    const [b, c] = [(a + 1) % 3, (a + 2) % 3];
    return sum + value * (x[b] * y[c] - x[c] * y[b]);
  }, 0);
  const mirror = handedness < 0 ? -1 : 1;
  const z = given.map((value) => mirror * value);
  // Each row is the quaternion (w, x, y, z) times four times one of its parts. The longest is the most exact.
  const rows = [
    [1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]],
    [y[2] - z[1], 1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2]],
    [z[0] - x[2], x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1]],
    [x[1] - y[0], z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2]],
  ];
  const lengths = rows.map((row) => Math.sqrt(row.reduce((sum, value) => sum + value * value, 0)));
  const length = Math.max(...lengths);
  const [w, ...parts] = rows[lengths.indexOf(length)];
  return { quaternion: parts.map((value) => value / (w < 0 ? -length : length)), mirror };
}
