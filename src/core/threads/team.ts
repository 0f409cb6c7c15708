// Shares a kernel's pieces between the calling thread and helpers. The caller starts alone, and calls for help only once
// its own times show that the job is long. Whatever a helper fails to deliver, the caller does itself.
import { nextTurn, type Task } from '../task.js';
import { clamp } from '../vector.js';
import type { Kernel, KernelName } from './kernel.js';
import { Helper, threadLimit } from './pool.js';
import { running } from './share.js';

/** A helper is worth starting for each this many ms of work, and one that is running worth calling. */
const WORK_PER_HELPER = 120;
const WORK_PER_IDLE_HELPER = 5;
/** The first pieces run before the JavaScript engine has optimized them, so less work than this, in ms, tells nothing. */
const WARM_UP = 40;
/** A helper holds this many pieces, so that it has work while the caller does one of its own, or uses a result. */
const QUEUE_LENGTH = 4;

export class ThreadTeam<Input, Piece, Result> {
  readonly #name: KernelName;
  readonly #input: Input;
  readonly #task: Task;
  readonly #warmUp: number;
  readonly #setUp: () => ReturnType<Kernel<Input, Piece, Result>>;
  #runHere?: (piece: Piece) => Promise<Result>;
  /** How many pieces each helper holds; Infinity until a new thread is set up. */
  readonly #loads = new Map<Helper, number>();
  #recruited = 0;
  /** Each piece has a number, by which a helper is told to drop it. These are used up. */
  #tickets = 0;
  /** Of the pieces that the caller did, in ms. */
  readonly #times = { count: 0, total: 0, longest: 0 };
  /** Called whenever a helper is ready, delivers or dies. */
  #onNews = () => {};

  /** Call `close` when done. `warmUp` replaces `WARM_UP`. */
  constructor(name: KernelName, kernel: Kernel<Input, Piece, Result>, input: Input, task: Task, warmUp = WARM_UP) {
    this.#warmUp = warmUp;
    this.#name = name;
    this.#input = input;
    this.#task = task;
    this.#setUp = () => kernel(input, task);
  }

  get hasHelpers(): boolean {
    return this.#loads.size > 0;
  }

  /** Starts helpers for about this many ms of work. A caller that knows of a long job can so save the wait. */
  expect(milliseconds: number): void {
    while (this.#recruited < Math.floor(milliseconds / (Helper.isIdle ? WORK_PER_IDLE_HELPER : WORK_PER_HELPER)) - 1) {
      const isRunning = Helper.isIdle;
      const helper = Helper.borrow(this.#task);
      if (!helper) return;
      this.#recruited++;
      this.#loads.set(helper, isRunning ? 0 : Infinity);
      this.#follow(helper, helper.start(this.#name, this.#input), () => isRunning || this.#loads.set(helper, 0));
    }
  }

  /** The results of `pieces`, in their order. At most `ahead` are held; by default five for each thread. */
  async *map(
    pieces: readonly Piece[],
    ahead = (QUEUE_LENGTH + 1) * threadLimit(this.#task),
  ): AsyncGenerator<Result, void> {
    const results = new Map<number, Result>();
    const holders = new Map<number, Helper>();
    const firstTicket = (this.#tickets += pieces.length) - pieces.length;
    let wanted = 0;
    let next = 0;
    const canClaim = () => next < Math.min(pieces.length, wanted + ahead);
    let wake = () => {};

    const feedHelpers = () => {
      for (const helper of this.#loads.keys()) {
        // Near the end, the caller is left a share.
        const room = () => clamp((pieces.length - next) / this.#loads.size, 1, QUEUE_LENGTH);
        while (canClaim() && this.#loadOf(helper) < room()) {
          const index = next++;
          holders.set(index, helper);
          this.#loads.set(helper, this.#loadOf(helper) + 1);
          this.#follow(helper, helper.run(pieces[index], firstTicket + index), (result) => {
            if (!holders.delete(index)) return;
            results.set(index, result as Result);
            this.#loads.set(helper, this.#loadOf(helper) - 1);
          });
        }
      }
    };
    /** Rather than wait, the caller takes back the last piece of a helper that holds several. */
    const takeBack = () => {
      const [index, holder] = [...holders].findLast(([, helper]) => (this.#loads.get(helper) ?? 0) > 1) ?? [];
      if (index === undefined || !holder) return undefined;
      holders.delete(index);
      this.#loads.set(holder, this.#loadOf(holder) - 1);
      holder.drop(firstTicket + index);
      return index;
    };
    this.#onNews = () => {
      feedHelpers();
      wake();
    };

    try {
      for (; wanted < pieces.length; wanted++) {
        await this.#hearHelpers();
        while (!results.has(wanted)) {
          const holder = holders.get(wanted);
          const isOrphan = holder && !this.#loads.has(holder);
          const index = isOrphan ? wanted : canClaim() ? next++ : takeBack();
          if (index !== undefined) {
            feedHelpers();
            results.set(index, await this.#doHere(pieces[index], pieces.length - next));
          } else {
            await holder?.waitFor(new Promise<void>((resolve) => (wake = resolve)), this.#times.longest, this.#task);
          }
        }
        const result = results.get(wanted) as Result;
        results.delete(wanted);
        holders.delete(wanted);
        feedHelpers();
        yield result;
      }
    } finally {
      this.#onNews = () => {};
    }
  }

  close(): void {
    for (const helper of this.#loads.keys()) helper.giveBack();
    this.#loads.clear();
  }

  #loadOf(helper: Helper): number {
    return this.#loads.get(helper) ?? Infinity;
  }

  async #doHere(piece: Piece, left: number): Promise<Result> {
    this.#runHere ??= await this.#setUp();
    const started = performance.now();
    const result = await this.#runHere(piece);
    const took = performance.now() - started;
    const times = this.#times;
    times.count++;
    times.total += took;
    times.longest = Math.max(times.longest, took);
    const expected = times.total + (left * times.total) / times.count;
    // Early times are too long, and may only call a helper that runs already.
    if (left > 0) this.expect(times.total > this.#warmUp ? expected : Math.min(expected, WORK_PER_HELPER));
    await this.#hearHelpers();
    await this.#task.pause();
    return result;
  }

  /** Their messages arrive only between two turns of the event loop, as does the news that one is free to join. */
  async #hearHelpers(): Promise<void> {
    if (running.size > 0) await nextTurn();
  }

  /** A helper whose call fails leaves the team. If the piece itself is at fault, the caller then meets the same error. */
  #follow<T>(helper: Helper, call: Promise<T>, onDone: (value: T) => void): void {
    void call
      .then(
        (value) => this.#loads.has(helper) && onDone(value),
        () => this.#loads.delete(helper) && helper.end(),
      )
      .then(() => this.#onNews());
  }
}
