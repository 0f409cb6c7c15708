import { messageOf, VoxelError } from './error.js';
import type { Vec3 } from './types.js';
import { say, type Wording } from './wording.js';

const GIB = 2 ** 30;

export const MAX_AXIS = 8192;
export const MAX_TRIANGLES = 50_000_000;
/** The `data` of a volume held whole, and the result of `toDense`, `toPoints` or `encodeVolume`. */
export const MAX_RESULT_BYTES = GIB;
/** A binary input file, also once unpacked. */
export const MAX_BINARY_BYTES = 2 * GIB;
/** A text file, or an XML part once unpacked. */
export const MAX_TEXT_BYTES = 500_000_000;
/** Deflate shrinks nothing by more than this, and LZF by less. */
export const BEST_RATIO = 1032;

export function formatBytes(bytes: number): string {
  return bytes >= GIB ? `${+(bytes / GIB).toFixed(2)} GiB` : `${+(bytes / 1e6).toFixed(1)} MB`;
}

/** Refuses `what` when its `bytes` pass `limit`. `advice` is the way out. */
export function checkBytes(what: string | Wording, bytes: number, limit: number, advice: string | Wording): void {
  if (bytes <= limit) return;
  // Just over the limit, both would round to the same.
  const spell = formatBytes(bytes) === formatBytes(limit) ? (exact: number) => `${exact} bytes` : formatBytes;
  throw new VoxelError('too-large', say`${what} takes ${spell(bytes)}, over the limit of ${spell(limit)}; ${advice}`);
}

export function checkTriangleCount(count: number): void {
  if (count <= MAX_TRIANGLES) return;
  throw new VoxelError('too-large', `${count} triangles are over the limit of 50 million; simplify or split the mesh`);
}

export function checkAxes(what: string | Wording, dims: Vec3, advice: string | Wording): void {
  if (Math.max(...dims) <= MAX_AXIS) return;
  throw new VoxelError('too-large', say`${what} is over the limit of ${MAX_AXIS} voxels an axis; ${advice}`);
}

/** As V8, SpiderMonkey and JavaScriptCore say it. */
export const isOutOfMemory = (error: unknown) =>
  !(error instanceof VoxelError) && /allocation failed|out of memory/i.test(messageOf(error));

/** The error to throw for one that was caught: the same, unless it is the platform's own for a lack of memory. */
export function explainMemory(error: unknown): unknown {
  if (!isOutOfMemory(error)) return error;
  const message = 'there is not enough free memory; allow the program more, or use a smaller file or grid';
  return new VoxelError('too-large', message, { cause: error });
}
