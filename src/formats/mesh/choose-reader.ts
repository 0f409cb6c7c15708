import type { Task } from '../../core/task.js';
import { FORMATS, type MeshFormat } from '../registry.js';
import type { SourceFile } from '../source-file.js';
import { detectFormat, packingOf } from './detect.js';
import type { Reader } from './reader.js';

/** The mesh's own file, unpacked if need be, and the reader of its format. */
export async function chooseReader(
  file: SourceFile,
  format: MeshFormat | undefined,
  task: Task,
): Promise<{ own: SourceFile; read: Reader }> {
  const own = packingOf(file.bytes) ? await (await import('./unpack.js')).unpack(file, task, format) : file;
  return { own, read: await FORMATS[detectFormat(own, format)].readMesh() };
}
