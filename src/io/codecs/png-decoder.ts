import { decode } from 'fast-png';
import type { RgbaImage } from '../../core/types.js';

const [DEPTH_AT, INTERLACE_AT] = [24, 28];

/** A PNG as 8-bit RGBA. */
export function decodePng(bytes: Uint8Array): RgbaImage {
  // fast-png misreads these with no error.
  if (bytes[INTERLACE_AT] && bytes[DEPTH_AT] < 8)
    throw new Error('it is interlaced with under 8 bits; save it plainly');
  const { width, height, data, depth, channels, palette } = decode(bytes);
  if (depth === 8 && channels === 4) return { width, height, data: data as Uint8Array };
  if (depth === 8 && channels === 3) return { width, height, data: withAlpha(data as Uint8Array) };
  if (depth === 8 && channels === 1 && palette) return { width, height, data: lookUp(data as Uint8Array, palette) };
  const top = 2 ** depth - 1;
  // Samples of under 8 bits are packed from the high bit down, and each row starts on a byte.
  const rowLength = depth < 8 ? Math.ceil((width * depth) / 8) : width * channels;
  const sample = (y: number, i: number) =>
    depth < 8
      ? (data[y * rowLength + ((i * depth) >> 3)] >> (8 - depth - ((i * depth) & 7))) & top
      : data[y * rowLength + i];
  const colors = channels < 3 ? palette : undefined;

  const rgba = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      for (let c = 0; c < 3; c++) {
        const value = sample(y, x * channels + (channels < 3 ? 0 : c));
        rgba[at + c] = colors ? colors[value][c] : (value * 255) / top;
      }
      if (colors) rgba[at + 3] = colors[sample(y, x * channels)][3] ?? 255;
      if (channels % 2 === 0) rgba[at + 3] = (sample(y, x * channels + channels - 1) * 255) / top;
    }
  }
  return { width, height, data: rgba };
}

/** A word with the bytes r g b 255. */
const opaque = (r: number, g: number, b: number) => r | (g << 8) | (b << 16) | (255 << 24);

function withAlpha(rgb: Uint8Array): Uint8ClampedArray {
  const pixels = new Int32Array(rgb.length / 3);
  for (let i = 0; i < pixels.length; i++) pixels[i] = opaque(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
  return new Uint8ClampedArray(pixels.buffer);
}

function lookUp(indices: Uint8Array, palette: number[][]): Uint8ClampedArray {
  const colors = Int32Array.from(palette, ([r, g, b, alpha = 255]) => (opaque(r, g, b) & 0xffffff) | (alpha << 24));
  const pixels = new Int32Array(indices.length);
  for (let i = 0; i < pixels.length; i++) {
    if (indices[i] >= colors.length) throw new Error(`its palette has no colour ${indices[i]}`);
    pixels[i] = colors[indices[i]];
  }
  return new Uint8ClampedArray(pixels.buffer);
}
