// The fills and surfaces that have a name, on an engine.
import type { Task } from '../core/task.js';
import type { Box } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import type { Engine, Fill, Pass, SurfaceRule } from '../grid/engine.js';
import { withPadding, type Grid } from '../grid/grid.js';
import { VOXEL_STEPS } from '../grid/lattice-units.js';
import { toLattice, type Snapped } from '../grid/lattice.js';
import type { VoxelWindow } from '../grid/window.js';

export type NamedFill = Exclude<Fill, 'auto'>;

export async function startRule(
  rule: NamedFill | SurfaceRule,
  mesh: Snapped,
  grid: Grid,
  window: VoxelWindow,
  engine: Engine,
  task: Task,
): Promise<Pass> {
  if (mesh.indices.length === 0) return { draw: () => Promise.resolve(0) };
  const work = { dims: withPadding(grid).dims, window, task };
  if (rule !== 'winding') return engine.start(rule, { ...work, lattice: await toLattice(mesh, work.dims, task) });
  const { windingPass } = await import('./winding/pass.js');
  return windingPass(mesh, grid.voxelSize, engine, work);
}

/**
 * The voxels of the padded grid that a mesh's box touches, and one more for `depth` and for thin parts. Through a hole,
 * `parity` and `nonzero` streak to the top, and the winding number of sheets that lie on each other passes a half on any side.
 */
export function windowOf({ dims, padding }: Grid, reach: Box, fill?: Fill): VoxelWindow | undefined {
  const streaks = fill === 'parity' || fill === 'nonzero';
  const from = perAxis((a) => (fill === 'winding' ? 0 : Math.max(0, Math.floor((reach[a] - 1) / VOXEL_STEPS))));
  const boxEnd = (a: number) => Math.min(dims[a], Math.floor(reach[a + 3] / VOXEL_STEPS) + 2);
  const to = perAxis((a) => (fill === 'winding' || (a === 2 && streaks) ? dims[a] : boxEnd(a)));
  if (from.some((first, a) => first >= to[a])) return undefined;
  return [...from, ...to].map((voxel) => voxel + padding) as VoxelWindow;
}
