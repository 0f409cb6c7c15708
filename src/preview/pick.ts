// Between the pixels of a picture and its voxels.
import type { Vec3 } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { inPicture, unproject } from './camera.js';
import { Ray } from './march.js';
import type { PreviewModel } from './model.js';
import { planRender } from './render-plan.js';
import { planSlice } from './slice-plan.js';
import type { View } from './view.js';

/** Places along each edge of a voxel. */
const SIGHT_POINTS = [0.03, 0.35, 0.65, 0.97];

/** The voxel at a point of the picture, in pixels from its top left corner. */
export function pickVoxel(model: PreviewModel, view: View, x: number, y: number): Vec3 | undefined {
  if (view.mode === 'slice') return pickInSlice(model, view, x, y);
  const ray = new Ray(model, planRender(model, view, 0));
  return ray.cast(x, y) ? ray.voxel : undefined;
}

/** Whether some of a voxel is seen, and not all of it hidden behind others. Rays are cast at points within it. */
export function isInSight(model: PreviewModel, view: View, voxel: Vec3): boolean {
  if (view.mode === 'slice') return true;
  const plan = planRender(model, view, 0);
  const ray = new Ray(model, plan);
  return Array.from({ length: SIGHT_POINTS.length ** 3 }).some((_, i) => {
    const point = perAxis(
      (a) => voxel[a] + SIGHT_POINTS[Math.floor(i / SIGHT_POINTS.length ** a) % SIGHT_POINTS.length],
    );
    const [x, y] = inPicture(plan, point);
    return ray.cast(x, y) && ray.voxel.every((index, a) => index === voxel[a]);
  });
}

/** The voxel at a point: any voxel of a field, and else one that is set. */
function pickInSlice(model: PreviewModel, view: View, x: number, y: number): Vec3 | undefined {
  const { volume, fieldColor } = model;
  const plan = planSlice(model, view);
  const voxel = perAxis((a) => (a === plan.axis ? plan.index : Math.floor(unproject(plan, a, x, y))));
  const inGrid = voxel.every((index, a) => index >= 0 && index < volume.dims[a]);
  return (fieldColor ? inGrid : volume.get(...voxel)) ? voxel : undefined;
}
