import type { ReactiveElement } from 'lit';
import { RemoteScene } from '../client/scene.js';
import { messageOf, VoxelError } from '../core/error.js';
import { withoutUndefined } from '../core/objects.js';
import { nextTurn } from '../core/task.js';
import type { Progress } from '../core/types.js';
import type { SceneContent } from '../protocol/scene.js';
import { emit } from './events.js';
import type { Picture } from './picture.js';
import { type RunInput, sameInput } from './run-input.js';
import { Sources } from './sources.js';

interface Run {
  /** Aborting it cancels the run, and later frees what the run left in the worker. */
  controller: AbortController;
  input: RunInput;
  isRefresh: boolean;
}

interface Running extends Run {
  progress?: Progress;
  /** Resolves when it has finished, failed or been cancelled. */
  ended?: Promise<void>;
}

export type RunResult = Run & SceneContent & { scene: RemoteScene };

/** Voxelizes whatever the element asks for, one run at a time, and fires the events of each. */
export class Runner {
  /** The latest run that finished, and what it gave. */
  result?: RunResult;
  running?: Running;
  error?: VoxelError;
  readonly #host: ReactiveElement;
  readonly #picture: Picture;
  readonly #beforeShowing: (content: SceneContent) => void;
  readonly #sources = new Sources((detail) => emit(this.#host, 'load', detail));
  #input?: RunInput;
  #refreshWanted = false;

  constructor(host: ReactiveElement, picture: Picture, beforeShowing: (content: SceneContent) => void) {
    this.#beforeShowing = beforeShowing;
    this.#host = host;
    this.#picture = picture;
  }

  refresh(): void {
    this.#refreshWanted = true;
    this.#host.requestUpdate();
  }

  /** Called on each update. A refresh waits for one under way, or else one on every frame would never finish. */
  follow(input: RunInput | undefined): void {
    const changed = !sameInput(input, this.#input);
    if (!changed && (!this.#refreshWanted || this.running?.isRefresh)) return;
    this.running?.controller.abort();
    if (this.#refreshWanted || !input) this.#sources.forget();
    this.#refreshWanted = false;
    this.#input = input;
    this.error = undefined;
    this.running = input && { controller: new AbortController(), input, isRefresh: !changed };
    if (this.running) this.running.ended = this.#run(this.running);
    else this.#replaceResult(undefined);
  }

  /** The result of the element's present settings, once there is one. It rejects with the error of a run that fails. */
  async settled(): Promise<RunResult> {
    const before = this.result;
    await this.#host.updateComplete;
    // A refresh on every frame never comes to rest, so one that gives a result will do.
    for (let run; (run = this.running) && !(run.isRefresh && this.result?.isRefresh && this.result !== before);) {
      await run.ended;
      await this.#host.updateComplete;
    }
    if (this.result) return this.result;
    throw this.error ?? new VoxelError('bad-option', 'the tag has no model, or is not in the page');
  }

  /** Shows and fires an error. */
  fail(thrown: unknown): void {
    this.error = thrown instanceof VoxelError ? thrown : new VoxelError('worker-failed', messageOf(thrown));
    this.#host.requestUpdate();
    emit(this.#host, 'error', this.error);
  }

  /** Takes away the message of a failed redraw or download, which left the result as it was. */
  dismiss(): void {
    if (!this.result || !this.error) return;
    this.error = undefined;
    this.#host.requestUpdate();
  }

  async #run(run: Running): Promise<void> {
    const { input, controller } = run;
    // Scripts that follow the one that made the element get to listen for its errors, and to call `configure`.
    await nextTurn();
    try {
      controller.signal.throwIfAborted();
      const scene = new RemoteScene(this.#sources.recipeFor(input), controller.signal);
      this.#sources.prune(this.result?.scene.recipe);
      const content = await scene.load((progress) => {
        run.progress = progress;
        this.#host.requestUpdate();
        emit(this.#host, 'progress', progress);
      }, this.result?.scene);
      this.#beforeShowing(content);
      const preview = await this.#picture.show(scene, content.stage);
      this.#replaceResult({ ...run, ...content, scene });
      const { volume, field, fields, mesh } = content;
      emit(this.#host, 'volume', withoutUndefined({ volume, field, fields, mesh, preview }));
    } catch (thrown) {
      if (controller.signal.aborted) return;
      controller.abort();
      // An older volume would pass for that of the new settings.
      this.#replaceResult(undefined);
      this.fail(thrown);
    }
  }

  #replaceResult(result: Runner['result']): void {
    this.result?.controller.abort();
    this.result = result;
    this.running = undefined;
    this.#sources.prune(result?.scene.recipe);
    if (!result) this.#picture.clear();
    this.#host.requestUpdate();
  }
}
