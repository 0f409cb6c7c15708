// One slice as a flat picture, on a faint plate that shows the grid's extent.
import type { Task } from '../core/task.js';
import type { RgbaImage } from '../core/types.js';
import { unproject } from './camera.js';
import { clamp, perAxis } from '../core/vector.js';
import type { ColorAt, PreviewModel } from './model.js';
import { planSlice } from './slice-plan.js';
import { DEFAULT_COLOR, type View } from './view.js';

const PLATE_GREY = 128;
const PLATE_ALPHA = 0.12;
/** A mask lets the scan behind it show through. */
const MASK_OPACITY = 0.5;
const LINE_DARKNESS = 0.14;

export async function renderSlice(model: PreviewModel, view: View, task: Task): Promise<RgbaImage> {
  const { volume, fieldColor } = model;
  const { width, height, color = DEFAULT_COLOR } = view;
  const backdrop = await model.backdrop?.();
  const plan = planSlice(model, view);
  const { across, down } = plan;
  const columns = spans(width, volume.dims[across], (x) => unproject(plan, across, x, 0));
  const rows = spans(height, volume.dims[down], (y) => unproject(plan, down, 0, y));
  // A line is a whole pixel wide, so it needs voxels of several. Numbers need larger ones, or it would hide their shades.
  const lines =
    LINE_DARKNESS * clamp(Math.min(plan.voxel[across], plan.voxel[down]) / (fieldColor || backdrop ? 12 : 3) - 1);
  const colorAt: ColorAt =
    fieldColor ?? ((x, y, z) => (volume.get(x, y, z) ? (volume.getColor(x, y, z) ?? color) : undefined));
  const data = new Uint8ClampedArray(width * height * 4);
  const at = perAxis(() => plan.index);

  await task.inSteps(height, 1, (y) => {
    for (let x = 0; x < width; x++) {
      const covered = (columns[x].to - columns[x].from) * (rows[y].to - rows[y].from);
      if (covered === 0) continue;
      let set = 0;
      let rgb = color;
      for (at[down] = rows[y].from; at[down] < rows[y].to; at[down]++) {
        for (at[across] = columns[x].from; at[across] < columns[x].to; at[across]++) {
          const own = colorAt(at[0], at[1], at[2]);
          if (own === undefined) continue;
          set++;
          if (own !== color) rgb = own;
        }
      }
      // The root keeps a wall of one voxel in sight where a pixel covers many.
      let share = Math.sqrt(set / covered);
      at[across] = columns[x].from;
      at[down] = rows[y].from;
      const grey = backdrop?.(at[0], at[1], at[2]);
      if (grey !== undefined) [rgb, share] = [blend(grey, rgb, MASK_OPACITY * share), 1];
      const light = columns[x].first || rows[y].first ? 1 - lines : 1;
      const pixel = (y * width + x) * 4;
      for (let k = 0; k < 3; k++) data[pixel + k] = share ? ((rgb >> (16 - 8 * k)) & 255) * light : PLATE_GREY;
      data[pixel + 3] = 255 * Math.max(share, PLATE_ALPHA);
    }
  });
  return { width, height, data };
}

/** 0xRRGGBB, a share of the way from one colour to another. */
function blend(from: number, to: number, share: number): number {
  let rgb = 0;
  for (let shift = 0; shift < 24; shift += 8) {
    rgb |= Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  }
  return rgb;
}

/** For each pixel along a side, the voxels that it shows, and whether the pixel before it shows others. */
function spans(pixels: number, voxels: number, place: (pixel: number) => number) {
  return Array.from({ length: pixels }, (_, pixel) => {
    const middle = place(pixel + 0.5);
    const half = Math.max(1, Math.abs(place(pixel + 1) - place(pixel))) / 2;
    const [from, to] = [middle - half, middle + half].map((end) => clamp(Math.round(end), 0, voxels));
    return { from, to, first: Math.floor(middle) !== Math.floor(place(pixel - 0.5)) };
  });
}
