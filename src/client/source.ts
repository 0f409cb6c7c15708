import type { LoadDetail, SceneSource } from '../protocol/scene.js';
import { send } from './send.js';
import { Session } from './session.js';

/** A file or a mesh that the worker keeps, so that it is read once for many scenes. If the worker dies, the next gets it. */
export class RemoteSource {
  readonly #source: SceneSource;
  readonly #withColor: boolean;
  readonly #life = new AbortController();
  #onRead?: (detail: LoadDetail) => void;
  #held?: { session: Session; sending: Promise<void> };

  /** `onRead` is called once, when the first scene has had it read. */
  constructor(source: SceneSource, withColor: boolean, onRead?: (detail: LoadDetail) => void) {
    this.#source = source;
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
    const sent = (await send(this.#source, session.signal, this.#withColor)) as SceneSource;
    // Whatever goes wrong in reading fails the scene that waits for it.
    void session.call('holdSource', sent).then(
      (detail) => {
        this.#onRead?.(detail);
        this.#onRead = undefined;
      },
      () => undefined,
    );
  }
}
