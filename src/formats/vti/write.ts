import type { Task } from '../../core/task.js';
import { deflate } from '../../io/deflate.js';
import type { Sink } from '../../io/sink.js';
import { directionsOf, firstCentreOf, stepsOf } from '../../volume/orientation.js';
import { isTurned } from '../../volume/placement.js';
import { denseBlocks, denseSize, denseType, writeDense } from '../volume/dense.js';
import { labelsNote } from '../volume/notes.js';
import { bytesOf, utf8, type VoxelHeader, type VoxelStream, type Writer } from '../volume/writer.js';

const TAIL = utf8('\n  </AppendedData>\n</VTKFile>\n');
/** The bytes of a compressed block, unpacked. */
const BLOCK = 1 << 20;

const counts = (values: number[]) => bytesOf(BigUint64Array.from(values, BigInt));

export const writeVti: Writer<VoxelStream> = async (stream, sink, task, { compress = false } = {}) => {
  const size = denseSize(stream.header);
  const xml = utf8(xmlOf(stream.header, compress));
  if (!compress) sink.reserve(xml.length + 8 + size + TAIL.length);
  sink.write(xml);
  if (compress) await writeBlocks(stream, size, sink, task);
  else await writeDense(stream, sink, task, { head: counts([size]) });
  sink.write(TAIL);
};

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

/** All of the file up to the array's bytes. */
function xmlOf(header: VoxelHeader, compress: boolean): string {
  const { dims, kind } = header;
  // VTK contours only values on points. Whatever describes a whole voxel lies on the cells.
  const onPoints = kind === 'distance' || kind === 'values';
  const section = onPoints ? 'PointData' : 'CellData';
  const extent = dims.map((count) => `0 ${onPoints ? count - 1 : count}`).join(' ');
  const name = kind ?? 'voxels';
  const type = denseType(header).replace(/^(ui|.)/, (start) => start.toUpperCase());
  const compressor = compress ? ' compressor="vtkZLibDataCompressor"' : '';
  return `<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64"${compressor}>
  <ImageData WholeExtent="${extent}" ${placeOf(header, onPoints)}>
    <FieldData>
${fieldDataOf(header).join('\n')}
    </FieldData>
    <Piece Extent="${extent}">
      <${section} Scalars="${name}">
        <DataArray type="${type}" Name="${name}" format="appended" offset="0"/>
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

function fieldDataOf(header: VoxelHeader): string[] {
  const { up, unit, space, kind, names, band } = header;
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
    names?.length && strings('names', names),
    labels && strings('labels', [labels]),
    band && `      <DataArray type="Float64" Name="band" NumberOfTuples="1" format="ascii">${band}</DataArray>`,
  ].filter((line) => typeof line === 'string' && line !== '') as string[];
}
