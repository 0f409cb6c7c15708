// Grid options that do not go together.
import { quote } from '../../core/error.js';
import { checkAxes } from '../../core/limits.js';
import { triple } from '../../core/vector.js';
import { mention, say } from '../../core/wording.js';
import { DEFAULT_SIZE } from '../../grid/grid.js';
import { checkPadding, spaceNeedsLike } from './grid-checks.js';
import type { GridChoices } from './grid.js';
import { conflict, type Taker } from './row.js';

export function checkLike(options: GridChoices, taker: Taker): void {
  const other = (['size', 'voxelSize', 'bounds', 'padding', 'tight'] as const).find((name) => options[name]);
  if (options.like && other) throw conflict(say`{like} gives the whole grid, and ${mention(other)} a part of it`);
  // Other functions may be given voxels.
  if (options.space && !options.like && taker === 'voxelize') throw spaceNeedsLike();
}

/** Refuses grid options that do not go together. */
export function checkGrid({ size, voxelSize, bounds, padding = 0, tight }: GridChoices): void {
  if (size !== undefined && voxelSize !== undefined)
    throw conflict(say`{size} and {voxelSize} both set the resolution`);
  if (Array.isArray(bounds) && (padding || tight)) {
    throw conflict(
      say`${mention(padding ? 'padding' : 'tight')} fits the grid to the mesh, and a {bounds} box fixes it`,
    );
  }
  if (voxelSize !== undefined) return;
  checkAxes(say`{size} ${quote(size ?? DEFAULT_SIZE)}`, triple(size ?? DEFAULT_SIZE), say`use a smaller {size}`);
  // Without a size, the input may turn out to have a grid of its own.
  if (size !== undefined) checkPadding({ size, padding });
}
