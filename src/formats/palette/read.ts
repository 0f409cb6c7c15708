// Palette files, told apart by their content: an image, a GIMP or JASC palette, or a list of hex colours.
import { MAX_PALETTE, parseColor } from '../../color/notation.js';
import { messageOf, quote, VoxelError } from '../../core/error.js';
import { checkBytes } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import { viewOf } from '../../io/bytes.js';
import { badFile } from '../../io/errors.js';
import { imageFormatOf, type ImageFormat } from '../mesh/image-formats.js';
import type { SourceFile } from '../source-file.js';
import { textOf } from './text.js';

/** Both leave room for 4096 named colours, or for swatches of 32 × 32 pixels, and take no time to read. */
const [MAX_BYTES, MAX_PIXELS] = [4e6, 1 << 22];

/** The distinct colours of a file as 0xRRGGBB, in its order. Clear ones are left out. */
export async function readPalette({ name, bytes }: SourceFile, task: Task): Promise<number[]> {
  checkBytes(`the palette ${name}`, bytes.length, MAX_BYTES, 'give a .hex, .gpl or .png file of swatches');
  try {
    const image = imageFormatOf(bytes);
    const colors = image ? await colorsOfImage(bytes, image, task) : new Set(colorsOfText(textOf(bytes)));
    if (colors.size === 0) throw badFile('it has no colours');
    if (colors.size > MAX_PALETTE) throw badFile(`it has over ${MAX_PALETTE} colours`);
    return [...colors];
  } catch (cause) {
    task.signal?.throwIfAborted();
    throw new VoxelError('bad-file', `${name} is no palette: ${messageOf(cause)}`, { cause });
  }
}

async function colorsOfImage(bytes: Uint8Array, format: ImageFormat, task: Task): Promise<Set<number>> {
  const [width, height] = format.size(viewOf(bytes)) ?? [0, 0];
  if (!(width * height <= MAX_PIXELS)) throw badFile(`${width} × ${height} pixels are too many for swatches`);
  const { data } = await format.decode(bytes);
  const colors = new Set<number>();
  await task.inSteps(data.length, 1 << 18, (from, to) => {
    for (let at = from; at < to && colors.size <= MAX_PALETTE; at += 4) {
      if (data[at + 3] > 0) colors.add((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]);
    }
  });
  return colors;
}

function colorsOfText(text: string): number[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const header = lines.findIndex(Boolean);
  const isGimp = /^GIMP Palette/i.test(lines[header]);
  const isJasc = /^JASC-PAL/i.test(lines[header]);
  // Aseprite's extension puts an alpha where a colour's name would start.
  const hasAlpha = isJasc || lines.some((line) => /^Channels:\s*RGBA/i.test(line));
  return lines.flatMap((line, i) => {
    const isHeading = isJasc ? i < header + 3 : isGimp && /^(GIMP Palette|#|[a-z]+:)/i.test(line);
    if (!line || isHeading) return [];
    const colors = isGimp || isJasc ? decimalColor(line, hasAlpha) : hexColors(line);
    if (colors) return colors;
    const form = isGimp || isJasc ? 'three numbers from 0 to 255' : 'a colour such as ff8000';
    throw badFile(`line ${i + 1} is ${quote(line)}, and not ${form}; give a .hex, .gpl or .png file`);
  });
}

function decimalColor(line: string, hasAlpha: boolean): number[] | undefined {
  const [, r, g, b, alpha] = /^(\d+)\s+(\d+)\s+(\d+)(?:\s+(\d+))?(?:\s|$)/.exec(line)?.map(Number) ?? [];
  if (!(Math.max(r, g, b) <= 255)) return undefined;
  return hasAlpha && alpha === 0 ? [] : [(r << 16) | (g << 8) | b];
}

/** With eight digits, alpha comes first as in Paint.NET, or after a # last as in CSS. */
function hexColors(line: string): number[] | undefined {
  const colors: number[] = [];
  for (const word of line.replace(/(^;|\s;|\/\/|(^|\s)#(\s|$)).*/, '').match(/[^\s,;"]+/g) ?? []) {
    const { alpha, rgb = word } =
      (
        /^(?<alpha>[\da-f]{2})(?<rgb>[\da-f]{6})$/i.exec(word) ??
        /^#(?<rgb>[\da-f]{6})(?<alpha>[\da-f]{2})$/i.exec(word)
      )?.groups ?? {};
    const color = parseColor(rgb);
    if (color === undefined) return undefined;
    if (alpha !== '00') colors.push(color);
  }
  return colors;
}
