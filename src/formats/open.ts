import type { Task } from '../core/task.js';
import { checkFileSize, chunksOf, collect, loading } from '../io/collect.js';
import type { Host } from '../io/host.js';
import { baseName, nameOf } from '../io/names.js';
import { bytesOf, filesOf } from '../io/source.js';
import type { SourceFile } from './source-file.js';

export interface OpenOptions {
  /** The folder on a disk within which siblings may lie. Default: the file's own. */
  root?: string;
  /** Reads no more than this many bytes of a Blob or a file on a disk, for one whose header is all that is needed. */
  most?: number;
}

/** Gets the bytes of any source that is a file. They may be the caller's own, so never change them. */
export async function openSource(
  source: unknown,
  host: Host,
  task: Task,
  { root, most }: OpenOptions = {},
): Promise<SourceFile> {
  if ((typeof source === 'string' && source) || source instanceof URL) {
    const url = typeof source === 'string' ? host.locate(source) : source;
    const sibling = async (ref: string) => (await import('../io/siblings.js')).readBeside(url, ref, root, host, task);
    return { name: nameOf(url), bytes: await host.read(url, task, most), url, sibling };
  }
  const given = bytesOf(source);
  if (given) checkFileSize('the data', Math.min(given.length, most ?? Infinity));
  const files = given ? [] : filesOf(source);
  const main = files.length > 1 ? (await import('./main-file.js')).mainFile(files) : files.at(0);
  const name = main ? blobName(main) : 'the data';
  return {
    name,
    bytes: given ?? (await readBlob(main as File, task, most)),
    sibling: async (ref) => readBlob((await import('../io/siblings.js')).findSibling(files, main?.name, ref), task),
  };
}

const blobName = (blob: File) => baseName(blob.name || 'the blob');

function readBlob(blob: File, task: Task, most = Infinity): Promise<Uint8Array> {
  const name = blobName(blob);
  const wanted = most < blob.size ? blob.slice(0, most) : blob;
  return loading(name, task, () => collect(name, wanted.size, chunksOf(wanted.stream()), task));
}
