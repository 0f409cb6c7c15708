// NumPy's .npz: a zip of .npy files. `voxels` is the array, and small ones beside it say where it lies and what it means.
import type { Task } from '../../core/task.js';
import { writeZip, type ZipEntry } from '../../io/codecs/zip-writer.js';
import type { Sink } from '../../io/sink.js';
import type { FieldStream } from '../../volume/field-stream.js';
import { isDistance } from '../../volume/field.js';
import { isTurned } from '../../volume/placement.js';
import { arrayHead, voxelsHead } from '../npy/write.js';
import { denseBytes, denseSize } from '../volume/dense.js';
import { labelsNote } from '../volume/notes.js';
import {
  bytesOf,
  joinBytes,
  sharedHeader,
  type SharedHeader,
  type VoxelHeader,
  type VoxelStream,
  type Writer,
} from '../volume/writer.js';

export const writeNpz: Writer<VoxelStream> = async (stream, sink, task, { compress, sparse } = {}) => {
  const notes = notesOf(stream.header);
  if (!sparse) return writeZip([denseEntry('voxels', stream, sink, task, compress), ...notes], sink);
  const arrays = Object.entries(await (await import('./write-sparse.js')).sparseArrays(stream, task));
  const entries = arrays.map(([name, content]) => ({ name: `${name}.npy`, content, compress: compress ?? true }));
  return writeZip([...entries, ...notes], sink);
};

/** Each field is an array that is named for its kind. */
export const writeNpzFields: Writer<FieldStream[]> = (streams, sink, task, { compress } = {}) => {
  const entries = streams.map((stream) => denseEntry(stream.header.kind, stream, sink, task, compress));
  return writeZip([...entries, ...notesOf(sharedHeader(streams))], sink);
};

function denseEntry(name: string, stream: VoxelStream, sink: Sink, task: Task, asked?: boolean): ZipEntry {
  const header: VoxelHeader = stream.header;
  // Distances over a whole grid hardly shrink, and take long to pack.
  const compress = asked ?? (!isDistance(header.kind) || header.band !== undefined);
  const head = voxelsHead(header);
  const size = head.length + denseSize(header);
  if (!compress) sink.reserve(size);
  return { name: `${name}.npy`, content: { size, chunks: denseBytes(stream, task, head) }, compress };
}

function notesOf(header: SharedHeader): ZipEntry[] {
  const { origin, voxelSize, affine, transform, space, up, unit, kind, kinds, names, band } = header;
  const labels = labelsNote(header);
  const small = {
    origin: numberArray(origin, [3]),
    voxel_size: numberArray(voxelSize, [3]),
    affine: isTurned(header) && numberArray(affine, [4, 4]),
    transform: transform && numberArray(transform, [4, 4]),
    space: space !== 'lps' && textArray([space], []),
    up: up !== 'y' && textArray([up], []),
    unit: unit && textArray([unit], []),
    kind: kind && textArray([kind], []),
    kinds: kinds && textArray(kinds, [kinds.length]),
    names: names && textArray(names, [names.length]),
    labels: labels && textArray([labels], []),
    band: band && numberArray([band], []),
  };
  return Object.entries(small).flatMap(([name, content]) => (content ? { name: `${name}.npy`, content } : []));
}

const numberArray = (values: number[], shape: number[]) =>
  joinBytes([arrayHead('<f8', shape), bytesOf(Float64Array.from(values))]);

/** Strings of one width in UTF-32, which NumPy loads without pickle. */
function textArray(texts: string[], shape: number[]): Uint8Array {
  const spelled = texts.map((text) => Array.from(text, (character) => character.codePointAt(0) ?? 0));
  const width = spelled.reduce((longest, { length }) => Math.max(longest, length), 1);
  const characters = new Uint32Array(width * texts.length);
  spelled.forEach((codes, i) => characters.set(codes, i * width));
  return joinBytes([arrayHead(`<U${width}`, shape), bytesOf(characters)]);
}
