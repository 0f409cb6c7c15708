// Options that give the voxels colours.
import { MAX_PALETTE, parseColor } from '../../color/notation.js';
import { FLAG } from '../../core/checks.js';
import type { FileSource } from '../../io/source.js';
import { READING_MESHES, VOXELIZING, type Rows, type Taker } from './row.js';

/** Minecraft's blocks by their names, each with its colour as `#RRGGBB` or 0xRRGGBB. */
export type BlockTable = Record<string, string | number>;

export interface ColorOptions {
  /** Read colours, materials and textures, and give each outer voxel its colour. */
  color?: boolean;
  /**
   * The most colours to use; or the colours, as a list of 0xRRGGBB or as a `.hex`, `.gpl` or `.png` file; or `minecraft`
   * for those of the blocks. It implies `color`.
   */
  palette?: number | readonly (number | string)[] | Uint32Array | FileSource;
  /** Mixes neighbouring colours of the palette in a fixed pattern. */
  dither?: boolean;
  /** The blocks to build a schematic with, or a JSON file of them. Default: plain ones that neither fall nor burn. */
  blockTable?: BlockTable | FileSource;
}

const isFile = (value: unknown) => (typeof value === 'string' ? value !== '' : typeof value === 'object');

/** A count or colours that are typed as text become numbers, and a list of colours a new array of 0xRRGGBB. */
function plainPalette(value: unknown): unknown {
  if (typeof value === 'string' && /^\s*[-+]?[\d.]+\s*$/.test(value)) return Number(value);
  if (typeof value === 'string' && /^\s*minecraft\s*$/i.test(value)) return 'minecraft';
  const isTyped =
    typeof value === 'string' && /^\s*((#|0x)[\da-f]+|[\da-f]{6})([\s,]+(#|0x)?[\da-f]+)*\s*$/i.test(value);
  const list = isTyped ? value.trim().split(/[\s,]+/) : value;
  const isColors = Array.isArray(list)
    ? !(list[0] instanceof Blob)
    : list instanceof Uint32Array || list instanceof Int32Array;
  return isColors ? Array.from(list as unknown[], parseColor) : list;
}

function isPalette(value: unknown): boolean {
  const plain = plainPalette(value);
  const isCount = (count: number) => Number.isInteger(count) && count >= 1 && count <= MAX_PALETTE;
  if (typeof plain === 'number') return isCount(plain);
  return Array.isArray(plain) ? isCount(plain.length) && !plain.includes(undefined) : isFile(plain);
}

export const COLOR_ROWS = {
  color: {
    rule: FLAG,
    takenBy: READING_MESHES,
    text: 'flag',
    group: 'color',
    summary: "Gives each outer voxel the mesh's colour.",
  },
  palette: {
    rule: [
      `a count from 1 to ${MAX_PALETTE}, as many colours, a file of them, or "minecraft"`,
      isPalette,
      plainPalette,
    ],
    takenBy: VOXELIZING,
    text: 'word',
    isSource: true,
    keywords: ['minecraft'],
    value: 'COLOURS',
    group: 'color',
    summary:
      'The most colours to use; or the colours, as in `#000000,#ff004d` or in a `.hex`, `.gpl` or `.png` file; or `minecraft`. It implies `color`.',
  },
  dither: {
    rule: FLAG,
    takenBy: VOXELIZING,
    text: 'flag',
    group: 'color',
    summary: 'Mixes neighbouring colours of the palette in a fixed pattern.',
  },
  blockTable: {
    rule: [
      'an object of blocks and their colours, or a JSON file of one',
      (value) => isFile(value) && !(Array.isArray(value) && !(value[0] instanceof Blob)),
      (value) => value,
    ],
    takenBy: [...VOXELIZING, 'encodeVolume'],
    text: 'word',
    isSource: true,
    value: 'FILE',
    group: 'color',
    summary:
      'The blocks of a schematic and of the palette `minecraft`, as JSON: `{ "minecraft:stone": "#707070" }`. It implies `color`.',
  },
} satisfies Rows<ColorOptions>;

/** Sets `color` where another option implies it. */
export function implyColor(options: ColorOptions, taker: Taker): void {
  if (taker !== 'encodeVolume' && (options.palette || options.blockTable)) options.color = true;
}
