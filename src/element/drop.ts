import { toFlag } from '../pipeline/options/text.js';
import type { TagElement } from './attributes.js';

/** Makes files that are dropped on an element with `controls` its `mesh`, until the page names another source. */
export class Drop {
  /** Whether files are being held over the element. */
  hovering = false;
  readonly #host: TagElement;
  #dropped?: Pick<TagElement, 'mesh' | 'src' | 'shape'>;

  constructor(host: TagElement, onDrop: () => void) {
    this.#host = host;
    host.addEventListener('dragenter', (event) => this.#hover(this.#accept(event)));
    host.addEventListener('dragover', (event) => this.#hover(this.#accept(event)));
    host.addEventListener('dragleave', () => this.#hover(false));
    host.addEventListener('drop', (event) => {
      this.#hover(false);
      if (!this.#accept(event) || !event.dataTransfer?.files.length) return;
      host.mesh = [...event.dataTransfer.files];
      this.#dropped = { mesh: host.mesh, src: host.src, shape: host.shape };
      onDrop();
    });
  }

  /** Lets go of the dropped files if `src` or `shape` has changed, since they would win over it. */
  yieldToPage(): void {
    const { mesh, src, shape } = this.#host;
    if (!this.#dropped || mesh !== this.#dropped.mesh) this.#dropped = undefined;
    else if (src !== this.#dropped.src || shape !== this.#dropped.shape) this.#host.mesh = this.#dropped = undefined;
  }

  #accept(event: DragEvent): boolean {
    if (!toFlag(this.#host.controls) || !event.dataTransfer?.types.includes('Files')) return false;
    event.preventDefault();
    return true;
  }

  #hover(hovering: boolean): void {
    if (hovering !== this.hovering) this.#host.requestUpdate();
    this.hovering = hovering;
  }
}
