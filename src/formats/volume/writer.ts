// What the writers of all volume formats share.
import { concatenate } from '../../core/concatenate.js';
import type { Task } from '../../core/task.js';
import type { Sink } from '../../io/sink.js';
import type { FieldHeader, FieldStream } from '../../volume/field-stream.js';
import type { VolumeStream } from '../../volume/stream.js';
import type { GridHeader } from '../../volume/voxel-grid.js';
import type { Block } from '../minecraft/block.js';

export type VoxelStream = VolumeStream | FieldStream;

/** The header of either stream. That of a volume has no `kind`. */
export type VoxelHeader = GridHeader & Partial<FieldHeader>;

export interface WriteOptions {
  /** Absent: as is usual for the format. */
  compress?: boolean;
  /** Lists the voxels that matter, where the format can. */
  sparse?: boolean;
  /** What a schematic is built with. Absent: the default blocks. */
  blocks?: Block[];
}

/** What only the writing of a schematic shows. */
export interface WrittenVoxels {
  /** How many of each block are needed, the commonest first. */
  blocks: Record<string, number>;
  /** From the lowest block to the highest. */
  height: number;
}

/** What a file notes once for all its arrays. One of several fields has their `kinds`, and no `kind`. */
export type SharedHeader = VoxelHeader & { kinds?: string[] };

export function sharedHeader(streams: FieldStream[]): SharedHeader {
  const headers = streams.map(({ header }) => header);
  const { labels, names } = headers.find(({ kind }) => kind === 'label') ?? {};
  const band = headers.find((header) => header.band)?.band;
  return { ...headers[0], kind: undefined, kinds: headers.map(({ kind }) => kind), labels, names, band };
}

/** Writes a stream to an empty sink. It may play the stream again, to start over. */
export type Writer<Stream = VolumeStream> = (
  stream: Stream,
  sink: Sink,
  task: Task,
  options?: WriteOptions,
) => Promise<WrittenVoxels> | Promise<void>;

export const isFieldStream = (stream: VoxelStream): stream is FieldStream => 'kind' in stream.header;

export const utf8 = (text: string) => new TextEncoder().encode(text);

export const bytesOf = (values: ArrayBufferView) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

export const joinBytes = (parts: Uint8Array[]) => concatenate(Uint8Array, parts);
