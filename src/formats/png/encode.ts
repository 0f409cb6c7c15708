// 8-bit PNGs by the platform's deflate. fast-png's encoder is far slower, and cannot write the size of the pixels.
import type { Task } from '../../core/task.js';
import type { RgbaImage } from '../../core/types.js';
import { viewOf } from '../../io/bytes.js';
import { deflate } from '../../io/deflate.js';
import { joinBytes, utf8 } from '../volume/writer.js';

const SIGNATURE = Uint8Array.of(0x89, ...utf8('PNG\r\n\x1a\n'));
const [GREY, RGB, RGBA] = [0, 2, 6];
const STEP = 1 << 20;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

export interface Picture {
  width: number;
  height: number;
  /** Bytes a pixel: grey, or r g b. */
  channels: 1 | 3;
  pixelsPerMetre?: [x: number, y: number];
  /** Fills a row of pixels, counted from the top. */
  drawRow(y: number, row: Uint8Array): void;
}

export async function encodePng(picture: Picture, task: Task): Promise<Uint8Array> {
  const { width, height, channels, pixelsPerMetre, drawRow } = picture;
  const rowBytes = channels * width;
  const rowsAtOnce = Math.ceil(STEP / rowBytes);
  // Each row starts with its filter, which stays 0 for none.
  async function* rows() {
    for (let top = 0; top < height; top += rowsAtOnce) {
      const bytes = new Uint8Array((rowBytes + 1) * Math.min(rowsAtOnce, height - top));
      for (let y = top, at = 1; at < bytes.length; y++, at += rowBytes + 1)
        drawRow(y, bytes.subarray(at, at + rowBytes));
      yield bytes;
      await task.pause();
    }
  }
  const packed: Uint8Array[] = [];
  await deflate(rows(), 'deflate', (bytes) => packed.push(bytes));
  const pixelSize = pixelsPerMetre ? [chunkOf('pHYs', Uint8Array.of(...bigEndian(...pixelsPerMetre), 1))] : [];
  return fileOf(width, height, channels === 1 ? GREY : RGB, [...pixelSize, chunkOf('IDAT', joinBytes(packed))]);
}

/** `pack` gives its bytes in a zlib wrapper. */
export function encodeColorPng({ width, height, data }: RgbaImage, pack: (rows: Uint8Array) => Uint8Array): Uint8Array {
  const rows = new Uint8Array((4 * width + 1) * height);
  for (let y = 0; y < height; y++) rows.set(data.subarray(4 * width * y, 4 * width * (y + 1)), (4 * width + 1) * y + 1);
  return fileOf(width, height, RGBA, [chunkOf('IDAT', pack(rows))]);
}

function fileOf(width: number, height: number, colorType: number, chunks: Uint8Array[]): Uint8Array {
  const header = chunkOf('IHDR', Uint8Array.of(...bigEndian(width, height), 8, colorType, 0, 0, 0));
  return joinBytes([SIGNATURE, header, ...chunks, chunkOf('IEND', new Uint8Array())]);
}

function chunkOf(type: string, content: Uint8Array): Uint8Array {
  const checked = joinBytes([utf8(type), content]);
  let crc = -1;
  for (let i = 0; i < checked.length; i++) crc = CRC_TABLE[(crc ^ checked[i]) & 255] ^ (crc >>> 8);
  return joinBytes([bigEndian(content.length), checked, bigEndian(~crc)]);
}

function bigEndian(...words: number[]): Uint8Array {
  const bytes = new Uint8Array(4 * words.length);
  words.forEach((word, i) => viewOf(bytes).setUint32(4 * i, word));
  return bytes;
}
