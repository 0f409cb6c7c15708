import { deflate } from '../../io/deflate.js';
import { labelsOf } from '../../volume/labels.js';
import { directionsOf, firstCentreOf, inSpace } from '../../volume/orientation.js';
import { denseBytes, denseType, writeDense } from '../volume/dense.js';
import { utf8, type VoxelHeader, type VoxelStream, type Writer } from '../volume/writer.js';
import { ELEMENT_TYPES } from './header.js';

/** The packed size is known last, and is then written over a blank of this many digits. */
const SIZE_DIGITS = 15;

export const writeMha: Writer<VoxelStream> = async (stream, sink, task, { compress = false } = {}) => {
  if (!compress) return writeDense(stream, sink, task, { head: headOf(stream.header) });
  sink.write(headOf(stream.header, 0));
  const start = sink.size;
  await deflate(denseBytes(stream, task), 'deflate', (packed) => sink.write(packed));
  sink.write(headOf(stream.header, sink.size - start), 0);
};

function headOf(header: VoxelHeader, packedSize?: number): Uint8Array {
  const grid = inSpace(header, 'lps');
  const { up, space, unit, kind, band } = header;
  const labels = labelsOf(header).map((label, i) => [`label${i + 1}`, label]);
  const notes = [...Object.entries({ up, space, unit, kind, band }), ...labels].filter(([, value]) => value);
  const lines = [
    'ObjectType = Image',
    'NDims = 3',
    'BinaryData = True',
    'BinaryDataByteOrderMSB = False',
    `CompressedData = ${packedSize === undefined ? 'False' : 'True'}`,
    ...(packedSize === undefined ? [] : [`CompressedDataSize = ${String(packedSize).padEnd(SIZE_DIGITS)}`]),
    `TransformMatrix = ${directionsOf(grid).flat().join(' ')}`,
    `Offset = ${firstCentreOf(grid).join(' ')}`,
    `ElementSpacing = ${grid.voxelSize.join(' ')}`,
    `DimSize = ${grid.dims.join(' ')}`,
    ...notes.map(([key, value]) => `VoxelView_${key} = ${asciiJson(value)}`),
    `ElementType = ${ELEMENT_TYPES.find(([, type]) => type === denseType(header))?.[0]}`,
    'ElementDataFile = LOCAL',
  ];
  return utf8(`${lines.join('\n')}\n`);
}

/** ITK's reader knows no other characters. */
const asciiJson = (value: unknown) =>
  JSON.stringify(value).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
