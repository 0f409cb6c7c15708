// fast-bmp reads only plain rows, from the bottom up, and knows no palette. Textures also come with palettes, in 4 or 16
// bits, in runs and from the top down. So it unpacks the rows as bytes, and those become colours here.
import { decode } from 'fast-bmp';
import type { RgbaImage } from '../../core/types.js';
import { viewOf } from '../bytes.js';

const FILE_HEADER = 14;
/** The sizes of the oldest header, OS/2's, and of the usual one, after whose fields come the masks of r, g, b and a. */
const [OS2_HEADER, USUAL_HEADER] = [12, 40];
const [PLAIN, RUNS_OF_8, RUNS_OF_4, MASKED] = [0, 1, 2, 3];

export function decodeBmp(bytes: Uint8Array): RgbaImage {
  const view = viewOf(bytes);
  const word = (at: number) => view.getUint32(at, true);
  const header = word(FILE_HEADER);
  const isOs2 = header === OS2_HEADER;
  const [width, signedHeight, stored] = isOs2
    ? [18, 20, 24].map((at) => view.getUint16(at, true))
    : [word(18), word(22) | 0, view.getUint16(28, true)];
  const [height, packing] = [Math.abs(signedHeight), isOs2 ? PLAIN : word(30)];
  if (packing > MASKED || ![1, 4, 8, 16, 24, 32].includes(stored)) throw new Error('its kind of BMP is not known');
  const inRuns = packing === RUNS_OF_8 || packing === RUNS_OF_4;
  const bits = inRuns ? 8 : stored;
  const rowBytes = Math.ceil((width * bits) / 8);
  const body = bytes.subarray(word(10));
  const rows = inRuns ? expandRuns(body, width, height, packing === RUNS_OF_4) : plainRows(body, rowBytes, height);

  const maskAt = (i: number) => (i < 3 || header > USUAL_HEADER + 12 ? word(FILE_HEADER + USUAL_HEADER + 4 * i) : 0);
  const usualMasks = bits === 16 ? [0x7c00, 0x3e0, 0x1f, 0] : [0xff0000, 0xff00, 0xff, 0];
  const masks = packing === MASKED ? [0, 1, 2, 3].map(maskAt) : usualMasks;
  const scales = masks.map((mask) => 255 / mask);
  const data = new Uint8Array(4 * width * height);
  for (let y = 0, to = 0; y < height; y++) {
    const row = (signedHeight < 0 ? height - 1 - y : y) * rowBytes;
    for (let x = 0; x < width; x++) {
      const at = row + ((x * bits) >> 3);
      const index = (rows[at] >> (8 - bits - ((x * bits) & 7))) & ((1 << bits) - 1);
      const pixel = bits > 8 ? pixelAt(rows, at) : pixelAt(bytes, FILE_HEADER + header + index * (isOs2 ? 3 : 4));
      for (let i = 0; i < 4; i++) data[to++] = masks[i] ? ((pixel & masks[i]) >>> 0) * scales[i] + 0.5 : 255;
    }
  }
  return { width, height, data };
}

/** Four bytes, of which a mask takes those that are the pixel's. */
const pixelAt = (bytes: Uint8Array, at: number) =>
  bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);

/** The rows from the last stored one to the first, without their padding: they are read as an image of 8 bits. */
function plainRows(body: Uint8Array, rowBytes: number, height: number): Uint8Array {
  if (body.length < rowBytes * height) throw new Error('it is cut off');
  const start = FILE_HEADER + USUAL_HEADER + 12;
  const file = new Uint8Array(start + body.length);
  const fields = [file.length, 0, start, USUAL_HEADER, rowBytes, height, (8 << 16) | 1];
  file.set([0x42, 0x4d, ...new Uint8Array(Uint32Array.from(fields).buffer)]);
  file.set(body, start);
  return decode(file).data as Uint8Array;
}

/** The same for runs, with a byte a pixel. A count of 0 starts a new row, a jump, or pixels that are spelled out. */
function expandRuns(runs: Uint8Array, width: number, height: number, inHalves: boolean): Uint8Array {
  const rows = new Uint8Array(width * height);
  let [x, y] = [0, height - 1];
  const put = (byte: number, i: number) => {
    if (x < width) rows[y * width + x++] = inHalves ? (byte >> (i % 2 ? 0 : 4)) & 15 : byte;
  };
  for (let at = 0; at + 1 < runs.length && y >= 0;) {
    const [count, code] = [runs[at++], runs[at++]];
    if (count > 0) for (let i = 0; i < count; i++) put(code, i);
    else if (code === 0) [x, y] = [0, y - 1];
    else if (code === 1) break;
    else if (code === 2) [x, y] = [x + runs[at++], y - runs[at++]];
    else {
      for (let i = 0; i < code; i++) put(runs[at + (inHalves ? i >> 1 : i)], i);
      at += 2 * Math.ceil(code / (inHalves ? 4 : 2));
    }
  }
  return rows;
}
