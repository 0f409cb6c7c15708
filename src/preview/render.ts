// The CPU renderer, for browsers without WebGL2 and for the command line.
import type { Task } from '../core/task.js';
import type { RgbaImage } from '../core/types.js';
import { shade } from './shade.js';
import type { PreviewModel } from './model.js';
import { emptySamples } from './samples.js';
import { planRender } from './render-plan.js';
import { addShadow } from './shadow.js';
import { renderSlice } from './slice.js';
import { sampleTriangles } from './triangles.js';
import type { View } from './view.js';
import { sampleVoxels } from './voxels.js';

export async function renderModel(model: PreviewModel, view: View, maxSamples: number, task: Task): Promise<RgbaImage> {
  if (view.mode === 'slice') return renderSlice(model, view, task);
  const plan = planRender(model, view, maxSamples);
  const samples = emptySamples(plan);
  const mesh = plan.showsMesh && (await model.shadedMesh?.());
  if (mesh) await sampleTriangles(mesh, model.volume, plan, samples, task);
  else await sampleVoxels(model, plan, samples, task);
  const image = await shade(plan, samples, task);
  await addShadow(image, model, plan, view, task);
  return image;
}
