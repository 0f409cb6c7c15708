import type { Endpoint } from 'comlink';
import type { Task } from '../task.js';

/**
 * Work that any thread can do. It is set up once on each thread, from its own copy of `input`, and then does pieces,
 * one at a time and in any order. A piece's result may depend on nothing but `input` and the piece, so that the number
 * of threads changes nothing. All three are plain data, and a result's typed arrays are new, since they are handed over.
 */
export type Kernel<Input, Piece, Result> = (input: Input, task: Task) => Promise<(piece: Piece) => Promise<Result>>;

/** Each has a row in src/api/kernels.ts, by which a helper finds its code. */
export type KernelName =
  | 'strip'
  | 'crossings'
  | 'votes'
  | 'sweep'
  | 'survey'
  | 'trim'
  | 'corrections'
  | 'paint'
  | 'image'
  | 'polygon'
  | 'step'
  | 'background'
  | 'distance'
  | 'fraction'
  | 'lines'
  | 'changes'
  | 'withinDistance'
  | 'rectangles'
  | 'simplify'
  | 'glb';

export interface Work<Input, Piece, Result> {
  name: KernelName;
  kernel: Kernel<Input, Piece, Result>;
  input: Input;
  pieces: Piece[];
  /** A low guess at the time that one thread would take, so that helpers need not wait for the first piece. */
  milliseconds: number;
}

/** What a helper thread offers. It serves one job at a time. */
export interface HelperApi {
  start(kernel: KernelName, input: unknown): Promise<void>;
  run(piece: unknown, ticket: number): Promise<unknown>;
  /** Leaves out the piece with this ticket, unless it has begun. Its `run` then gives nothing. */
  drop(ticket: number): void;
  /** Aborts the job's pieces and frees its input. */
  stop(): void;
}

export interface ThreadRequest {
  onDeath(): void;
  /** Whether the work cannot be aborted without a thread of its own. */
  isEssential: boolean;
}

/** A started thread, as Node and browsers both give it. */
export interface Thread {
  endpoint: Endpoint;
  terminate(): void;
}
