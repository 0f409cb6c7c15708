import { messageOf, VoxelError } from '../core/error.js';
import type { Wording } from '../core/wording.js';

// These leave out the file's name, which `readMeshFile` puts before every message.
export const badFile = (message: string | Wording, options?: ErrorOptions) =>
  new VoxelError('bad-file', message, options);

export const cutOff = (detail: string) => badFile(`the file is cut off: ${detail}; download or export it again`);

export const isIndex = (index: number, count: number) => index >>> 0 === index && index < count;

export const badIndex = (place: string, index: number, vertices: number) =>
  new VoxelError('bad-mesh', `${place} has the index ${index}, out of range for ${vertices} vertices`);

/** Refuses a count that the rest of the file has no room for, before anything is allocated for it. */
export function checkCount(what: string, count: number, leastBytes: number, bytesLeft: number): void {
  if (!Number.isInteger(count) || count < 0) throw badFile(`its header counts ${count} ${what}`);
  if (count * leastBytes <= bytesLeft) return;
  throw cutOff(`its header counts ${count} ${what}, more than the remaining ${bytesLeft} bytes can hold`);
}

/** Runs `work`, which hands the file to a library, and turns what that throws into `bad-file`. */
export async function orBadFile<T>(problem: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof VoxelError) throw cause;
    throw badFile(`${problem} (${messageOf(cause).slice(0, 200)})`, { cause });
  }
}
