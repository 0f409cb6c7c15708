// The helper threads of this process or page. They start on first need, serve one job at a time, and are used again.
import { coreCount, startThread } from '#threads';
import { wrap, type Remote } from 'comlink';
import type { Task } from '../task.js';
import type { HelperApi, KernelName, Thread } from './kernel.js';
import { running } from './share.js';

/** Each thread has its own copy of a job's input, so by default there are no more than this. */
const MOST_THREADS = 8;
/** A helper with nothing to do ends after this long, in ms, and gives its memory back. */
const IDLE_LIFE = 10_000;
/** A helper counts as dead after this many times the expected wait, and this many ms more. */
const PATIENCE = 10;
const LEAST_PATIENCE = 2000;

const idle = new Map<Helper, ReturnType<typeof setTimeout>>();
const busy = new Set<Helper>();

/** How many threads a task may use, its own included. */
export const threadLimit = ({ threads }: Task) => threads ?? Math.min(MOST_THREADS, coreCount());

export class Helper {
  /** Whether one is running, and has nothing to do. */
  static get isIdle(): boolean {
    return idle.size > 0;
  }

  /** A helper for `task`, unless its limit is reached by those that are busy already, or none can start. */
  static borrow(task: Task): Helper | undefined {
    return busy.size + 1 < threadLimit(task) ? Helper.borrowAny() : undefined;
  }

  /** The same, however many are busy. One that `isEssential` starts in Firefox too, with the page's help. */
  static borrowAny({ isEssential = false } = {}): Helper | undefined {
    try {
      const [helper = new Helper(isEssential)] = idle.keys();
      helper.#wake();
      busy.add(helper);
      return helper;
    } catch {
      // A policy or the system's limits forbid threads, and the caller does the work itself.
      return undefined;
    }
  }

  readonly #thread: Thread;
  readonly #api: Remote<HelperApi>;
  /** The `reject` of each call under way. */
  readonly #waiting = new Set<(reason: Error) => void>();
  #ended = false;

  constructor(isEssential: boolean) {
    this.#thread = startThread({ onDeath: () => this.end(), isEssential });
    this.#api = wrap(this.#thread.endpoint);
    running.add(this);
  }

  /** Both reject if the thread dies. */
  start(kernel: KernelName, input: unknown): Promise<void> {
    return this.#unlessEnded(() => this.#api.start(kernel, input));
  }

  run(piece: unknown, ticket = 0): Promise<unknown> {
    return this.#unlessEnded(() => this.#api.run(piece, ticket));
  }

  drop(ticket: number): void {
    void this.#api.drop(ticket);
  }

  /**
   * Waits for something that settles when this helper answers or ends, unless the task is aborted. A thread can die
   * without a word, so it is ended if that takes far longer than the `expected` ms.
   */
  async waitFor<T>(answer: T | Promise<T>, expected: number, { signal }: Task): Promise<T> {
    signal?.throwIfAborted();
    const timer = setTimeout(() => this.end(), PATIENCE * expected + LEAST_PATIENCE);
    const waiting = new AbortController();
    try {
      return await new Promise((resolve, reject) => {
        signal?.addEventListener('abort', () => reject(signal.reason), { signal: waiting.signal });
        Promise.resolve(answer).then(resolve, reject);
      });
    } finally {
      waiting.abort();
      clearTimeout(timer);
    }
  }

  /** Stops its job, and leaves it to the next. */
  giveBack(): void {
    if (!busy.delete(this)) return;
    void this.#api.stop();
    const timer = setTimeout(() => this.end(), IDLE_LIFE);
    // In Node, a timer would keep the process alive.
    if (typeof timer === 'object') timer.unref();
    idle.set(this, timer);
  }

  /** Ends the thread at once, whatever it is doing. */
  end(): void {
    this.#ended = true;
    this.#wake();
    busy.delete(this);
    running.delete(this);
    this.#thread.terminate();
    for (const reject of this.#waiting) reject(new Error('the helper thread ended'));
  }

  #wake(): void {
    clearTimeout(idle.get(this));
    idle.delete(this);
  }

  #unlessEnded<T>(call: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw new Error('the helper thread ended');
      this.#waiting.add(reject);
      void call()
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }
}
