// Makes pixels of samples: smooth light for small voxels, ambient occlusion and clean edges. shade.glsl is its twin.
import type { Task } from '../core/task.js';
import type { RgbaImage } from '../core/types.js';
import { clamp } from '../core/vector.js';
import { LIGHTING, lightOf, occlusionTaps } from './lighting.js';
import type { RenderPlan } from './render-plan.js';
import { EMPTY, type Samples } from './samples.js';

const { BLACK_LEVEL, CONTRAST, SHADE_TINT, OUTLINE_DEPTH, STEEPEST_SLOPE } = LIGHTING;
const { OCCLUSION, OCCLUSION_BIAS, OCCLUSION_SOFTENING } = LIGHTING;
/** By a channel's byte. */
const ALBEDO = new Float64Array(256).map((_, channel) => 255 * BLACK_LEVEL + CONTRAST * channel);

export async function shade(plan: RenderPlan, found: Samples, task: Task): Promise<RgbaImage> {
  const { samples, size } = plan;
  const [width, height] = size.map((side) => side / samples);
  const data = new Uint8ClampedArray(width * height * 4);
  const shader = new PixelShader(plan, found);
  await task.inSteps(height, 1, (y) => {
    for (let x = 0; x < width; x++) shader.shadePixel(x * samples, y * samples, data, (y * width + x) * 4);
  });
  return { width, height, data };
}

class PixelShader {
  readonly #plan: RenderPlan;
  readonly #depths: Float32Array;
  readonly #colors: Uint8ClampedArray;
  readonly #taps: Int32Array;
  /** For each tap, a fold that is too shallow to pass the bias: the two sines add up to less than it over the distance. */
  readonly #shallowFolds: Float64Array;
  readonly #width: number;
  readonly #height: number;

  constructor(plan: RenderPlan, { depths, colors }: Samples) {
    this.#plan = plan;
    this.#depths = depths;
    this.#colors = colors;
    this.#taps = occlusionTaps(plan);
    this.#shallowFolds = new Float64Array(plan.tapCount).map(
      (_, tap) =>
        0.999 * OCCLUSION_BIAS * Math.hypot(this.#taps[2 * tap], this.#taps[2 * tap + 1], OCCLUSION_SOFTENING ** 0.5),
    );
    this.#width = plan.size[0] | 0;
    this.#height = plan.size[1] | 0;
  }

  /** Averages the samples from (x, y) on into `data`. Those on one surface share the light of their first. */
  shadePixel(x: number, y: number, data: Uint8ClampedArray, pixel: number): void {
    const { samples, crisp } = this.#plan;
    const depths = this.#depths;
    const colors = this.#colors;
    const count = samples * samples;
    let red = 0;
    let green = 0;
    let blue = 0;
    let covered = 0;
    for (let first = 0, waiting = (1 << count) - 1; first < count; first++) {
      const column = x + (first & 1);
      const row = y + (first >> 1);
      const depth = depths[row * this.#width + column];
      if (depth === EMPTY || !(waiting & (1 << first))) continue;
      const smooth = crisp < 1 ? this.#smoothLight(column, row, depth) : 0;
      const open = this.#openness(column, row, depth);
      for (let i = first; i < count; i++) {
        const at = (y + (i >> 1)) * this.#width + x + (i & 1);
        if (!(waiting & (1 << i)) || Math.abs(depths[at] - depth) > OUTLINE_DEPTH) continue;
        waiting ^= 1 << i;
        const darkness = 1 - (smooth + (colors[at * 4 + 3] / 255 - smooth) * crisp) * open;
        red += ALBEDO[colors[at * 4]] * (1 - darkness * (1 + SHADE_TINT));
        green += ALBEDO[colors[at * 4 + 1]] * (1 - darkness);
        blue += ALBEDO[colors[at * 4 + 2]] * (1 - darkness * (1 - SHADE_TINT));
        covered++;
      }
    }
    if (covered === 0) return;
    data[pixel] = red / covered;
    data[pixel + 1] = green / covered;
    data[pixel + 2] = blue / covered;
    data[pixel + 3] = (255 * covered) / count;
  }

  /** The light on a plane fitted to the depths around a sample, less those beyond an outline. */
  #smoothLight(x: number, y: number, depth: number): number {
    const radius = this.#plan.samples + 1;
    const steepest = STEEPEST_SLOPE * radius;
    const depths = this.#depths;
    const width = this.#width;
    const inside = x >= radius && y >= radius && x + radius < width && y + radius < this.#height;
    let slopeX = 0;
    let slopeY = 0;
    let spreadX = 0;
    let spreadY = 0;
    for (let dy = -radius; dy <= radius; dy++) {
      const row = (y + dy) * width + x;
      if (inside && radius === 3) {
        // The usual row, with no outline in it, is written out for speed.
        const a = depths[row - 3] - depth;
        const b = depths[row - 2] - depth;
        const c = depths[row - 1] - depth;
        const d = depths[row] - depth;
        const e = depths[row + 1] - depth;
        const f = depths[row + 2] - depth;
        const g = depths[row + 3] - depth;
        if (a * a + b * b + c * c + d * d + e * e + f * f + g * g < steepest * steepest) {
          slopeX += 3 * (g - a) + 2 * (f - b) + (e - c);
          slopeY += dy * (a + b + c + d + e + f + g);
          spreadX += 2 * (9 + 4 + 1);
          spreadY += 7 * dy * dy;
          continue;
        }
      }
      let sum = 0;
      let count = 0;
      for (let dx = -radius; dx <= radius; dx++) {
        const behind = depths[placeOf(x + dx, y + dy, width, this.#height)] - depth;
        if (Math.abs(behind) > steepest) continue;
        slopeX += dx * behind;
        spreadX += dx * dx;
        sum += behind;
        count++;
      }
      slopeY += dy * sum;
      spreadY += dy * dy * count;
    }
    return lightOf(slopeX / (spreadX + 1e-3), slopeY / (spreadY + 1e-3), -1);
  }

  /** The share of ambient light that reaches a sample. Taps come in opposite pairs, so that a plane's tilt cancels. */
  #openness(x: number, y: number, depth: number): number {
    const taps = this.#taps;
    const depths = this.#depths;
    const shallowFolds = this.#shallowFolds;
    const width = this.#width;
    const height = this.#height;
    let occlusion = 0;
    for (let i = 0; i < taps.length; i += 2) {
      const dx = taps[i];
      const dy = taps[i + 1];
      const one = depth - depths[placeOf(x + dx, y + dy, width, height)];
      const other = depth - depths[placeOf(x - dx, y - dy, width, height)];
      // Only a fold that opens towards the viewer occludes.
      if (one + other <= shallowFolds[i >> 1]) continue;
      const squared = dx * dx + dy * dy + OCCLUSION_SOFTENING;
      const sines = one / Math.sqrt(one * one + squared) + other / Math.sqrt(other * other + squared);
      // What floats far in front casts no shade.
      occlusion += clamp(sines - OCCLUSION_BIAS) * clamp(1.5 - Math.max(one, other) / this.#plan.reach / 2);
    }
    return 1 - (OCCLUSION * occlusion) / this.#plan.tapCount;
  }
}

/** A sample's place in the arrays. Past the picture's edge, the edge goes on. */
function placeOf(x: number, y: number, width: number, height: number): number {
  return (Math.imul(Math.max(0, Math.min(height - 1, y)), width) + Math.max(0, Math.min(width - 1, x))) | 0;
}
