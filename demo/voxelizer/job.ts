import { inPageWords } from './options.js';
import type { Picture, Result } from './picture.js';
import type { Plan } from './plan.js';

/** How long typing must rest before it is acted on, in ms. */
const TYPING_REST = 600;

const NO_SURFACE = new Error('The mesh has no triangles.');

export const samePlan = (a: Plan, b: Plan) =>
  a.model === b.model &&
  JSON.stringify(a) === JSON.stringify(b) &&
  Object.entries(a.attached).every(([setting, file]) => file === b.attached[setting]);

/** The making of one plan's result. */
export class Job {
  readonly plan: Plan;
  /** Settles when the job has its result, has failed or has been cancelled. It never rejects. */
  readonly finished: Promise<void>;
  working = true;
  result?: Result;
  /** The words of its failure. */
  problem?: string;
  /** Ends the wait for more typing. */
  start!: () => void;
  readonly #controller = new AbortController();

  constructor(plan: Plan, picture: Picture) {
    this.plan = plan;
    const started = new Promise<void>((resolve) => (this.start = resolve));
    setTimeout(this.start, TYPING_REST);
    this.finished = started.then(() => this.#run(picture));
  }

  cancel(): void {
    this.#controller.abort();
  }

  async #run(picture: Picture): Promise<void> {
    const { signal } = this.#controller;
    try {
      signal.throwIfAborted();
      if (this.plan.mistake) throw new Error(this.plan.mistake);
      const result = await picture.show(this.plan);
      if (result.mesh?.indices.length === 0) throw result.mesh.warnings?.[0] ?? NO_SURFACE;
      this.result = result;
    } catch (error) {
      if (!signal.aborted) {
        this.problem = inPageWords(error as Error);
        if (this.plan.mistake) picture.clear();
      }
    }
    this.working = false;
  }
}
