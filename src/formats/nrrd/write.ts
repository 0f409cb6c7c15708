import type { Task } from '../../core/task.js';
import type { FieldStream } from '../../volume/field-stream.js';
import { labelsOf, MOST_NAMES, type Label } from '../../volume/labels.js';
import type { NumberType } from '../../volume/number-types.js';
import { firstCentreOf, stepsOf } from '../../volume/orientation.js';
import { denseType, writeDense } from '../volume/dense.js';
import { isFieldStream, utf8, type VoxelHeader, type VoxelStream, type Writer } from '../volume/writer.js';
import { segmentKeys } from './segments.js';

const FLOAT_TYPES: Partial<Record<NumberType, string>> = { float32: 'float', float64: 'double' };
const SPACES = { lps: 'left-posterior-superior', ras: 'right-anterior-superior' };

export const writeNrrd: Writer<VoxelStream> = async (stream, sink, task, { compress = false } = {}) => {
  const keys = [...keysOf(stream.header), ...(await slicerKeys(stream, task))];
  // A key's value has two escapes, for a backslash and for a line break.
  const keyLines = keys.map(([key, value]) => `${key}:=${value.replaceAll('\\', '\\\\').replace(/\r\n?|\n/g, '\\n')}`);
  const head = utf8(`${[...fieldLines(stream.header, compress), ...keyLines].join('\n')}\n\n`);
  if (!compress) return writeDense(stream, sink, task, { head });
  sink.write(head);
  return writeDense(stream, sink, task, { gzip: true });
};

function fieldLines(header: VoxelHeader, compress: boolean): string[] {
  const { dims, space, unit, kind } = header;
  const quoted = `"${unit?.replace(/[\p{Cc}\\]/gu, ' ').replaceAll('"', '\\"')}"`;
  const directions = stepsOf(header).map((step) => `(${step})`);
  return [
    'NRRD0004',
    `type: ${FLOAT_TYPES[denseType(header)] ?? denseType(header)}`,
    'dimension: 3',
    `space: ${SPACES[space]}`,
    `sizes: ${dims.join(' ')}`,
    `space directions: ${directions.join(' ')}`,
    'kinds: domain domain domain',
    ...(kind ? ['endian: little'] : []),
    `encoding: ${compress ? 'gzip' : 'raw'}`,
    `space origin: (${firstCentreOf(header)})`,
    ...(unit ? [`space units: ${quoted} ${quoted} ${quoted}`] : []),
  ];
}

function keysOf({ up, kind, band, names = [] }: VoxelHeader): string[][] {
  const keys = Object.entries({ up, kind, band }).flatMap(([key, value]) => (value ? [[key, `${value}`]] : []));
  return [...keys, ...names.map((name, i) => [`label${i + 1}`, name])];
}

async function slicerKeys(stream: VoxelStream, task: Task): Promise<string[][]> {
  if (!isFieldStream(stream) || stream.header.kind !== 'label') return [];
  const listed = labelsOf(stream.header);
  const labels = listed.length > 0 ? listed : await labelsFound(stream, task);
  return labels.length > 0 ? segmentKeys(labels, stream.header.dims) : [];
}

/** Labels that have no table are listed by a pass over the voxels. Too many for a header give none. */
async function labelsFound(stream: FieldStream, task: Task): Promise<Label[]> {
  const values = new Set<number>();
  for await (const { data } of stream.slabs()) {
    await task.inSteps(data.length, 1 << 20, (from, to) => {
      for (let i = from; i < to; i++) if (data[i] && (i === 0 || data[i] !== data[i - 1])) values.add(data[i]);
    });
    if (values.size > MOST_NAMES) return [];
  }
  return labelsOf({ labels: [...values].map((value) => ({ value, name: '' })) });
}
