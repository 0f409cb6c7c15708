// NumPy's .npz: a zip of .npy files. `voxels` is the array, and small ones beside it say where it lies and what it means.
import { writeZip, type ZipEntry } from '../../io/codecs/zip-writer.js';
import { isTurned } from '../../volume/placement.js';
import { arrayHead, voxelsHead } from '../npy/write.js';
import { denseBytes, denseSize } from '../volume/dense.js';
import { labelsNote } from '../volume/notes.js';
import { bytesOf, joinBytes, type VoxelHeader, type VoxelStream, type Writer } from '../volume/writer.js';

export const writeNpz: Writer<VoxelStream> = async (stream, sink, task, options) => {
  const header: VoxelHeader = stream.header;
  const { origin, voxelSize, affine, transform, space, up, unit, kind, names, band } = header;
  // Distances over a whole grid hardly shrink, and take long to pack.
  const compress = options?.compress ?? (kind !== 'distance' || band !== undefined);
  const labels = labelsNote(header);
  const head = voxelsHead(header);
  const size = head.length + denseSize(header);
  if (!compress) sink.reserve(size);
  const small = {
    origin: numberArray(origin, [3]),
    voxel_size: numberArray(voxelSize, [3]),
    affine: isTurned(header) && numberArray(affine, [4, 4]),
    transform: transform && numberArray(transform, [4, 4]),
    space: space !== 'lps' && textArray([space], []),
    up: up !== 'y' && textArray([up], []),
    unit: unit && textArray([unit], []),
    kind: kind && textArray([kind], []),
    names: names && textArray(names, [names.length]),
    labels: labels && textArray([labels], []),
    band: band && numberArray([band], []),
  };
  const entries: ZipEntry[] = [
    { name: 'voxels.npy', content: { size, chunks: denseBytes(stream, task, head) }, compress },
    ...Object.entries(small).flatMap(([name, content]) => (content ? { name: `${name}.npy`, content } : [])),
  ];
  await writeZip(entries, sink);
};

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
