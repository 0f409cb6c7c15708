// Colours as points, such that equal distances look about equally different. The space is Oklab, with two changes: its
// lightness has Björn Ottosson's "toe", without which the darkest shades lie far apart, and its a and b count double.
// Of the weights from 1 to 3, that one agreed best with CIEDE2000 on the nearest of 16 random colours.
import { convertRgbToOklab } from 'culori/fn';
import type { Vec3 } from '../core/types.js';

const CHROMA_WEIGHT = 2;
const [TOE_1, TOE_2] = [0.206, 0.03];
const TOE_3 = (1 + TOE_1) / (1 + TOE_2);

/** Colours nearer than this are hard to tell apart. From black to white is 1. */
export const BARELY_SEEN = 0.03;

/** The point of 0xRRGGBB. Its first number is the lightness. */
export function pointOf(rgb: number): Vec3 {
  const { l, a, b } = convertRgbToOklab({ r: (rgb >> 16) / 255, g: ((rgb >> 8) & 255) / 255, b: (rgb & 255) / 255 });
  const shifted = TOE_3 * l - TOE_1;
  const lightness = (shifted + Math.sqrt(shifted * shifted + 4 * TOE_2 * TOE_3 * l)) / 2;
  return [lightness, CHROMA_WEIGHT * a, CHROMA_WEIGHT * b];
}

export const squaredDistance = (p: Vec3, q: Vec3) => (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2 + (p[2] - q[2]) ** 2;

/** Colours with less chroma than this count as greys. */
const GREY = 0.05;
const HUES = 10;

/** Greys first and then hue by hue, each from dark to light, as an artist would lay out a palette. */
export function sortByHue(colors: number[]): number[] {
  const placeOf = (rgb: number) => {
    const [lightness, a, b] = pointOf(rgb);
    const hue = Math.hypot(a, b) < GREY ? -1 : Math.floor(HUES * ((Math.atan2(b, a) / (2 * Math.PI) + 1) % 1));
    return 2 * hue + lightness;
  };
  const places = new Map(colors.map((rgb) => [rgb, placeOf(rgb)]));
  return [...places].sort((one, other) => one[1] - other[1]).map(([rgb]) => rgb);
}
