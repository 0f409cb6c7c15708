import type { Recipe } from '../client/scene.js';
import { RemoteSource } from '../client/source.js';
import type { LoadDetail, SceneSource } from '../protocol/scene.js';
import { isFile, optionsOf, type RunInput, sameModel, sourcesOf, windowOf } from './run-input.js';

/** The sources that the worker holds for an element. A file stays there while the element names it, so it is read once. */
export class Sources {
  readonly #onLoad: (detail: LoadDetail) => void;
  readonly #held = new Set<RemoteSource>();
  /** The input of the latest run, and its sources. */
  #latest?: { input: RunInput } & Pick<Recipe, 'source' | 'like'>;
  /** The input whose model `onLoad` has told of. */
  #loaded?: RunInput;

  constructor(onLoad: (detail: LoadDetail) => void) {
    this.#onLoad = onLoad;
  }

  /** It throws if an option is wrong. */
  recipeFor(input: RunInput): Recipe {
    const [options, window] = [optionsOf(input), windowOf(input)];
    const last = this.#latest;
    const onRead = (detail: LoadDetail) => {
      if (source !== this.#latest?.source || sameModel(input, this.#loaded)) return;
      this.#loaded = input;
      this.#onLoad({ ...detail, name: input.shape ?? detail.name });
    };
    const withColor = Boolean(options.color);
    const isRead = last && isFile(input) && sameModel(input, last.input);
    const source: RemoteSource = isRead ? last.source : this.#hold(sourcesOf(input), withColor, onRead);

    // The check has left only the grid of voxels that `like` gives.
    const scan = input.options.like as SceneSource | undefined;
    const hasNumbers = scan && (typeof scan !== 'object' || !('dims' in scan) || 'kind' in scan);
    const like = !hasNumbers ? undefined : scan === last?.input.options.like ? last.like : this.#hold([scan], false);
    this.#latest = { input, source, like };
    return { source, like, options, window };
  }

  /** Has the next run read all anew. */
  forget(): void {
    this.#latest = this.#loaded = undefined;
  }

  /** Frees all that neither the latest run nor the scene that is shown needs. */
  prune(shown?: Recipe): void {
    const needed = [this.#latest, shown].flatMap((user) => [user?.source, user?.like]);
    for (const source of this.#held) if (!needed.includes(source) && this.#held.delete(source)) source.release();
  }

  #hold(...args: ConstructorParameters<typeof RemoteSource>): RemoteSource {
    const source = new RemoteSource(...args);
    this.#held.add(source);
    return source;
  }
}
