import type { Vec3 } from '../core/types.js';
import { project, type Projection } from './camera.js';
import { lightOf, lineDarkness, lineWidth, TAP_COUNTS } from './lighting.js';
import type { PreviewModel } from './model.js';
import { clamp, perAxis } from '../core/vector.js';
import { DEFAULT_COLOR, type View } from './view.js';

/**
 * A view of a model, in the numbers that both renderers work from; the shaders take them as uniforms of these names.
 * Each first finds the surface at every sample, then makes pixels of the samples. Lengths are in samples.
 */
export interface RenderPlan extends Projection {
  /** Samples along a pixel's side. */
  samples: number;
  /** Samples across and down the picture. */
  size: [width: number, height: number];
  /** Whether the mesh is shown in place of the voxels. */
  showsMesh: boolean;
  /** The box of the voxels shown. */
  low: Vec3;
  high: Vec3;
  /** On the axis that is cut open, the last slice that is kept; else −1. */
  cut: Vec3;
  /** 0xRRGGBB of what has no colour of its own. */
  plain: number;
  /** The same on a cut face: amber, or blue beside a warm colour. */
  inner: number;
  /** The light on the face that is seen of each axis. */
  faceLight: Vec3;
  /** From 1, where faces are lit one by one, to 0, where they are so small that this would give moiré. */
  crisp: number;
  /** How dark the lines between voxels are, and how far from its middle a line has faded, in pixels. */
  lines: number;
  lineWidth: number;
  /** How far a surface shades its surroundings, and at how many pairs of places that is looked for. */
  reach: number;
  tapCount: number;
}

const AMBER = 0xffa552;

/** Plans a picture with 2 × 2 samples a pixel, if that makes no more than `maxSamples`. */
export function planRender(model: PreviewModel, view: View, maxSamples: number): RenderPlan {
  const { volume, cells, frame } = model;
  const samples = view.width * view.height * 4 <= maxSamples ? 2 : 1;
  const [width, height] = [view.width * samples, view.height * samples];
  const projection = project(model, { ...view, width, height });
  const { axes, voxel } = projection;
  const edge = Math.min(...voxel);
  const showsMesh = view.mode === 'mesh' && Boolean(model.shadedMesh);
  const plain = view.color ?? DEFAULT_COLOR;
  const plan: RenderPlan = {
    ...projection,
    samples,
    size: [width, height],
    showsMesh,
    low: [...cells.low],
    high: [...cells.high],
    cut: [-1, -1, -1],
    plain,
    inner: plain >> 16 > (plain & 255) + 40 ? DEFAULT_COLOR : AMBER,
    faceLight: perAxis((a) => lightOf(axes[0][a], axes[1][a], axes[2][a])),
    crisp: showsMesh ? 1 : clamp((edge - 1 - samples / 2) / 2.5),
    lines: lineDarkness(edge / samples),
    lineWidth: lineWidth(edge / samples),
    reach: (0.2 * Math.max(frame.halfWidth, frame.halfHeight) * voxel[0]) / volume.voxelSize[0],
    tapCount: TAP_COUNTS[showsMesh ? 'mesh' : 'voxels'],
  };
  if (view.slice && !showsMesh) {
    const { axis, index } = view.slice;
    const last = (plan.cut[axis] = clamp(index, 0, volume.dims[axis] - 1));
    if (model.stance.signs[axis] < 0) plan.low[axis] = Math.max(plan.low[axis], last);
    else plan.high[axis] = Math.min(plan.high[axis], last + 1);
  }
  return plan;
}
