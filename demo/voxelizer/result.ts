import { html, render } from 'lit';
import { byId, duration, rounded, whole } from '../shared.js';
import type { Job } from './job.js';
import { inPageWords } from './options.js';
import type { Result } from './picture.js';
import type { Plan } from './plan.js';
import { symbolOf } from './units.js';

const LABELS = ['Voxels', 'Grid', 'Voxel size', 'Volume', 'Triangles', 'Time'];
const ENGINES = { cpu: 'CPU', gpu: 'WebGL2' };

const NO_SOLID =
  'The file does not say which numbers are solid. For voxels or a mesh, type a Threshold or choose their Kind.';

/** The warnings that the visitor has closed. */
const closed = new Set<string>();

/** In the order of `LABELS`. The triangles are those of the mesh that was made, or else of the model. */
function figuresOf({ volume, field, mesh }: Result): (string | undefined)[] {
  const { count, dims, voxelSize, unit, stats } = volume;
  const symbol = symbolOf(unit) ?? 'units';
  const edges = voxelSize.map(rounded);
  const filled = field?.kind === 'fraction' ? (field.data as Float32Array).reduce((sum, share) => sum + share) : count;
  const triangles = mesh ? mesh.indices.length / 3 : stats?.triangles;
  const hasSolid = field?.kind !== 'values' && field?.kind !== 'unsigned';
  return [
    hasSolid ? whole(count) : undefined,
    dims.join(' × '),
    `${new Set(edges).size === 1 ? edges[0] : edges.join(' × ')} ${symbol}`,
    hasSolid ? `${rounded(filled * voxelSize[0] * voxelSize[1] * voxelSize[2])} ${symbol}³` : undefined,
    triangles === undefined ? undefined : whole(triangles),
    stats && `${duration(stats.milliseconds)}, ${ENGINES[stats.engine]}`,
  ];
}

/** What an offset did that a visitor would not expect. On a field or a smooth mesh, it does neither. */
function offsetNotes({ volume, field }: Result, { attributes }: Plan): string[] {
  const distance = Math.abs(Number(attributes.offset));
  if (!distance || field || attributes['mesh-style'] === 'smooth') return [];
  const edge = Math.min(...volume.voxelSize);
  // The margin is for rounding.
  if (distance < 0.999 * edge) {
    return [
      `An offset of ${distance} is less than a voxel of ${rounded(edge)}, so it moves nothing. Use a larger offset or smaller voxels.`,
    ];
  }
  return volume.colors && volume.count ? ['The voxels that an offset adds or lays bare have no colour.'] : [];
}

function warningsOf(result: Result, plan: Plan): string[] {
  // Colour is on from the start, so a plain model is no mistake of the visitor's.
  const wantsColors = plan.attributes.palette || plan.attached.palette;
  const warnings = result.volume.warnings.filter(({ code }) => code !== 'no-color' || wantsColors);
  return [
    ...warnings.map(inPageWords),
    ...offsetNotes(result, plan),
    ...(result.field?.kind === 'values' ? [NO_SOLID] : []),
  ];
}

/** Shows the figures and warnings of a job that has ended, or blanks and its problem where it failed. */
export function showResult(job?: Job): void {
  const figures = job?.result ? figuresOf(job.result) : [];
  const messages = job?.result ? warningsOf(job.result, job.plan) : [];
  byId('problem').textContent = job?.problem ?? '';
  for (const message of closed) if (!messages.includes(message)) closed.delete(message);

  const warning = (message: string) => {
    const close = () => {
      closed.add(message);
      showResult(job);
    };
    return html`<div class="warning">
      <details><summary>${message}</summary></details>
      <button aria-label="Close warning" @click=${close}>×</button>
    </div>`;
  };
  render(
    html`
      <progress aria-label="Working"></progress>
      <div role="status">${messages.filter((message) => !closed.has(message)).map(warning)}</div>
      <dl>
        ${LABELS.map(
          (label, i) =>
            html`<div>
              <dt>${label}</dt>
              <dd>${figures[i] ?? '–'}</dd>
            </div>`,
        )}
      </dl>
    `,
    byId('result'),
  );
}
