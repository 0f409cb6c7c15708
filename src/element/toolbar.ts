import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { firstSlice } from '../preview/slice-plan.js';
import type { Slice } from '../preview/view.js';
import type { SceneContent } from '../protocol/scene.js';
import { AXES, type Display, VIEWS } from './display.js';
import type { Viewpoint } from './viewpoint.js';

export interface ToolbarState {
  display: Display;
  content?: SceneContent;
  viewpoint: Viewpoint;
  /** The controls that save and open a file. */
  download: TemplateResult;
  open: TemplateResult | typeof nothing;
}

/** The planes across a patient's axes, as `Stance` orders them. */
const PATIENT_PLANES = ['Sagittal', 'Axial', 'Coronal'];

const valueOf = (event: Event) => (event.target as HTMLInputElement).value;

export const icon = (path: string) => html`<svg viewBox="0 0 16 16" aria-hidden="true"><path d=${path}></path></svg>`;

export const iconButton = (label: string, path: string, onClick: () => void) =>
  html`<button aria-label=${label} title=${label} @click=${onClick}>${icon(path)}</button>`;

export function toolbar(state: ToolbarState): TemplateResult {
  return html`<div class="top" part="toolbar">${views(state)} ${state.download}</div>
    <div class="bottom" part="toolbar">
      ${slicer(state)} ${state.open}
      <div class="panel group reset" part="reset">
        ${iconButton('Reset camera', 'M2.6 9a5.5 5.5 0 1 0 1.3-4.7L2.5 6M2.5 2.5V6H6', () => state.viewpoint.resetCamera())}
      </div>
    </div>`;
}

function views({ display, content, viewpoint }: ToolbarState): TemplateResult {
  const buttons = VIEWS.map(
    (view) =>
      html`<button
        aria-pressed=${view === display.mode}
        ?disabled=${view === 'mesh' && content?.hasMesh === false}
        @click=${() => viewpoint.setView(view)}
      >
        ${view[0].toUpperCase() + view.slice(1)}
      </button>`,
  );
  return html`<div class="panel group" part="views" role="group" aria-label="View">${buttons}</div>`;
}

function slicer({ display, content, viewpoint }: ToolbarState): TemplateResult | typeof nothing {
  if (!content || display.mode === 'mesh') return nothing;
  const { stage } = content;
  const { dims } = stage.volume;
  const slice = display.slice ?? (display.mode === 'slice' ? firstSlice(stage) : undefined);
  const labelOf = (axis: Slice['axis']) =>
    stage.stance.isPatient ? PATIENT_PLANES[stage.stance.axes.indexOf(axis)] : AXES[axis].toUpperCase();
  const axisName = slice ? AXES[slice.axis] : '';
  const onAxis = (event: Event) => {
    const chosen = valueOf(event);
    const axis = 'xyz'.indexOf(chosen) as Slice['axis'];
    viewpoint.setSlice(chosen ? { axis, index: stage.middle[axis] } : undefined);
  };
  const option = (value: string, label: string) =>
    html`<option value=${value} .selected=${live(value === axisName)}>${label}</option>`;
  const last = slice ? dims[slice.axis] - 1 : 0;
  const index = String(Math.min(slice?.index ?? 0, last));
  const slider = html`<input
      type="range"
      aria-label="Slice index"
      max=${last}
      .value=${live(index)}
      @input=${(event: Event) => viewpoint.setSlice(slice && { ...slice, index: Number(valueOf(event)) })}
    /><span class="index" aria-hidden="true">${index}</span>`;
  return html`<div class="panel group" part="slicer">
    <select aria-label="Slice axis" title="Slice axis" @change=${onAxis}>
      ${display.mode === 'slice' ? nothing : option('', 'No cut')}
      ${AXES.map((name, axis) => option(name, labelOf(axis as Slice['axis'])))}
    </select>
    ${slice ? slider : nothing}
  </div>`;
}
