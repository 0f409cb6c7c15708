// What the element says: progress, errors, warnings and the picked voxel. All of it is bound as text, never as markup.
import { html, nothing, type TemplateResult } from 'lit';
import type { VoxelError } from '../core/error.js';
import type { Warning } from '../core/types.js';
import { reword, type Worded } from '../core/wording.js';
import { asAttribute } from '../pipeline/options/text.js';
import type { Volume } from '../volume/volume.js';
import type { Inspector } from './inspector.js';
import type { Runner } from './runner.js';
import { iconButton } from './toolbar.js';

/** How much of the bar the loading takes. */
const LOAD_SHARE = 0.3;

const forPage = (said: Worded) => reword(said, 'page', asAttribute);

export function summary(volume: Volume | undefined): string {
  if (!volume) return 'Voxel model';
  // The first `toLocaleString` of a page would hold its thread for tens of milliseconds.
  return `Voxel model: ${volume.count} voxels set in a grid of ${volume.dims.join(' × ')}`;
}

/**
 * The live regions here and below are always there, since a screen reader announces only changes to one it knows.
 * `saved` is how far a download has come.
 */
export function status({ running, result }: Runner, error: VoxelError | undefined, saved?: number): TemplateResult {
  const { phase = 'load', fraction = 0 } = running?.progress ?? {};
  const activity = phase === 'load' ? 'Loading' : 'Voxelizing';
  const done = phase === 'load' ? fraction * LOAD_SHARE : LOAD_SHARE + fraction * (1 - LOAD_SHARE);
  // An animation would be announced on every frame.
  const quiet = (running ?? result)?.isRefresh;
  const words = quiet ? '' : running ? `${activity}…` : result ? summary(result.volume) : '';
  const [label, value] = running ? [activity, done] : ['Saving', saved];
  const bar = html`<progress part="progress" aria-label=${label} value=${value}></progress>`;
  return html`${value === undefined ? nothing : bar}
    <div class=${running && !result ? 'status' : 'unseen'} part="status" role="status">${words}</div>
    <div class="alert" role="alert">
      ${error ? html`<div class="panel error" part="error" tabindex="0">${forPage(error)}</div>` : nothing}
    </div>`;
}

/** A chip under the model, which opens to the list. */
export function warningList(warnings: Warning[], close: () => void): TemplateResult {
  const { length } = warnings;
  const messages = warnings.map(forPage);
  const chip = html`<div class="panel">
    <details>
      <summary title=${messages[0]}>${length}<span> warning${length > 1 ? 's' : ''}</span></summary>
      ${messages.map((message) => html`<p part="warning">${message}</p>`)}
    </details>
    ${iconButton('Close warnings', 'M4 4l8 8M12 4l-8 8', close)}
  </div>`;
  return html`<div class="warnings" part="warnings" aria-live="polite">${length ? chip : nothing}</div>`;
}

/** Only a pick is announced, not each voxel that the pointer passes. */
export function readout({ picked, hovered }: Inspector): TemplateResult {
  const words = (hovered ?? picked)?.words.map((part) => html`<span>${part}</span>`);
  return html`<div class="unseen" aria-live="polite">${picked?.words.join('')}</div>
    ${words ? html`<div class="panel readout" part="readout" aria-hidden="true">${words}</div>` : nothing}`;
}
