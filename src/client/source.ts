import type { LoadDetail, SceneSource } from '../protocol/scene.js';
import { send } from './send.js';
import { Session } from './session.js';

/** A file or a mesh that the worker keeps, so that it is read once for many scenes. If the worker dies, the next gets it. */
export class RemoteSource {
  readonly #sources: SceneSource[];
  readonly #withColor: boolean;
  readonly #life = new AbortController();
  #onRead?: (detail: LoadDetail) => void;
  #held?: { session: Session; sending: Promise<void> };

  /** Several sources are the parts of one grid. `onRead` is called once, when the first scene has had it read. */
  constructor(sources: SceneSource[], withColor: boolean, onRead?: (detail: LoadDetail) => void) {
    this.#sources = sources;
    this.#withColor = withColor;
    this.#onRead = onRead;
  }

  /** Gives the id by which the worker knows it. */
  async hold(): Promise<number> {
    if (!this.#held || this.#held.session.signal.aborted) {
      const session = new Session({ signal: this.#life.signal });
      this.#held = { session, sending: this.#send(session) };
    }
    const { session, sending } = this.#held;
    await sending;
    return session.id;
  }

  release(): void {
    this.#life.abort();
  }

  async #send(session: Session): Promise<void> {
    const sent = await Promise.all(this.#sources.map((source) => send(source, session.signal, this.#withColor)));
    // Whatever goes wrong in reading fails the scene that waits for it.
    void session.call('holdSource', sent as SceneSource[]).then(
      (detail) => {
        this.#onRead?.(detail);
        this.#onRead = undefined;
      },
      () => undefined,
    );
  }
}
