// A soft shadow on the ground under the voxels, as from an overcast sky. Both renderers lay it behind their picture.
import type { Task } from '../core/task.js';
import type { RgbaImage, Vec3 } from '../core/types.js';
import { clamp, perAxis } from '../core/vector.js';
import { inPicture, project } from './camera.js';
import { cellIndex } from './cells.js';
import type { PreviewModel } from './model.js';
import type { RenderPlan } from './render-plan.js';
import type { View } from './view.js';

/** Texels along a side of the square of ground, and of its margin, which takes the blur. */
const SIDE = 96;
const MARGIN = 16;
/**
 * Whatever is overhead gives a wide and faint shadow, and what is near the ground a tight one. `height` is where a
 * layer has faded, as a share of the model's width. `blur` is the radius of each of three box filters, in texels.
 */
const LAYERS = [
  { darkness: 0.24, height: 1.5, blur: 4 },
  { darkness: 0.2, height: 0.06, blur: 1 },
];
/** The shadow fades out over this share of the picture, so that the picture's edge does not cut it. */
const EDGE_FADE = 0.06;
/** It also fades as the camera sinks from this pitch to the ground, in radians. */
const LOW_PITCH = 0.1;

interface Shadow {
  /** From 0 to 1, SIDE × SIDE. */
  darkness: Float32Array;
  /** The first texel's centre, in voxel coordinates, and a texel's edge in mesh units. */
  first: Vec3;
  texel: number;
}

/** Each model's last shadow, and the box of voxels that cast it, which a cut changes. */
const shadows = new WeakMap<PreviewModel, { box: string; shadow: Promise<Shadow> }>();

/** Lays the shadow behind a picture that was drawn by `plan`. */
export async function addShadow(image: RgbaImage, model: PreviewModel, plan: RenderPlan, view: View, task: Task) {
  const strength = clamp(view.camera.pitch / LOW_PITCH);
  if (strength === 0 || plan.low.some((low, a) => low >= plan.high[a])) return;
  const box = `${plan.low} ${plan.high}`;
  let known = shadows.get(model);
  if (known?.box !== box) shadows.set(model, (known = { box, shadow: castShadow(model, plan, task) }));
  const { darkness, first, texel } = await known.shadow;

  // The ground's texels lie in the picture at start + u × alongU + v × alongV.
  const projection = project(model, view);
  const start = inPicture(projection, first);
  const pixels = (texel * projection.voxel[0]) / model.volume.voxelSize[0];
  const [right, , front] = model.stance.axes;
  const [[uX, uY], [vX, vY]] = [right, front].map((a) => projection.axes.map((axis) => axis[a] * pixels));
  const area = uX * vY - uY * vX;
  const { data, width, height } = image;
  const fade = 1 / (EDGE_FADE * Math.min(width, height));
  const [left, top] = start;
  const reach = (end: typeof Math.min) => top + SIDE * (end(0, uY) + end(0, vY));
  for (let y = Math.max(0, Math.floor(reach(Math.min))), end = Math.min(height, reach(Math.max)); y < end; y++) {
    const down = y + 0.5 - top;
    const rowFade = 255 * strength * clamp(Math.min(y, height - 1 - y) * fade);
    for (let x = 0, alpha = y * width * 4 + 3; x < width; x++, alpha += 4) {
      const u = ((x + 0.5 - left) * vY - down * vX) / area;
      const v = (down * uX - (x + 0.5 - left) * uY) / area;
      if (!(u >= 0 && v >= 0 && u < SIDE - 1 && v < SIDE - 1) || data[alpha] === 255) continue;
      const shade = between(darkness, u, v) * rowFade * clamp(Math.min(x, width - 1 - x) * fade);
      const own = data[alpha];
      data[alpha] = own + shade * (1 - own / 255);
      for (let k = 1; own > 0 && k <= 3; k++) data[alpha - k] *= own / data[alpha];
    }
  }
}

/** The value among four texels. */
function between(values: Float32Array, u: number, v: number): number {
  const at = (v | 0) * SIDE + (u | 0);
  const s = u - (u | 0);
  const near = values[at] + s * (values[at + 1] - values[at]);
  const far = values[at + SIDE] + s * (values[at + SIDE + 1] - values[at + SIDE]);
  return near + (v - (v | 0)) * (far - near);
}

async function castShadow(model: PreviewModel, plan: RenderPlan, task: Task): Promise<Shadow> {
  const { low, high } = plan;
  const { voxelSize } = model.volume;
  const [right, up, front] = model.stance.axes;
  const width = Math.max(...[right, front].map((a) => (high[a] - low[a]) * voxelSize[a]));
  const texel = width / (SIDE - 2 * MARGIN);
  const first = perAxis((a) => (low[a] + high[a] - ((SIDE - 1) * texel) / voxelSize[a]) / 2);

  const gaps = new Float32Array(SIDE * SIDE);
  await task.inSteps(SIDE, 1, (v) => {
    const voxel: Vec3 = [0, 0, 0];
    voxel[front] = Math.floor(first[front] + (v * texel) / voxelSize[front]);
    for (let u = 0; u < SIDE; u++) {
      voxel[right] = Math.floor(first[right] + (u * texel) / voxelSize[right]);
      gaps[v * SIDE + u] = gapUnder(model, plan, voxel);
    }
  });
  // The box may reach lower than the voxels do, by less than a cell.
  const ground = gaps.reduce((least, gap) => Math.min(least, gap), 1 << model.cells.shift);
  first[up] = model.stance.signs[up] > 0 ? low[up] + ground : high[up] - ground;

  const darkness = new Float32Array(SIDE * SIDE);
  for (const layer of LAYERS) {
    let cover = gaps.map((gap) => clamp(1 - ((gap - ground) * voxelSize[up]) / (layer.height * width)));
    for (let pass = 0; pass < 6; pass++) cover = blurAndTranspose(cover, layer.blur);
    cover.forEach((value, i) => (darkness[i] += layer.darkness * value));
  }
  return { darkness, first, texel };
}

/** How many empty voxels lie under the lowest one of an upright column of the box, or Infinity if it has none. */
function gapUnder({ volume, cells, stance }: PreviewModel, { low, high }: RenderPlan, voxel: Vec3): number {
  const up = stance.axes[1];
  if (voxel.some((index, a) => a !== up && (index < low[a] || index >= high[a]))) return Infinity;
  for (let gap = 0; gap < high[up] - low[up]; gap++) {
    voxel[up] = stance.signs[up] > 0 ? low[up] + gap : high[up] - 1 - gap;
    const [x, y, z] = voxel;
    if (cells.entries[cellIndex(cells, x, y, z)] >= 0 && volume.get(x, y, z)) return gap;
  }
  return Infinity;
}

/** A box filter along the rows. Twice makes one along both axes. */
function blurAndTranspose(values: Float32Array, radius: number): Float32Array<ArrayBuffer> {
  const blurred = new Float32Array(values.length);
  for (let row = 0; row < SIDE; row++) {
    for (let column = radius; column < SIDE - radius; column++) {
      for (let k = -radius; k <= radius; k++) {
        blurred[column * SIDE + row] += values[row * SIDE + column + k] / (2 * radius + 1);
      }
    }
  }
  return blurred;
}
