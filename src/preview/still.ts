// One picture that explains itself, for the command line.
import type { Task } from '../core/task.js';
import type { RgbaImage } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';
import { measureGaps } from './cells.js';
import type { Legend } from './color-scale.js';
import { drawLegend, drawLetters, legendHeight } from './draw-legend.js';
import { suitsRasterizing } from './faces.js';
import { frameModel, type PreviewModel } from './model.js';
import { type Setting, withNumbers } from './numbers.js';
import { planRender } from './render-plan.js';
import { renderModel } from './render.js';
import { firstSlice, sideLetters } from './slice-plan.js';
import { HOME_CAMERA, type View } from './view.js';

/** A square picture of `pixels` a side. Numbers but a thickness, a patient's labels and a mask on its scan show as a slice. */
export async function renderStill(
  volume: Volume,
  field: Field | undefined,
  setting: Setting,
  pixels: number,
  task: Task,
): Promise<RgbaImage> {
  const model = await withNumbers(await frameModel(volume, task, setting.stance), field, setting, task);
  const isSlice = Boolean(
    (await model.backdrop?.()) ||
    (field && (field.kind === 'label' ? model.stance.isPatient : field.kind !== 'thickness')),
  );
  const legend = isSlice && field ? legendOfSlice(model, field) : model.legend;
  const height = pixels - (legend ? legendHeight(legend) : 0);
  const view: View = { mode: isSlice ? 'slice' : 'voxels', camera: HOME_CAMERA, width: pixels, height };
  if (!isSlice && !suitsRasterizing(planRender(model, view, Infinity))) await measureGaps(model.cells, task);

  const picture = { width: pixels, height: pixels, data: new Uint8ClampedArray(pixels * pixels * 4) };
  picture.data.set((await renderModel(model, view, Infinity, task)).data);
  if (legend) drawLegend(legend, picture);
  if (isSlice) drawLetters(sideLetters(model, view), picture);
  return picture;
}

/** A legend has room for few labels, so it names those of the slice that is shown. */
function legendOfSlice(model: PreviewModel, field: Field): Legend | undefined {
  const { legend } = model;
  if (legend?.kind !== 'labels') return legend;
  const { axis, index } = firstSlice(model);
  const [from, to] = [
    perAxis((a) => (a === axis ? index : 0)),
    perAxis((a) => (a === axis ? index + 1 : field.dims[a])),
  ];
  const shown = new Set<number>();
  for (let z = from[2]; z < to[2]; z++) {
    for (let y = from[1]; y < to[1]; y++) for (let x = from[0]; x < to[0]; x++) shown.add(field.get(x, y, z));
  }
  return { ...legend, entries: legend.entries.filter(({ label }) => shown.has(label)) };
}
