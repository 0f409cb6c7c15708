// The checks of grid options that are made again once the input is known. They need none of the rows.
import { quote } from '../../core/error.js';
import { triple } from '../../core/vector.js';
import { say } from '../../core/wording.js';
import { DEFAULT_SIZE, type GridOptions } from '../../grid/grid.js';
import { badOption } from './row.js';

export const spaceNeedsLike = () =>
  badOption(say`{space} tells how the mesh lies in the grid of {like}; give both or neither`);

/** A mesh's padding is a part of its size. */
export function checkPadding({ size = DEFAULT_SIZE, voxelSize, padding = 0 }: GridOptions): void {
  if (voxelSize !== undefined || Math.min(...triple(size)) > 2 * padding) return;
  throw badOption(say`{padding} ${padding} leaves no voxel of {size} ${quote(size)}; use less {padding}`);
}
