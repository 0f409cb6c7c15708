// Calls into libraries that never pause. A long one runs on a helper thread, which an abort can end.
import type { Task } from '../../core/task.js';
import type { Kernel, KernelName } from '../../core/threads/kernel.js';
import type { RgbaImage } from '../../core/types.js';
import { imageFormatOf } from './image-formats.js';

/** Decodes a PNG, a BMP, a TGA or a JPEG. */
export const imageKernel: Kernel<undefined, Uint8Array, RgbaImage> = async () => async (bytes) =>
  imageFormatOf(bytes)?.decode(bytes) ?? (await import('../../io/codecs/jpeg.js')).decodeJpeg(bytes);

/** Cuts a polygon, given as x y for each corner, into triangles. */
export const polygonKernel: Kernel<undefined, number[], number[]> = async () => async (flat) =>
  (await import('../../io/codecs/earcut.js')).earcut(flat);

/** Does one piece: on this thread, unless it `isLong` and the task can be aborted. */
export async function runAbortably<Piece, Result>(
  name: KernelName,
  kernel: Kernel<undefined, Piece, Result>,
  piece: Piece,
  isLong: boolean,
  task: Task,
): Promise<Result> {
  if (!isLong || !task.signal) return (await kernel(undefined, task))(piece);
  return (await import('../../core/threads/off-thread.js')).offThread(name, kernel, piece, task);
}
