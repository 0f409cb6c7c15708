// Colours and lights the samples that show a voxel's face. voxels.glsl is its twin.
import { MAX_AXIS } from '../core/limits.js';
import { clamp } from '../core/vector.js';
import { WORD_SLICES, wordIndex } from '../volume/bits.js';
import { LIGHTING } from './lighting.js';
import type { PreviewModel } from './model.js';
import type { RenderPlan } from './render-plan.js';
import { type Samples, setColor } from './samples.js';

const { CORNER_SHADE } = LIGHTING;

/** Takes a voxel, the axis of its face, and the sample at which that face is seen, with its depth. */
export type ShadeFace = (voxel: Int32Array, axis: number, column: number, row: number, depth: number) => void;

export function faceShader(model: PreviewModel, plan: RenderPlan, { depths, colors }: Samples): ShadeFace {
  const { volume, cutColor } = model;
  const { crisp, lines, lineWidth, samples } = plan;
  const width = plan.size[0] | 0;
  // Typed arrays, since the JavaScript engine starts anew whenever a plain one turns from integers to fractions.
  const [corner, across, down, forward, edges, faceLight] = [
    plan.corner,
    ...plan.steps,
    plan.voxel,
    plan.faceLight,
  ].map((vector) => Float64Array.from(vector));
  const neighboursOf = neighbourFinder(model, plan);
  // A face covers several samples, so what is known of the last one in each column is kept.
  const faces = new Float64Array(width + 1).fill(-1);
  const faceColors = new Int32Array(width + 1);
  const neighbours = new Int32Array(width + 1);

  function colorOf(voxel: Int32Array, axis: number): number {
    const own = volume.getColor(voxel[0], voxel[1], voxel[2]) ?? cutColor?.(voxel[0], voxel[1], voxel[2]);
    return own ?? (voxel[axis] === plan.cut[axis] ? plan.inner : plan.plain);
  }

  return (voxel, axis, column, row, depth) => {
    const face = axis + 3 * (voxel[0] + MAX_AXIS * (voxel[1] + MAX_AXIS * voxel[2]));
    const own = column + 1;
    if (faces[own] !== face) {
      const isAsLeft = faces[column] === face;
      faces[own] = face;
      faceColors[own] = isAsLeft ? faceColors[column] : colorOf(voxel, axis);
      if (crisp) neighbours[own] = isAsLeft ? neighbours[column] : neighboursOf(voxel, axis);
    }
    let light = faceLight[axis];
    if (crisp) {
      const a = (axis + 1) % 3;
      const b = (axis + 2) % 3;
      // From the face's centre, so within ±½.
      const u = corner[a] + (column + 0.5) * across[a] + (row + 0.5) * down[a] + depth * forward[a] - voxel[a] - 0.5;
      const v = corner[b] + (column + 0.5) * across[b] + (row + 0.5) * down[b] + depth * forward[b] - voxel[b] - 0.5;
      const toLine = Math.min((0.5 - Math.abs(u)) * edges[a], (0.5 - Math.abs(v)) * edges[b]);
      const line = lines && lines * clamp(lineWidth - toLine / samples);
      light *= (1 - CORNER_SHADE * cover(neighbours[own], u, v)) * (1 - line);
    }
    depths[row * width + column] = depth;
    setColor(colors, row * width + column, faceColors[own], light);
  };
}

/** How much the voxels that rise beside a face cover its point (u, v). */
function cover(neighbours: number, u: number, v: number): number {
  const bitU = 2 * +(u >= 0);
  const bitV = 6 * +(v >= 0);
  const alongU = (neighbours >> (bitU + 3)) & 1;
  const alongV = (neighbours >> (1 + bitV)) & 1;
  const diagonal = alongU | alongV | ((neighbours >> (bitU + bitV)) & 1);
  const s = Math.abs(u);
  const t = Math.abs(v);
  return alongU * s * (1 - t) + alongV * t * (1 - s) + diagonal * s * t;
}

/** Gives the function that tells which of the 3 × 3 voxels before a face are shown: a bit each, the next axis fastest. */
function neighbourFinder({ volume }: PreviewModel, plan: RenderPlan): (voxel: Int32Array, axis: number) => number {
  const { data } = volume;
  const [nx, ny] = Int32Array.from(volume.dims);
  const [low, high] = [plan.low, plan.high].map((corner) => Int32Array.from(corner));
  const toCamera = Int32Array.from(plan.steps[2], (forward) => (forward > 0 ? -1 : 1));
  // x y z of each neighbour of the face on each axis.
  const offsets = new Int32Array(3 * 9 * 3).map((_, i) => {
    const [axis, bit] = [Math.floor(i / 27), Math.floor(i / 3) % 9];
    return [toCamera[axis], (bit % 3) - 1, Math.floor(bit / 3) - 1][(i + 3 - axis) % 3];
  });
  return (voxel, axis) => {
    let bits = 0;
    for (let bit = 0, i = 27 * axis; bit < 9; bit++, i += 3) {
      const x = voxel[0] + offsets[i];
      const y = voxel[1] + offsets[i + 1];
      const z = voxel[2] + offsets[i + 2];
      if (x < low[0] || y < low[1] || z < low[2] || x >= high[0] || y >= high[1] || z >= high[2]) continue;
      bits |= ((data[wordIndex(nx, ny, x, y, z)] >> (z & (WORD_SLICES - 1))) & 1) << bit;
    }
    return bits;
  };
}
