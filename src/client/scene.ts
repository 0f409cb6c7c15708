import type { TaskOptions } from '../core/task.js';
import type { Measures } from '../measure/measures.js';
import type { View } from '../preview/view.js';
import { receive } from '../protocol/messages.js';
import type { FoundVoxel, OutputFormat, SavedFile, SaveOptions, SceneContent, SceneOrder } from '../protocol/scene.js';
import { sendOptions } from './send.js';
import { outlastingBack, Session } from './session.js';
import type { RemoteSource } from './source.js';

/** What to make a scene of. The options have been checked. */
export interface Recipe extends Pick<SceneOrder, 'options' | 'window'> {
  source: RemoteSource;
  like?: RemoteSource;
}

/** A volume and its mesh, which the worker keeps for drawing. If the worker dies, the next one makes them again. */
export class RemoteScene {
  readonly recipe: Recipe;
  readonly signal: AbortSignal;
  #session?: Session;
  #reloading?: Promise<unknown>;

  /** The worker frees the scene when `signal` aborts. */
  constructor(recipe: Recipe, signal: AbortSignal) {
    this.recipe = recipe;
    this.signal = signal;
  }

  /** Makes the scene, and returns a copy of what it shows. `predecessor` is the one that it replaces. */
  load(onProgress?: TaskOptions['onProgress'], predecessor?: RemoteScene): Promise<SceneContent> {
    const { source, like, options, window } = this.recipe;
    return outlastingBack(async () => {
      const session = (this.#session = new Session({ signal: this.signal, onProgress }));
      try {
        const content = await session.call('openScene', {
          source: await source.hold(),
          like: await like?.hold(),
          predecessor: predecessor && predecessor.#session?.id,
          options: await sendOptions(options, session.signal),
          window,
        });
        const fields = content.fields?.map(receive);
        const field = fields?.[0] ?? receive(content.field);
        return { ...content, volume: receive(content.volume), field, fields } as SceneContent;
      } catch (thrown) {
        session.close();
        throw thrown;
      }
    });
  }

  draw(view: View): Promise<ImageBitmap> {
    return this.#ask((session) => session.call('draw', view));
  }

  /** The voxel at a device pixel of the picture of `view`. */
  find(view: View, x: number, y: number): Promise<FoundVoxel | undefined> {
    return this.#ask((session) => session.call('findVoxel', view, x, y));
  }

  save(format: OutputFormat, { signal, onProgress, ...options }: SaveOptions): Promise<SavedFile> {
    return this.#askApart({ signal, onProgress }, async (session, scene) =>
      session.call('saveScene', scene, format, await sendOptions(options, signal)),
    );
  }

  measure({ signal, onProgress, ...options }: TaskOptions): Promise<Measures> {
    return this.#askApart({ signal, onProgress }, (session, scene) => session.call('measureScene', scene, options));
  }

  #ask<T>(question: (session: Session) => Promise<T>): Promise<T> {
    return outlastingBack(async () => {
      if (this.#session?.signal.aborted) this.#reloading = this.load();
      await this.#reloading;
      return question(this.#session as Session);
    });
  }

  /** Asks in a session of its own, so that the answer comes even if the scene is replaced meanwhile. */
  #askApart<T>(options: TaskOptions, question: (session: Session, scene: number) => Promise<T>): Promise<T> {
    return this.#ask(({ id }) => {
      const session = new Session(options);
      return question(session, id).finally(() => session.close());
    });
  }
}
