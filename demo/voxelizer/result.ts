import { html, render } from 'lit';
import type { Volume } from 'voxel-view';
import { byId, duration, rounded, whole } from '../page.js';

const LABELS = ['Voxels', 'Grid', 'Voxel size', 'Volume', 'Triangles', 'Time'];
const ENGINES = { cpu: 'CPU', gpu: 'WebGL2' };
const UNITS: Record<string, string> = {
  micron: 'µm',
  millimeter: 'mm',
  centimeter: 'cm',
  meter: 'm',
  inch: 'in',
  foot: 'ft',
};

/** In the order of `LABELS`. A volume that was read from a file has no last two. */
function figuresOf({ count, dims, voxelSize, unit, stats }: Volume): string[] {
  const symbol = unit ? (UNITS[unit] ?? unit) : 'units';
  const edges = voxelSize.map(rounded);
  return [
    whole(count),
    dims.join(' × '),
    `${new Set(edges).size === 1 ? edges[0] : edges.join(' × ')} ${symbol}`,
    `${rounded(count * voxelSize[0] * voxelSize[1] * voxelSize[2])} ${symbol}³`,
    ...(stats ? [whole(stats.triangles), `${duration(stats.milliseconds)}, ${ENGINES[stats.engine]}`] : []),
  ];
}

/** Shows a volume's figures and warnings, or blanks where there is no volume. */
export function showResult(volume?: Volume): void {
  const figures = volume ? figuresOf(volume) : [];
  // Colour is on from the start, so a plain model is no mistake of the visitor's.
  const warnings = volume?.warnings.filter(({ code }) => code !== 'no-color') ?? [];
  render(
    html`
      <div role="status">${warnings.map(({ code, message }) => html`<p><b>${code}:</b> ${message}</p>`)}</div>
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
