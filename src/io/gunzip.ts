import { VoxelError } from '../core/error.js';
import { BEST_RATIO, formatBytes } from '../core/limits.js';
import type { Task } from '../core/task.js';
import { viewOf } from './bytes.js';
import { READ_SHARE, sizeLimitOf } from './collect.js';
import { inflate } from './deflate.js';

/**
 * The file within a gzip, or at least its first `most` bytes. A gzip ends with its unpacked size, but that is wrong if
 * it is cut off, has several members or passes 4 GiB. Then the size is counted first, so that a file past the limit is
 * refused with no memory spent on it.
 */
export async function gunzip(name: string, bytes: Uint8Array, task: Task, most = Infinity): Promise<Uint8Array> {
  const noted = bytes.length < 4 ? 0 : viewOf(bytes).getUint32(bytes.length - 4, true);
  const isPossible = noted <= Math.min(BEST_RATIO * bytes.length, sizeLimitOf(name));
  const first = new Uint8Array(most < Infinity ? most : isPossible ? noted : 0);
  const size = await unpackInto(first, name, bytes, task, most);
  if (size <= first.length || size >= most) return first.subarray(0, size);
  const whole = new Uint8Array(size);
  await unpackInto(whole, name, bytes, task, most);
  return whole;
}

/** Keeps what fits, and returns how much there was. */
async function unpackInto(target: Uint8Array, name: string, bytes: Uint8Array, task: Task, most: number) {
  const limit = sizeLimitOf(name);
  let size = 0;
  for await (const chunk of inflate(bytes, 'gzip')) {
    if (size < target.length) target.set(chunk.subarray(0, target.length - size), size);
    size += chunk.length;
    if (size >= most) break;
    if (size > limit) {
      throw new VoxelError(
        'too-large',
        `${name} unpacks to over the limit of ${formatBytes(limit)}; crop, simplify or split it`,
      );
    }
    await task.pause(size <= target.length ? (READ_SHARE * size) / target.length : undefined);
  }
  return size;
}
