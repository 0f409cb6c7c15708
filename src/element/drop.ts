import { toFlag } from '../pipeline/options/text.js';
import type { TagElement } from './attributes.js';

/** Makes files that are dropped on an element with `controls`, or chosen in it, its `mesh`, until the page names another source. */
export class Drop {
  /** Whether files are being held over the element. */
  hovering = false;
  readonly #host: TagElement;
  readonly #onDrop: () => void;
  readonly #chooser = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  #dropped?: Pick<TagElement, 'mesh' | 'src' | 'shape'>;

  constructor(host: TagElement, onDrop: () => void) {
    this.#host = host;
    this.#onDrop = onDrop;
    host.addEventListener('dragenter', (event) => this.#hover(this.#accept(event)));
    host.addEventListener('dragover', (event) => this.#hover(this.#accept(event)));
    host.addEventListener('dragleave', () => this.#hover(false));
    host.addEventListener('drop', (event) => {
      this.#hover(false);
      if (this.#accept(event)) this.#take(event.dataTransfer?.files);
    });
    this.#chooser.addEventListener('change', () => this.#take(this.#chooser.files));
  }

  /** Whether the page has named no model, so that the element waits for the visitor's. */
  get isInvited(): boolean {
    const { mesh, src, shape } = this.#host;
    return !src && !shape && (!mesh || mesh === this.#dropped?.mesh);
  }

  /** Asks for files, since a phone or a keyboard cannot drop any. */
  choose(): void {
    // Else the same file would be no change.
    this.#chooser.value = '';
    this.#chooser.click();
  }

  /** Lets go of the dropped files if `src` or `shape` has changed, since they would win over it. */
  yieldToPage(): void {
    const { mesh, src, shape } = this.#host;
    if (!this.#dropped || mesh !== this.#dropped.mesh) this.#dropped = undefined;
    else if (src !== this.#dropped.src || shape !== this.#dropped.shape) this.#host.mesh = this.#dropped = undefined;
  }

  #take(files?: FileList | null): void {
    const host = this.#host;
    if (!files?.length) return;
    host.mesh = [...files];
    this.#dropped = { mesh: host.mesh, src: host.src, shape: host.shape };
    this.#onDrop();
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
