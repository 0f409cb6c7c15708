import { html, nothing, type ReactiveElement, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Warning } from '../core/types.js';
import { FORMATS } from '../formats/registry.js';
import type { OutputFormat, SavedFile, SaveOptions } from '../protocol/scene.js';
import { download } from './download.js';
import { formatsToOffer, isMeshFormat } from './formats.js';
import type { Runner } from './runner.js';
import { icon } from './toolbar.js';

type Save = (format: OutputFormat, options: SaveOptions) => Promise<SavedFile>;

/** The toolbar's choice of format, and its download button. */
export class Downloads {
  /** What the last download's format could not keep. */
  losses: Warning[] = [];
  /** How far the download under way has come, from 0 to 1. */
  progress?: number;
  readonly #host: ReactiveElement;
  readonly #runner: Runner;
  readonly #save: Save;
  /** The visitor's choice, which holds for as long as it is offered. */
  #chosen?: OutputFormat;

  constructor(host: ReactiveElement, runner: Runner, save: Save) {
    this.#host = host;
    this.#runner = runner;
    this.#save = save;
  }

  render(): TemplateResult {
    const { result } = this.#runner;
    const formats = result ? formatsToOffer(result, result.scene.recipe.options) : [];
    const format = formats.find((offered) => offered === this.#chosen) ?? formats[0];
    const option = (offered: OutputFormat) => {
      const { label, extensions } = FORMATS[offered];
      return html`<option value=${offered} title=${label} .selected=${live(offered === format)}>
        ${extensions[0]}
      </option>`;
    };
    const groups = [...new Set(formats.map(isMeshFormat))].map((ofMeshes) => {
      const members = formats.filter((offered) => isMeshFormat(offered) === ofMeshes);
      return html`<optgroup label=${ofMeshes ? 'Mesh' : 'Voxels'}>${members.map(option)}</optgroup>`;
    });
    const onChange = (event: Event) => (this.#chosen = (event.target as HTMLSelectElement).value as OutputFormat);
    const onSubmit = (event: SubmitEvent) => {
      event.preventDefault();
      if (this.progress === undefined) void this.#download(new FormData(event.target as HTMLFormElement).get('format'));
    };
    const select = html`<select name="format" aria-label="File format" title="File format" @change=${onChange}>
      ${groups}
    </select>`;
    // While it saves, the button is not disabled, since it would lose the focus.
    return html`<form class="panel group" part="download" @submit=${onSubmit}>
      ${result ? select : nothing}
      <button aria-label="Download" title="Download" aria-disabled=${this.progress !== undefined} ?disabled=${!result}>
        ${icon('M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10')}
      </button>
    </form>`;
  }

  async #download(chosen: unknown): Promise<void> {
    const format = chosen as OutputFormat;
    const runner = this.#runner;
    const onProgress = ({ fraction }: { fraction?: number }) => {
      this.progress = fraction;
      this.#host.requestUpdate();
    };
    // Coloured voxels are wanted as they are seen.
    const asBlocks = isMeshFormat(format) && runner.result?.volume.colors && !runner.result.scene.recipe.options.style;
    runner.dismiss();
    onProgress({ fraction: 0 });
    try {
      const { file, losses } = await this.#save(format, asBlocks ? { style: 'blocks', onProgress } : { onProgress });
      download(file);
      this.losses = losses;
    } catch (thrown) {
      // A run that failed has said so itself.
      if (runner.result) runner.fail(thrown);
    }
    onProgress({});
  }
}
