// What a result has, and a format has no place for.
import type { Space, Warning } from '../core/types.js';
import { say, worded } from '../core/wording.js';
import type { Mesh } from '../mesh/mesh.js';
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

type Losable = keyof typeof LOSSES;

export function lossesOf(format: VolumeFormat, header: GridHeader, { colors = false } = {}): Warning[] {
  const isUnequal = Math.max(...header.voxelSize) > 1.001 * Math.min(...header.voxelSize);
  const has = { colors, 'unequal-sides': isUnequal, turn: isTurned(header) };
  return warningsFor(has, format, formatsWith('writeVolume'));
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
