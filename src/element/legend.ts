import { html, nothing, type ReactiveController, type ReactiveElement, type TemplateResult } from 'lit';
import type { Legend } from '../preview/color-scale.js';
import type { SceneContent } from '../protocol/scene.js';
import type { Display } from './display.js';

/** The most labels that a legend lists. A pick names any. */
const MOST_LABELS = 200;

const css = (color: number) => `#${color.toString(16).padStart(6, '0')}`;

/** Set through the property, since a Content Security Policy may forbid `style` attributes. */
const swatch = (background: string) => html`<i .style=${`background:${background}`}></i>`;

/** What a field's colours mean. Labels get two lines, and a button that opens to the others. */
export class LegendPanel implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #resizing = new ResizeObserver(() => this.hostUpdated());
  /** How many of the listed labels have no room. */
  #unseen = 0;
  #open = false;

  constructor(host: ReactiveElement) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    this.#resizing.observe(this.#host);
  }

  hostDisconnected(): void {
    this.#resizing.disconnect();
  }

  hostUpdated(): void {
    if (this.#open) return;
    const list = this.#host.renderRoot.querySelector<HTMLElement>('.names');
    const names = [...(list?.querySelectorAll('span') ?? [])];
    const unseen = names.filter(({ offsetTop }) => list?.clientHeight && offsetTop >= list.clientHeight).length;
    if (unseen === this.#unseen) return;
    this.#unseen = unseen;
    queueMicrotask(() => this.#host.requestUpdate());
  }

  close(): void {
    this.#open = false;
  }

  /** Most scales colour only the slice. What colours the voxels too keeps its room beside the mesh, which must not move. */
  render(content: SceneContent | undefined, mode: Display['mode']): TemplateResult | typeof nothing {
    if (!content?.legend || (mode !== 'slice' && !content.colorsVoxels)) return nothing;
    const { legend } = content;
    if (legend.kind === 'labels' && legend.entries.length === 0) return nothing;
    const items = legend.kind === 'ramp' ? ramp(legend) : this.#labels(legend);
    return html`<div class="key ${mode}">
      <div class="panel legend ${legend.kind}" part="legend" role="group" aria-label="Legend">${items}</div>
    </div>`;
  }

  #labels({ entries }: Legend & { kind: 'labels' }): TemplateResult {
    const open = this.#open;
    const unlisted = Math.max(0, entries.length - MOST_LABELS);
    const names = entries
      .slice(0, MOST_LABELS)
      .map(({ name, color }) => html`<span title=${name}>${swatch(css(color))}${name}</span>`);
    const toggle = (event: Event) => {
      (event.target as HTMLElement).previousElementSibling?.scrollTo(0, 0);
      this.#open = !open;
      this.#host.requestUpdate();
    };
    const more = this.#unseen + unlisted;
    const button = html`<button aria-expanded=${open} @click=${toggle}>${open ? 'Less' : `${more} more`}</button>`;
    return html`<div class="names ${open ? 'all' : ''}" tabindex=${open ? 0 : nothing}>
        ${names}${open && unlisted ? `and ${unlisted} more` : ''}
      </div>
      ${open || more ? button : nothing}`;
  }
}

function ramp({ title, colors, ticks }: Legend & { kind: 'ramp' }): TemplateResult {
  const numbers = ticks.map((tick) => html`<span>${tick}</span>`);
  return html`<b>${title}</b>${swatch(`linear-gradient(90deg,${colors.map(css)})`)}${numbers}`;
}
