import { denseType, writeDense } from '../volume/dense.js';
import { valueTypeOf } from '../volume/values.js';
import { utf8, type VoxelHeader, type VoxelStream, type Writer } from '../volume/writer.js';

export const writeNpy: Writer<VoxelStream> = (stream, sink, task) =>
  writeDense(stream, sink, task, { head: voxelsHead(stream.header) });

export const voxelsHead = (header: VoxelHeader) => arrayHead(descriptionOf(header), header.dims);

/** NumPy's name for the type of the voxels. */
export function descriptionOf(header: VoxelHeader): string {
  const { kind, size } = valueTypeOf(denseType(header));
  return header.kind ? `${size === 1 ? '|' : '<'}${kind[0]}${size}` : '|b1';
}

/** What comes before an array's values. Fortran order lets slabs stream, while NumPy still indexes a[x, y, z]. */
export function arrayHead(description: string, shape: number[], order: 'Fortran' | 'C' = 'Fortran'): Uint8Array {
  const tuple = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const fields = `{'descr': '${description}', 'fortran_order': ${order === 'C' ? 'False' : 'True'}, 'shape': (${tuple}), }`;
  // Magic, version 1.0 and the length of the text take 10 bytes. All is padded to a multiple of 64.
  const text = utf8(`${fields.padEnd(128 - 10 - 1)}\n`);
  return Uint8Array.of(0x93, ...utf8('NUMPY'), 1, 0, text.length, 0, ...text);
}
