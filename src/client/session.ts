import { transfer } from 'comlink';
import type { Calls } from '../../worker/main.js';
import { VoxelError } from '../core/error.js';
import type { TaskOptions } from '../core/task.js';
import type { Progress } from '../core/types.js';
import { connect, type Connection, PAGE_LEFT, type Peer } from './connection.js';
import { buffersIn } from '../core/buffers.js';
import type { Outcome } from '../protocol/messages.js';

type Arguments<Name extends keyof Calls> = Parameters<Calls[Name]> extends [unknown, ...infer Rest] ? Rest : never;
type Result<Name extends keyof Calls> = Awaited<ReturnType<Calls[Name]>>;

let lastId = 0;

/** Calls to the worker that share a signal, a progress callback, and whatever the worker keeps between them. */
export class Session implements Peer {
  readonly id = ++lastId;
  readonly #life = new AbortController();
  /** Aborts when the session is closed: by its owner, by the owner's signal or by the worker's death. */
  readonly signal = this.#life.signal;
  readonly #onProgress: TaskOptions['onProgress'];
  /** The `reject` of each call under way. */
  readonly #waiting = new Set<(reason: unknown) => void>();
  #connection?: Connection;

  constructor({ signal, onProgress }: TaskOptions = {}) {
    signal?.throwIfAborted();
    signal?.addEventListener('abort', () => this.close(signal.reason), { signal: this.signal });
    this.#onProgress = onProgress;
  }

  /** The typed arrays in `args` are handed over, so they must be copies. */
  async call<Name extends keyof Calls>(name: Name, ...args: Arguments<Name>): Promise<Result<Name>> {
    this.signal.throwIfAborted();
    const { api, peers } = (this.#connection ??= connect());
    peers.set(this.id, this);
    const outcome = await new Promise<Outcome<unknown>>((resolve, reject) => {
      this.#waiting.add(reject);
      const answer = api.call(this.id, name, transfer(args, [...buffersIn(args)]));
      void answer.then(resolve, reject).finally(() => this.#waiting.delete(reject));
    });
    if ('error' in outcome) throw new VoxelError(outcome.error.code, outcome.error.said);
    return outcome.value as Result<Name>;
  }

  report(progress: Progress): void {
    try {
      this.#onProgress?.(progress);
    } catch (thrown) {
      // As in Node, where the callback runs inside the call.
      this.close(thrown);
    }
  }

  /** Rejects the calls under way at once, and has the worker stop them and free what it kept. */
  close(reason?: unknown): void {
    this.#life.abort(reason);
    for (const reject of this.#waiting) reject(this.signal.reason);
    if (this.#connection?.peers.delete(this.id)) void this.#connection.api.close(this.id);
  }
}

/** Does `work`, and does it again if the visitor leaves the page meanwhile and comes Back. */
export async function outlastingBack<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (thrown) {
    if (thrown !== PAGE_LEFT) throw thrown;
    await new Promise((resolve) => addEventListener('pageshow', resolve, { once: true }));
    return outlastingBack(work);
  }
}
