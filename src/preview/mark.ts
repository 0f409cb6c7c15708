import type { RgbaImage, Vec3 } from '../core/types.js';
import { clamp, perAxis } from '../core/vector.js';
import { inPicture } from './camera.js';
import type { PreviewModel } from './model.js';
import { isInSight } from './pick.js';
import { projectionOf } from './slice-plan.js';
import type { View } from './view.js';

/** The ring of a voxel that others hide is this opaque, and broken into this many dashes. */
const HIDDEN_OPACITY = 0.3;
const DASHES = 6;

/** Draws a ring around a voxel: white between two black lines, so that it shows on any colour. */
export function markVoxel({ data, width, height }: RgbaImage, model: PreviewModel, view: View, voxel: Vec3): void {
  const projection = projectionOf(model, view);
  const edges = projection.voxel;
  const [centreX, centreY] = inPicture(
    projection,
    perAxis((a) => voxel[a] + 0.5),
  );
  const isSeen = isInSight(model, view, voxel);
  const stroke = Math.max(1, Math.min(width, height) / 400);
  const radius = Math.max(0.75 * Math.max(...edges), 5 * stroke) + 2 * stroke;
  const reach = Math.ceil(radius + 3 * stroke);
  for (let y = Math.max(0, Math.floor(centreY - reach)); y < Math.min(height, centreY + reach); y++) {
    for (let x = Math.max(0, Math.floor(centreX - reach)); x < Math.min(width, centreX + reach); x++) {
      const fromRing = Math.abs(Math.hypot(x + 0.5 - centreX, y + 0.5 - centreY) - radius);
      const opacity = isSeen ? 1 : HIDDEN_OPACITY * +(Math.sin(DASHES * Math.atan2(y - centreY, x - centreX)) > 0);
      const cover = opacity * clamp(2 * stroke + 0.5 - fromRing);
      const grey = 255 * clamp(stroke + 0.5 - fromRing);
      const pixel = (y * width + x) * 4;
      for (let k = 0; k < 4; k++) data[pixel + k] += cover * ((k < 3 ? grey : 255) - data[pixel + k]);
    }
  }
}
