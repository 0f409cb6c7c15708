import { headerOf, type GridHeader } from '../volume/voxel-grid.js';
import type { VoxelizeOptions } from '../pipeline/options/index.js';
import type { Runtime } from '../pipeline/runtime.js';

/** Checked options whose `like` is a grid, and no longer a file. */
export type Resolved<Options> = Omit<Options, 'like'> & { like?: GridHeader };

export async function resolveOptions<Options extends VoxelizeOptions>(
  { host }: Pick<Runtime, 'host'>,
  options: Options,
): Promise<Resolved<Options>> {
  const { like, ...others } = options;
  if (!like) return others;
  if (typeof like === 'object' && 'dims' in like) return { ...others, like: headerOf(like) };
  const { readGridOf } = await import('../formats/volume/read.js');
  return { ...others, like: await readGridOf(like, host, options.signal) };
}
