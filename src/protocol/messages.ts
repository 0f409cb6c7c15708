// What crosses between the page and the worker, beside comlink's own messages.
import type { VoxelErrorCode } from '../core/error.js';
import type { Progress } from '../core/types.js';
import type { Wording } from '../core/wording.js';
import { Field, isField } from '../volume/field.js';
import { countedVolume, type Volume, type VolumeFields } from '../volume/volume.js';
import { isVoxelGrid } from '../volume/voxel-grid.js';

/** An error would lose its class and code on the way, so it crosses as data. */
export type Outcome<T> = { value: T } | { error: { code: VoxelErrorCode; said: string | Wording } };

/** It takes the channel of the results, so that it never arrives after one. */
export interface ProgressNotice {
  session: number;
  progress: Progress;
}

/** The structured clone of a `Volume`. */
export type SentVolume = VolumeFields & { count: number };

export function receiveVolume(sent: SentVolume): Volume {
  return countedVolume(sent, sent.count);
}

/** Gives a result of the worker its class again, which the structured clone has dropped. */
export function receive(result: unknown): unknown {
  if (isField(result)) return new Field(result);
  if (isVoxelGrid(result)) return receiveVolume(result as SentVolume);
  if (Array.isArray(result)) return result.map(receive);
  // What `convert` gives has a volume among its parts.
  if (!isVoxelGrid(Object(result).volume)) return result;
  return Object.fromEntries(Object.entries(result as object).map(([name, part]) => [name, receive(part)]));
}
