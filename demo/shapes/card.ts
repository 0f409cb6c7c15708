import { html, render } from 'lit';
import type { IndexedMesh, VoxelViewElement } from 'voxel-view';
import { whole, wrappedCode } from '../page.js';
import type { Exhibit, Slider, Values } from './exhibits.js';

/** One exhibit: its tag, its parameters and its code. */
export class Card {
  readonly element = Object.assign(document.createElement('section'), { className: 'card' });
  readonly view: VoxelViewElement = document.createElement('voxel-view');
  readonly #exhibit: Exhibit;
  readonly #values: Values = {};
  #code = '';
  #seconds = 0;
  #playing = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  #seen = false;
  #frame = 0;

  constructor(exhibit: Exhibit) {
    this.#exhibit = exhibit;
    for (const [name, parameter] of Object.entries(exhibit.parameters)) {
      this.#values[name] = Array.isArray(parameter) ? parameter[0] : parameter;
    }
    Object.assign(this.view, { alt: exhibit.title, color: !exhibit.tint });
    this.view.style.setProperty('--voxel-view-color', exhibit.tint ?? null);
    this.view.addEventListener('volume', () => {
      this.#render();
      // Moving the vertices more often than volumes come would be wasted work.
      this.#askForFrame();
    });
    new IntersectionObserver((entries) => {
      this.#seen = entries[entries.length - 1].isIntersecting;
      this.#askForFrame();
    }).observe(this.view);
    this.#make();
  }

  #make(): void {
    [this.view.mesh, this.#code] = this.#exhibit.make(this.#values, this.#seconds);
    this.#render();
  }

  #askForFrame(): void {
    cancelAnimationFrame(this.#frame);
    if (!this.#exhibit.moves || !this.#playing || !this.#seen) return;
    this.#frame = requestAnimationFrame((time) => {
      this.#seconds = time / 1000;
      const [moved] = this.#exhibit.make(this.#values, this.#seconds);
      const mesh = this.view.mesh as IndexedMesh;
      for (const name of ['positions', 'normals', 'colors'] as const) mesh[name]?.set(moved[name] ?? []);
      this.view.refresh();
    });
  }

  #togglePlaying(): void {
    this.#playing = !this.#playing;
    this.#askForFrame();
    this.#render();
  }

  #control(name: string, parameter: Slider | boolean) {
    const set = ({ target }: { target: HTMLInputElement }) => {
      this.#values[name] = Array.isArray(parameter) ? target.valueAsNumber : target.checked;
      this.#make();
    };
    if (!Array.isArray(parameter)) {
      return html`<label class="parameter"
        >${name}<input type="checkbox" ?checked=${parameter} @input=${set}
      /></label>`;
    }
    const [value, min, max, step] = parameter;
    return html`<label class="parameter">
      ${name}
      <input type="range" name=${name} min=${min} max=${max} step=${step} .value=${value} @input=${set} />
      <span aria-hidden="true">${this.#values[name]}</span>
    </label>`;
  }

  #render(): void {
    const { title, parameters, moves } = this.#exhibit;
    const { volume } = this.view;
    const play = html`<button type="button" @click=${() => this.#togglePlaying()}>
      ${this.#playing ? 'Pause' : 'Play'}
    </button>`;
    render(
      html`${this.view}
        <div class="parameters">
          <header class="row">
            <h2>${title}</h2>
            <small>${volume && `${whole(volume.count)} voxels`}</small>
          </header>
          ${Object.entries(parameters).map(([name, parameter]) => this.#control(name, parameter))} ${moves && play}
          <pre><code>${wrappedCode(this.#code)}</code></pre>
        </div>`,
      this.element,
    );
  }
}
