import type { ReactiveController } from 'lit';
import type { TagElement } from './attributes.js';

/** Holds back the first run of an element with `loading="lazy"`, until it nears the screen. */
export class LazyLoading implements ReactiveController {
  readonly #host: TagElement;
  readonly #observer: IntersectionObserver;
  #released = false;

  constructor(host: TagElement) {
    this.#host = host;
    host.addController(this);
    const onChange = (entries: IntersectionObserverEntry[]) => {
      if (!this.#released && entries.some(({ isIntersecting }) => isIntersecting)) this.release();
    };
    this.#observer = new IntersectionObserver(onChange, { rootMargin: '300px' });
  }

  /** Called on each update. Once an element has been let run, it is not held back again until it has left the page. */
  mayRun(): boolean {
    const { isConnected, loading } = this.#host;
    return (this.#released = isConnected && (this.#released || String(loading).toLowerCase() !== 'lazy'));
  }

  /** Lets it run, wherever it is. */
  release(): void {
    this.#released = true;
    this.#host.requestUpdate();
  }

  hostConnected(): void {
    this.#observer.observe(this.#host);
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
  }
}
