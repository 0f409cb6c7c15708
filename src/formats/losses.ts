// What a result has, and a format has no place for.
import type { Space, Warning } from '../core/types.js';
import { say, worded } from '../core/wording.js';
import type { Mesh } from '../mesh/mesh.js';
import { COLUMN_WORDS, WORD_SLICES, wordIndex } from '../volume/bits.js';
import { isTurned } from '../volume/placement.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { FORMATS, formatsWith, type MeshOutputFormat, type Trait, type VolumeFormat } from './registry.js';

type OutputFormat = VolumeFormat | MeshOutputFormat;

const LOSSES = {
  colors: ['colors-dropped', 'holds no colours'],
  'unequal-sides': ['stretched', 'has only cubic voxels, so the model is stretched'],
  turn: ['turned-grid', 'cannot turn or mirror a grid, so the voxels lose their place'],
  ras: ['space-dropped', 'cannot say that the mesh is in RAS, so it will be read as LPS'],
} satisfies Partial<Record<Trait, [code: string, problem: string]>>;

/** Minecraft's, from y = −64 to 319, since version 1.18. */
const WORLD_HEIGHT = 384;

type Losable = keyof typeof LOSSES;

/** The `data` of a volume shows its height too. */
export function lossesOf(
  format: VolumeFormat,
  header: GridHeader & { data?: unknown },
  { colors = false } = {},
): Warning[] {
  const isUnequal = Math.max(...header.voxelSize) > 1.001 * Math.min(...header.voxelSize);
  const has = { colors, 'unequal-sides': isUnequal, turn: isTurned(header) };
  const { data, dims, up } = header;
  const mayBeTall = FORMATS[format].holds?.includes('blocks') && dims[up === 'z' ? 2 : 1] > WORLD_HEIGHT;
  const height = mayBeTall && data instanceof Uint32Array && !('kind' in header) ? heightOf(header, data) : 0;
  return [...warningsFor(has, format, formatsWith('writeVolume')), ...heightLosses(height)];
}

/** For a schematic whose model is this many blocks tall. */
export function heightLosses(height: number): Warning[] {
  if (height <= WORLD_HEIGHT) return [];
  const said = say`The model is ${height} blocks tall, and a Minecraft world ${WORLD_HEIGHT}, so it will be cut off. Use a smaller {size}.`;
  return [{ code: 'too-tall', ...worded(said) }];
}

/** From the lowest voxel that is set to the highest. */
function heightOf({ dims: [nx, ny, nz], up }: GridHeader, data: Uint32Array): number {
  // What each row y, or each word of slices, holds in all.
  const levels = new Int32Array(up === 'z' ? Math.ceil(nz / WORD_SLICES) : ny);
  for (let z = 0; z < nz; z += WORD_SLICES) {
    for (let y = 0; y < ny; y++) {
      const [first, level] = [wordIndex(nx, ny, 0, y, z), up === 'z' ? z / WORD_SLICES : y];
      for (let x = 0; x < nx; x++) levels[level] |= data[first + COLUMN_WORDS * x];
    }
  }
  const isUsed = Array.from({ length: up === 'z' ? nz : ny }, (_, i) =>
    Boolean(up === 'z' ? (levels[Math.floor(i / WORD_SLICES)] >>> i) & 1 : levels[i]),
  );
  return isUsed.lastIndexOf(true) + 1 - isUsed.indexOf(true);
}

/** `space` is what the user has chosen, and so needs no telling. */
export function meshLossesOf(
  format: MeshOutputFormat,
  mesh: Pick<Mesh, 'space'>,
  { colors = false, space }: { colors?: boolean; space?: Space } = {},
): Warning[] {
  return warningsFor({ colors, ras: mesh.space === 'ras' && space !== 'ras' }, format, formatsWith('writeMesh'));
}

/** A warning for each trait that a result `has` and `format` lacks. It names those of the `choices` that would keep it. */
function warningsFor(has: Partial<Record<Losable, boolean>>, format: OutputFormat, choices: OutputFormat[]): Warning[] {
  return (Object.keys(has) as Losable[]).flatMap((trait) => {
    const holds = (name: OutputFormat) => FORMATS[name].holds?.includes(trait);
    if (!has[trait] || holds(format)) return [];
    const [code, problem] = LOSSES[trait];
    const extensions = choices.filter(holds).map((name) => FORMATS[name].extensions[0]);
    const other = trait === 'ras' ? say`, or set {space: "lps"}` : '';
    return [{ code, ...worded(say`${format} ${problem}; write one of ${extensions.join(', ')} instead${other}`) }];
  });
}
