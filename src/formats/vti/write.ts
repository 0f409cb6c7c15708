import type { Task } from '../../core/task.js';
import { deflate } from '../../io/deflate.js';
import type { Sink } from '../../io/sink.js';
import type { FieldStream } from '../../volume/field-stream.js';
import { isDistance } from '../../volume/field.js';
import { directionsOf, firstCentreOf, stepsOf } from '../../volume/orientation.js';
import { isTurned } from '../../volume/placement.js';
import { denseBlocks, denseSize, denseType, writeDense } from '../volume/dense.js';
import { labelsNote } from '../volume/notes.js';
import {
  bytesOf,
  sharedHeader,
  utf8,
  type SharedHeader,
  type VoxelHeader,
  type VoxelStream,
  type Writer,
} from '../volume/writer.js';

const TAIL = utf8('\n  </AppendedData>\n</VTKFile>\n');
/** The bytes of a compressed block, unpacked. */
const BLOCK = 1 << 20;
/** Room for an offset of 15 digits, with its name. */
const OFFSET_WIDTH = 24;

const counts = (values: number[]) => bytesOf(BigUint64Array.from(values, BigInt));

export const writeVti: Writer<VoxelStream> = (stream, sink, task, options) =>
  writeArrays([stream], stream.header, sink, task, options);

/** Each field is an array that is named for its kind. The first is the active one. */
export const writeVtiFields: Writer<FieldStream[]> = (streams, sink, task, options) =>
  writeArrays(streams, sharedHeader(streams), sink, task, options);

async function writeArrays(
  streams: VoxelStream[],
  shared: SharedHeader,
  sink: Sink,
  task: Task,
  { compress = false } = {},
) {
  const arrays = streams.map(({ header }) => ({ header, offset: 0 }));
  const xml = () => utf8(xmlOf(shared, arrays, compress));
  const start = xml().length;
  if (!compress) sink.reserve(arrays.reduce((size, { header }) => size + 8 + denseSize(header), start + TAIL.length));
  sink.write(xml());
  for (const [i, stream] of streams.entries()) {
    arrays[i].offset = sink.size - start;
    const size = denseSize(stream.header);
    if (compress) await writeBlocks(stream, size, sink, task);
    else await writeDense(stream, sink, task, { head: counts([size]) });
  }
  sink.write(TAIL);
  sink.write(xml(), 0);
}

/** The table before the blocks has their count, the unpacked size of a whole and of the last one, and each packed size. */
async function writeBlocks(stream: VoxelStream, size: number, sink: Sink, task: Task): Promise<void> {
  const table = [Math.ceil(size / BLOCK), BLOCK, size % BLOCK];
  const tableStart = sink.size;
  sink.write(new Uint8Array(8 * (table.length + table[0])));
  for await (const block of denseBlocks(stream, BLOCK, task)) {
    const start = sink.size;
    await deflate([block], 'deflate', (packed) => sink.write(packed));
    table.push(sink.size - start);
  }
  sink.write(counts(table), tableStart);
}

/** All of the file up to the arrays' bytes. Its length does not depend on their offsets. */
function xmlOf(header: SharedHeader, arrays: { header: VoxelHeader; offset: number }[], compress: boolean): string {
  const { dims } = header;
  // VTK contours only values on points. Whatever describes a whole voxel lies on the cells, and all beside it too.
  const onPoints = arrays.every(({ header: { kind } }) => isDistance(kind) || kind === 'values');
  const section = onPoints ? 'PointData' : 'CellData';
  const extent = dims.map((count) => `0 ${onPoints ? count - 1 : count}`).join(' ');
  const names = arrays.map(({ header: { kind } }) => kind ?? 'voxels');
  const elements = arrays.map(({ header, offset }, i) => {
    const type = denseType(header).replace(/^(ui|.)/, (start) => start.toUpperCase());
    const place = `offset="${offset}"`.padEnd(i === 0 ? 0 : OFFSET_WIDTH);
    return `        <DataArray type="${type}" Name="${names[i]}" format="appended" ${place}/>`;
  });
  const compressor = compress ? ' compressor="vtkZLibDataCompressor"' : '';
  return `<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64"${compressor}>
  <ImageData WholeExtent="${extent}" ${placeOf(header, onPoints)}>
    <FieldData>
${fieldDataOf(header).join('\n')}
    </FieldData>
    <Piece Extent="${extent}">
      <${section} Scalars="${names[0]}">
${elements.join('\n')}
      </${section}>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
    _`;
}

/** An image's origin is its first point: the centre of the first voxel, or with cells, that voxel's outer corner. */
function placeOf(header: VoxelHeader, onPoints: boolean): string {
  const centre = firstCentreOf(header);
  const attributes = (origin: number[]) => `Origin="${origin.join(' ')}" Spacing="${header.voxelSize.join(' ')}"`;
  if (!isTurned(header)) return attributes(onPoints ? centre : header.origin);
  const corner = centre.map((at, a) => stepsOf(header).reduce((sum, step) => sum - step[a] / 2, at));
  const rows = [0, 1, 2].flatMap((a) => directionsOf(header).map((direction) => direction[a]));
  return `${attributes(onPoints ? centre : corner)} Direction="${rows.join(' ')}"`;
}

function fieldDataOf(header: SharedHeader): string[] {
  const { up, unit, space, kind, kinds, names, band } = header;
  const labels = labelsNote(header);
  // VTK spells a string as the numbers of its bytes, ended by 0.
  const strings = (name: string, texts: string[]) => {
    const bytes = texts.map((text) => utf8(`${text.replaceAll('\0', '')}\0`).join(' ')).join(' ');
    return `      <Array type="String" Name="${name}" NumberOfTuples="${texts.length}" format="ascii">${bytes}</Array>`;
  };
  return [
    strings('up', [up]),
    unit && strings('unit', [unit]),
    space !== 'lps' && strings('space', [space]),
    kind && strings('kind', [kind]),
    kinds && strings('kinds', kinds),
    names?.length && strings('names', names),
    labels && strings('labels', [labels]),
    band && `      <DataArray type="Float64" Name="band" NumberOfTuples="1" format="ascii">${band}</DataArray>`,
  ].filter((line) => typeof line === 'string' && line !== '') as string[];
}
