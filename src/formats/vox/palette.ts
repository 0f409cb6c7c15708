import { Palette } from '../../color/palette.js';
import { Histogram, quantize } from '../../color/quantize.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { defaultPalette } from './conventions.js';

const COLORS = 255;

/** Nobody has asked for fewer colours, so the file keeps each channel's number as near as it can. */
const channelsOf = (rgb: number): Vec3 => [rgb >> 16, (rgb >> 8) & 255, rgb & 255];

export interface VoxPalette {
  /** 0xRRGGBB by colour index. Index 0 is no colour. */
  colors: Uint32Array;
  /** The index of the nearest colour. */
  indexOf(rgb: number): number;
}

/** The very colours of `lists` if they fit a palette, or else the 255 that stand for them best. */
export async function choosePalette(lists: Uint32Array[], task: Task): Promise<VoxPalette> {
  const histogram = new Histogram();
  for (const list of lists) await histogram.add(list, task);
  const palette = new Palette(await quantize(histogram, COLORS, task, channelsOf), channelsOf);
  const colors = defaultPalette();
  colors.set(palette.colors, 1);
  return { colors, indexOf: (rgb) => 1 + palette.nearest(rgb) };
}
