import type { Task } from '../../src/core/task.js';
import { clamp } from '../../src/core/vector.js';
import { placeFence, reachFence } from './fences.js';

/** The range of a stride, in fragments: from what software draws in a moment to what a graphics card does. */
const SHORTEST_STRIDE = 1 << 19;
const LONGEST_STRIDE = 1 << 24;
/** Strides that take less than the first of these many ms are made longer, and those over the second shorter. */
const QUICK = 20;
const SLOW = 80;

/** The stride that each context has proved to bear. A renderer's name does not tell how fast it is. */
const strides = new WeakMap<WebGL2RenderingContext, number>();

/**
 * Lets the GPU fall behind by two strides of work at most. So no draw is long enough for a driver's watchdog, and an
 * aborted job leaves little for the next one to wait for.
 */
export class Pacer {
  readonly #gl: WebGL2RenderingContext;
  readonly #task: Task;
  #fragments = 0;
  /** The end of the last whole stride. */
  #fence: WebGLSync | null = null;

  constructor(gl: WebGL2RenderingContext, task: Task) {
    this.#gl = gl;
    this.#task = task;
  }

  /** The fragments to send in one draw, at most. */
  get stride(): number {
    return strides.get(this.#gl) ?? SHORTEST_STRIDE;
  }

  /** Await this after each draw. */
  async sent(fragments: number): Promise<void> {
    const gl = this.#gl;
    this.#fragments += fragments;
    if (this.#fragments >= this.stride) {
      const earlier = this.#fence;
      this.#fence = placeFence(gl);
      this.#fragments = 0;
      if (earlier) {
        const start = performance.now();
        await reachFence(gl, earlier, this.#task.signal).finally(() => gl.deleteSync(earlier));
        const waited = performance.now() - start;
        const factor = waited < QUICK ? 1.5 : waited > SLOW ? SLOW / waited / 2 : 1;
        strides.set(gl, clamp(this.stride * factor, SHORTEST_STRIDE, LONGEST_STRIDE));
      }
    }
    await this.#task.pause();
  }

  dispose(): void {
    this.#gl.deleteSync(this.#fence);
  }
}
