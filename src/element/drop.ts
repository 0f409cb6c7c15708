import { toFlag } from '../pipeline/options/text.js';
import type { TagElement } from './attributes.js';

/** Makes files that are dropped on an element with `controls`, or chosen in it, its `mesh`, until the page names another source. */
export class Drop {
  /** Whether files are being held over the element. */
  hovering = false;
  readonly #host: TagElement;
  readonly #onDrop: () => void;
  readonly #chooser = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  #dropped?: Pick<TagElement, 'mesh'> & { named: string };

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
    const { mesh } = this.#host;
    return !this.#named() && (!mesh || mesh === this.#dropped?.mesh);
  }

  /** Asks for files, since a phone or a keyboard cannot drop any. */
  choose(): void {
    // Else the same file would be no change.
    this.#chooser.value = '';
    this.#chooser.click();
  }

  /** Lets go of the dropped files if the page names another model, since they would win over it. */
  yieldToPage(): void {
    if (!this.#dropped || this.#host.mesh !== this.#dropped.mesh) this.#dropped = undefined;
    else if (this.#named() !== this.#dropped.named) this.#host.mesh = this.#dropped = undefined;
  }

  /** What the page's attributes name, or nothing. */
  #named(): string {
    const { src, parts, shape } = this.#host;
    return [src, parts, shape].join(' ').trim();
  }

  #take(files?: FileList | null): void {
    const host = this.#host;
    if (!files?.length) return;
    host.mesh = [...files];
    this.#dropped = { mesh: host.mesh, named: this.#named() };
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
