import { messageOf, VoxelError } from '../core/error.js';
import { checkBytes, explainMemory, isOutOfMemory, MAX_BINARY_BYTES, MAX_TEXT_BYTES } from '../core/limits.js';
import type { Task } from '../core/task.js';
import { say, type Wording } from '../core/wording.js';
import { extensionOf } from './names.js';

/** The part of the load phase that getting the bytes takes. Parsing takes the rest. */
export const READ_SHARE = 0.5;

const TEXT_EXTENSIONS = ['obj', 'mtl', 'off', 'gltf'];

const namesText = (name: string) => TEXT_EXTENSIONS.includes(extensionOf(name));

export const sizeLimitOf = (name: string) => (namesText(name) ? MAX_TEXT_BYTES : MAX_BINARY_BYTES);

export function checkFileSize(name: string, size: number, isText = namesText(name)): void {
  if (isText) checkBytes(name, size, MAX_TEXT_BYTES, 'save it in a binary format, or simplify it');
  else checkBytes(name, size, MAX_BINARY_BYTES, 'simplify or split it');
}

/** Joins a file's chunks. `size` is what its source announced, or 0, and may be wrong. */
export async function collect(
  name: string,
  size: number,
  chunks: AsyncIterable<Uint8Array>,
  task: Task,
): Promise<Uint8Array> {
  checkFileSize(name, size);
  let bytes = new Uint8Array(size);
  let length = 0;
  for await (const chunk of chunks) {
    const needed = length + chunk.length;
    if (needed > bytes.length) {
      checkFileSize(name, needed);
      const larger = new Uint8Array(Math.min(2 * needed, MAX_BINARY_BYTES));
      larger.set(bytes);
      bytes = larger;
    }
    bytes.set(chunk, length);
    length = needed;
    await task.pause(size && READ_SHARE * Math.min(1, length / size));
  }
  return bytes.subarray(0, length);
}

/** Safari's streams are not async iterables. */
export async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}

/** Runs `read`, and turns the platform's failures into `load-failed`. `explain` puts one into words. */
export async function loading<T>(what: string, task: Task, read: () => Promise<T>, explain = messageOf): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    task.signal?.throwIfAborted();
    if (cause instanceof VoxelError || isOutOfMemory(cause)) throw explainMemory(cause);
    throw loadFailed(what, explain(cause), { cause });
  }
}

export function loadFailed(what: string, why: string | Wording, options?: ErrorOptions): VoxelError {
  return new VoxelError('load-failed', say`could not load ${what}: ${why}`, options);
}

/** Pauses, and reports that `fraction` of the file is parsed. The last step is left for the finished mesh. */
export function pauseAt(task: Task, fraction: number): Promise<void> {
  return task.pause(READ_SHARE + (0.95 - READ_SHARE) * fraction);
}
