// What the page's styles ask of the picture.
import { clamp } from '../core/vector.js';
import type { View } from '../preview/view.js';

/** The side of the picture of an element that has no size, in pixels. */
const DEFAULT_SIDE = 300;
/** The longest side that is drawn, in device pixels. */
const MAX_SIDE = 4096;
/** The side of the box of a slice's letter, in CSS pixels, as the styles have it. */
export const LETTER_SIDE = 16;
/** The least share of the picture that the model gets, however much the controls take. */
const LEAST_ROOM = 0.25;

let probe: OffscreenCanvasRenderingContext2D | undefined;

export function measure(canvas: HTMLCanvasElement): Pick<View, 'width' | 'height' | 'color'> {
  const style = getComputedStyle(canvas);
  const color = toRgb(style.color);
  if (!canvas.clientWidth || !canvas.clientHeight) return { width: DEFAULT_SIDE, height: DEFAULT_SIDE, color };
  const sides = [parseFloat(style.width), parseFloat(style.height)];
  const scale = Math.min(devicePixelRatio, MAX_SIDE / Math.max(...sides));
  const [width, height] = sides.map((side) => Math.ceil(side * scale));
  return { width, height, color };
}

/** What the toolbar, the messages and the legend leave of the picture, less `margin` CSS pixels all round. */
export function measureRoom(
  { clientWidth, clientHeight, parentNode }: HTMLCanvasElement,
  margin: number,
): View['room'] {
  const clear = parentNode?.querySelector<HTMLElement>('.clear');
  if (!clear || !clientWidth || !clientHeight) return undefined;
  const width = clamp(1 - (2 * margin) / clientWidth, LEAST_ROOM);
  const height = clamp((clear.offsetHeight - 2 * margin) / clientHeight, LEAST_ROOM);
  const middle = (clear.offsetTop + clear.offsetHeight / 2) / clientHeight;
  return { left: (1 - width) / 2, top: middle - height / 2, width, height };
}

/** 0xRRGGBB of a CSS colour in any notation, or `undefined` for `transparent`. */
function toRgb(color: string): number | undefined {
  if (!color || color === 'rgba(0, 0, 0, 0)') return undefined;
  probe ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }) as NonNullable<typeof probe>;
  probe.clearRect(0, 0, 1, 1);
  probe.fillStyle = color;
  probe.fillRect(0, 0, 1, 1);
  const [r, g, b] = probe.getImageData(0, 0, 1, 1).data;
  return (r << 16) | (g << 8) | b;
}
