import { triple } from '../core/vector.js';
import { DEFAULT_SIZE } from '../grid/grid.js';
import { isMesh, type Content, type RunOptions } from '../pipeline/job.js';

/** The half width of a level set, in voxels, that OpenVDB's tools expect. */
const USUAL_BAND = 3;

/**
 * The padding that holds the outer band of a level set. OpenVDB takes all beyond the grid to be a whole band away, so
 * without it a face on the grid's border moves inward. A grid that the user has placed or padded stays as it is.
 */
export function roomForLevelSet(input: Content, options: RunOptions): Pick<RunOptions, 'padding'> {
  const { field, band = USUAL_BAND, like, padding, voxelSize, size = DEFAULT_SIZE } = options;
  if (field !== 'distance' || !isMesh(input) || like || padding !== undefined) return {};
  if ((options.bounds ?? input.bounds ?? 'fit') !== 'fit') return {};
  // A given size includes the padding, which may take half of it at most.
  const most = voxelSize === undefined ? Math.floor(Math.min(...triple(size)) / 4) : Infinity;
  return { padding: Math.min(Math.ceil(band), most) };
}
