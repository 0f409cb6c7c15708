// The colours that stand for a field's values, and the legend that explains them.
import type { Task } from '../core/task.js';
import { unitSymbol } from '../core/unit-symbol.js';
import { clamp } from '../core/vector.js';
import type { Field } from '../volume/field.js';
import { type Label, labelColor, labelsOf } from '../volume/labels.js';
import { greyOf, type GreyWindow, windowOf } from './scan.js';

export type Legend =
  /** `colors` are 0xRRGGBB, evenly spaced. `ticks` name the low end, the middle and the high end. */
  | { kind: 'ramp'; title: string; colors: number[]; ticks: string[] }
  /** The labels that some voxel has, in rising order. */
  | { kind: 'labels'; entries: { label: number; name: string; color: number }[] };

export interface ColorScale {
  legend: Legend;
  /** 0xRRGGBB, or nothing for a voxel that is shown as empty. */
  colorOf(value: number): number | undefined;
}

/** Blue inside, pale on the surface and orange outside, which people who confuse red and green can tell apart too. */
const DIVERGING = [0x123f7d, 0x3f86cf, 0xa5cbee, 0xf7f4ee, 0xf8c98c, 0xe58a35, 0x9c4511];
/** Darker all the way up, so that it also reads in grey. */
const SEQUENTIAL = [0xfbf6d9, 0xb5e0b8, 0x52b5c2, 0x2a72b5, 0x1d2c73];
/** Red for thin walls, through yellow to a quiet blue for thick ones. */
const THIN_TO_THICK = [0xc81e1e, 0xf58a3c, 0xfbe08a, 0x8cc3d9, 0x3a6cb0];

/** `window` is that of `values`, which else get one that suits them. */
export async function colorScaleOf(field: Field, task: Task, window?: GreyWindow): Promise<ColorScale> {
  if (field.kind === 'fraction') return rampScale('fraction', SEQUENTIAL, [0, 0.5, 1], 0);
  if (field.kind === 'label') return labelScale(await labelsIn(field.data, task), labelsOf(field));
  if (field.kind === 'values') return greyScale(window ?? windowOf(field.data, await rangeOf(field.data, task)));
  if (field.kind === 'thickness') return thicknessScale(field);
  const [low, high] = await rangeOf(field.data, task);
  const title = field.unit ? `distance (${field.unit})` : 'distance';
  if (field.kind === 'unsigned') return rampScale(title, SEQUENTIAL.toReversed(), [0, high / 2, high]);
  // Each side has its own length, since a solid is often far thinner than the space around it.
  const edge = Math.max(...field.voxelSize);
  const ticks = [Math.min(low, -edge), 0, Math.max(high, edge)];
  return rampScale(title, DIVERGING, ticks);
}

/** From 0, so that red means thin and not merely thinnest. Where most walls are thin, they get half of the ramp. */
function thicknessScale({ data, unit }: Field): ColorScale {
  const stride = 1 + 2 * Math.floor(data.length / 2e5);
  const samples: number[] = [];
  for (let i = 0; i < data.length; i += stride) if (data[i] > 0) samples.push(data[i]);
  const sorted = Float32Array.from(samples).sort();
  const [median = 1, most = 1] = [0.5, 0.98].map((share) => sorted[Math.floor(share * sorted.length)]);
  const title = unit ? `thickness (${unitSymbol(unit)})` : 'thickness';
  return rampScale(title, THIN_TO_THICK, [0, Math.min(median, most / 2), most], 0);
}

/** The least and the greatest finite value. */
async function rangeOf(data: Field['data'], task: Task): Promise<[low: number, high: number]> {
  const range = Float64Array.of(Infinity, -Infinity);
  await task.inSteps(data.length, 1 << 20, (from, to) => {
    for (let i = from; i < to; i++) {
      if (data[i] < range[0] && data[i] > -Infinity) range[0] = data[i];
      if (data[i] > range[1] && data[i] < Infinity) range[1] = data[i];
    }
  });
  return range[0] <= range[1] ? [range[0], range[1]] : [0, 0];
}

/** Each half of the ramp spans the values between two ticks. */
function rampScale(title: string, colors: number[], ticks: number[], empty?: number): ColorScale {
  const [low, middle, high] = ticks;
  return {
    legend: { kind: 'ramp', title, colors, ticks: ticks.map((tick) => String(+tick.toPrecision(3))) },
    colorOf(value) {
      if (value === empty || Number.isNaN(value)) return undefined;
      const fromMiddle = (value - middle) / (value < middle ? middle - low : high - middle) || 0;
      return rampColor(colors, 0.5 + fromMiddle / 2);
    },
  };
}

/** The colour at a place from 0 to 1 along a ramp. */
export function rampColor(colors: number[], place: number): number {
  const steps = clamp(place) * (colors.length - 1);
  const lower = Math.min(colors.length - 2, Math.floor(steps));
  return rgbOf((shift) => {
    const [from, to] = [(colors[lower] >> shift) & 255, (colors[lower + 1] >> shift) & 255];
    return from + (to - from) * (steps - lower);
  });
}

function greyScale(window: GreyWindow): ColorScale {
  const [black, white] = window;
  const { legend } = rampScale('value', [0x000000, 0xffffff], [black, black / 2 + white / 2, white]);
  return { legend, colorOf: (value) => (Number.isNaN(value) ? undefined : greyOf(value, window)) };
}

async function labelsIn(data: Field['data'], task: Task): Promise<number[]> {
  const labels = new Set<number>();
  await task.inSteps(data.length, 1 << 20, (from, to) => {
    for (let i = from; i < to; i++) if (data[i] !== 0 && (i === 0 || data[i] !== data[i - 1])) labels.add(data[i]);
  });
  return [...labels].sort((a, b) => a - b);
}

function labelScale(values: number[], table: Label[]): ColorScale {
  const listed = new Map(table.map((label) => [label.value, label]));
  const entries = values.map((label) => {
    const { name, color = labelColor(label) } = { ...listed.get(label) };
    return { label, name: name || `label ${label}`, color };
  });
  const colors = new Map(entries.map(({ label, color }) => [label, color]));
  return { legend: { kind: 'labels', entries }, colorOf: (label) => colors.get(label) };
}

const rgbOf = (channel: (shift: number) => number) =>
  (Math.round(channel(16)) << 16) | (Math.round(channel(8)) << 8) | Math.round(channel(0));
