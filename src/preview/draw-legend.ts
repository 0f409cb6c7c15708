// Draws a legend along the bottom of a picture, and the letters beside a slice, where there is no page to do that.
import type { RgbaImage } from '../core/types.js';
import { rampColor, type Legend } from './color-scale.js';
import { CELL_HEIGHT, CELL_WIDTH, dotsOf } from './pixel-font.js';
import type { SideLetter } from './slice-plan.js';

const PAPER = 0xffffff;
const INK = 0x20242a;
/** Pixels to a dot of the font. */
const DOT = 2;
const LETTER = CELL_WIDTH * DOT;
const LINE = CELL_HEIGHT * DOT + 6;
const MARGIN = 14;
const COLUMNS = 3;
const MOST_ROWS = 6;

export function legendHeight(legend: Legend): number {
  const rows = legend.kind === 'ramp' ? 3 : Math.min(MOST_ROWS, Math.ceil(legend.entries.length / COLUMNS));
  return rows * LINE + 2 * MARGIN;
}

export function drawLegend(legend: Legend, image: RgbaImage): void {
  const height = legendHeight(legend);
  fill(image, 0, image.height - height, image.width, height, PAPER);
  const top = image.height - height + MARGIN;
  if (legend.kind === 'ramp') drawRamp(legend, image, top);
  else drawLabels(legend, image, top);
}

/** Each lies on a patch of paper, since the picture's background is clear and may be shown on any colour. */
export function drawLetters(letters: SideLetter[], image: RgbaImage): void {
  for (const { letter, side, x, y } of letters) {
    const away = (before: string, after: string) => (side === before ? -1 : side === after ? 1 : 0) * (LINE / 2 + 3);
    const [left, top] = [x + away('left', 'right'), y + away('top', 'bottom')].map((at) => Math.round(at - LINE / 2));
    fill(image, left, top, LINE, LINE, PAPER);
    write(image, left + (LINE - LETTER + DOT) / 2, top + (LINE - CELL_HEIGHT * DOT) / 2, letter);
  }
}

function drawRamp({ title, colors, ticks }: Legend & { kind: 'ramp' }, image: RgbaImage, top: number): void {
  const length = image.width - 2 * MARGIN;
  write(image, MARGIN, top, title);
  for (let x = 0; x < length; x++)
    fill(image, MARGIN + x, top + LINE, 1, LINE - 6, rampColor(colors, x / (length - 1)));
  for (const [i, tick] of ticks.entries()) {
    write(image, MARGIN + Math.round(((length - tick.length * LETTER) * i) / 2), top + 2 * LINE, tick);
  }
}

function drawLabels({ entries }: Legend & { kind: 'labels' }, image: RgbaImage, top: number): void {
  const width = Math.floor((image.width - 2 * MARGIN) / COLUMNS);
  const letters = Math.floor(width / LETTER) - 3;
  const room = COLUMNS * MOST_ROWS;
  const more = { name: `and ${entries.length - room + 1} more`, color: PAPER };
  const shown = entries.length > room ? [...entries.slice(0, room - 1), more] : entries;
  for (const [i, { name, color }] of shown.entries()) {
    const [x, y] = [MARGIN + (i % COLUMNS) * width, top + Math.floor(i / COLUMNS) * LINE];
    fill(image, x, y, 14, 14, color);
    write(image, x + 2 * LETTER, y, name.length > letters ? `${name.slice(0, letters - 2)}..` : name);
  }
}

function write(image: RgbaImage, left: number, top: number, text: string): void {
  for (const [x, y] of dotsOf(text)) fill(image, left + x * DOT, top + y * DOT, DOT, DOT, INK);
}

function fill(image: RgbaImage, left: number, top: number, width: number, height: number, rgb: number): void {
  const pixel = [rgb >> 16, (rgb >> 8) & 255, rgb & 255, 255];
  for (let y = Math.max(0, top); y < Math.min(image.height, top + height); y++) {
    for (let x = Math.max(0, left); x < Math.min(image.width, left + width); x++) {
      image.data.set(pixel, (y * image.width + x) * 4);
    }
  }
}
