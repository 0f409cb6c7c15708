// Makes pixels of samples: smooth light for small voxels, ambient occlusion and clean edges. develop.glsl is its twin.
import type { Task } from '../task.js';
import type { RgbaImage } from '../types.js';
import { lightOf } from './light.js';
import { EMPTY, type Samples } from './samples.js';
import type { Shot } from './shot.js';
import { clamp } from './vector.js';

/** Where occlusion is looked for, as x and y in reaches: a golden-angle spiral, denser in the middle. */
export const TAPS = Array.from({ length: 16 }, (_, i) =>
  [Math.cos, Math.sin].map((wave) => wave(i * 1.2) * ((i + 2) / 17) ** 1.5),
).flat();

export async function develop(shot: Shot, { depths, colors }: Samples, task: Task): Promise<RgbaImage> {
  const { samples, size, crisp } = shot;
  const [width, height] = size.map((side) => side / samples);
  const data = new Uint8ClampedArray(width * height * 4);
  const sampleAt = (x: number, y: number, i: number) => (y * samples + (i >> 1)) * size[0] + x * samples + (i & 1);

  await task.inSteps(height, 1, (y) => {
    for (let x = 0; x < width; x++) {
      let nearest = sampleAt(x, y, 0);
      for (let i = 1; i < samples ** 2; i++)
        if (depths[sampleAt(x, y, i)] < depths[nearest]) nearest = sampleAt(x, y, i);
      if (depths[nearest] === EMPTY) continue;
      const column = nearest % size[0];
      const row = (nearest - column) / size[0];
      const smooth = crisp < 1 ? smoothLight(shot, depths, column, row) : 0;
      const open = openness(shot, depths, column, row);

      const pixel = (y * width + x) * 4;
      for (let k = 0; k < 3; k++) {
        let sum = 0;
        let covered = 0;
        for (let i = 0; i < samples ** 2; i++) {
          const at = sampleAt(x, y, i);
          if (depths[at] === EMPTY) continue;
          const light = (smooth + (colors[at * 4 + 3] / 255 - smooth) * crisp) * open;
          // Black is lifted and white held back, so that both keep their shape on any page. Shade is a little blue.
          sum += (12 + 0.93 * colors[at * 4 + k]) * (1 - (1 - light) * (1.1 - 0.1 * k));
          covered++;
        }
        data[pixel + k] = sum / covered;
        data[pixel + 3] = (255 * covered) / samples ** 2;
      }
    }
  });
  return { width, height, data };
}

/** How far the surface at an offset lies behind the one at (x, y). Past the picture's edge, the edge goes on. */
function behind({ size }: Shot, depths: Float32Array, x: number, y: number, dx: number, dy: number): number {
  return depths[clamp(y + dy, 0, size[1] - 1) * size[0] + clamp(x + dx, 0, size[0] - 1)] - depths[y * size[0] + x];
}

/** The light on a plane fitted to the depths around a sample, less those beyond an outline. */
function smoothLight(shot: Shot, depths: Float32Array, x: number, y: number): number {
  const radius = shot.samples + 1;
  let slopeX = 0;
  let slopeY = 0;
  let spreadX = 1e-3;
  let spreadY = 1e-3;
  for (let dy = -radius; dy <= radius; dy++) {
    for (let dx = -radius; dx <= radius; dx++) {
      const step = behind(shot, depths, x, y, dx, dy);
      if (Math.abs(step) > 6 * radius) continue;
      slopeX += dx * step;
      slopeY += dy * step;
      spreadX += dx * dx;
      spreadY += dy * dy;
    }
  }
  return lightOf(slopeX / spreadX, slopeY / spreadY, -1);
}

/** The share of ambient light that reaches a sample. Taps come in opposite pairs, so that a plane's tilt cancels. */
function openness(shot: Shot, depths: Float32Array, x: number, y: number): number {
  const { reach } = shot;
  let occlusion = 0;
  for (let i = 0; i < TAPS.length; i += 2) {
    const dx = Math.floor(TAPS[i] * reach + 0.5);
    const dy = Math.floor(TAPS[i + 1] * reach + 0.5);
    const one = -behind(shot, depths, x, y, dx, dy);
    const other = -behind(shot, depths, x, y, -dx, -dy);
    const squared = dx * dx + dy * dy + 16;
    const sines = one / Math.sqrt(one * one + squared) + other / Math.sqrt(other * other + squared);
    // What floats far in front casts no shade.
    occlusion += clamp(sines - 0.1) * clamp(1.5 - Math.max(one, other) / reach / 2);
  }
  return 1 - (1.3 * occlusion) / TAPS.length;
}
