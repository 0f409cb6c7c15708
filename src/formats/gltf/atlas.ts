// The colours of rectangles as one texture, with a texel for each face. A rectangle of several colours gets a chart, in
// a frame that repeats its outer texels, so that a sample just over its edge is right too. Plain rectangles of the
// same colour share one texel, and all their corners lie at its centre.
import type { Task } from '../../core/task.js';
import { RECORDS_PER_STEP } from '../mesh/writer.js';
import { encodePng } from '../png/encode.js';
import type { Rectangle } from './block-faces.js';

export interface Atlas {
  png: Uint8Array;
  /** In texels, and powers of two, since some engines resample any other size. */
  size: [width: number, height: number];
  /** Where a rectangle's colours lie, in texels: left, top, right and bottom. */
  boxOf(rectangle: Rectangle): number[];
}

/** The longest side that graphics cards commonly take. */
const MAX_SIDE = 8192;

interface Chart {
  /** Their sizes include the frame. */
  width: number;
  height: number;
  source: Rectangle;
  left: number;
  top: number;
}

/** Undefined if the rectangles do not fit one texture. */
export async function buildAtlas(rectangles: Rectangle[], task: Task): Promise<Atlas | undefined> {
  const chartOf = new Map<Rectangle['colors'], Chart>();
  await task.inSteps(rectangles.length, RECORDS_PER_STEP, (from, to) => {
    for (const source of rectangles.slice(from, to)) {
      const [width, height] = typeof source.colors === 'number' ? [1, 1] : [source.width + 2, source.height + 2];
      if (!chartOf.has(source.colors)) chartOf.set(source.colors, { width, height, source, left: 0, top: 0 });
    }
  });
  const charts = [...chartOf.values()].sort((a, b) => b.height - a.height);
  const size = layOut(charts);
  if (Math.max(...size) > MAX_SIDE) return undefined;

  const [width, height] = size;
  const texels = new Uint8Array(3 * width * height);
  await task.inSteps(charts.length, RECORDS_PER_STEP / 8, (from, to) => {
    for (let i = from; i < to; i++) drawChart(charts[i], texels, width);
  });
  const drawRow = (y: number, row: Uint8Array) => row.set(texels.subarray(3 * width * y, 3 * width * (y + 1)));
  return {
    png: await encodePng({ width, height, channels: 3, drawRow }, task),
    size,
    boxOf({ colors }) {
      const { left, top, width, height } = chartOf.get(colors) as Chart;
      const inset = width === 1 ? 0.5 : 1;
      return [left + inset, top + inset, left + width - inset, top + height - inset];
    },
  };
}

const powerOfTwoFrom = (length: number) => 2 ** Math.ceil(Math.log2(length));

/** Places charts, the tallest first, side by side on shelves, and gives the size of the whole. */
function layOut(charts: Chart[]): [number, number] {
  const area = charts.reduce((sum, { width, height }) => sum + width * height, 0);
  const side = powerOfTwoFrom(charts.reduce((longest, { width }) => Math.max(longest, width), Math.sqrt(area)));
  let [left, top, bottom] = [0, 0, 0];
  for (const chart of charts) {
    if (left + chart.width > side) [left, top] = [0, bottom];
    chart.left = left;
    chart.top = top;
    left += chart.width;
    bottom = Math.max(bottom, top + chart.height);
  }
  return [side, powerOfTwoFrom(bottom)];
}

function drawChart({ left, top, width, height, source }: Chart, texels: Uint8Array, side: number): void {
  const { colors } = source;
  const within = (texel: number, length: number) => Math.max(0, Math.min(length - 1, texel - 1));
  for (let y = 0; y < height; y++) {
    const row = source.width * within(y, source.height);
    for (let x = 0, at = 3 * (left + side * (top + y)); x < width; x++) {
      const rgb = typeof colors === 'number' ? colors : colors[row + within(x, source.width)];
      for (let shift = 16; shift >= 0; shift -= 8) texels[at++] = rgb >> shift;
    }
  }
}
