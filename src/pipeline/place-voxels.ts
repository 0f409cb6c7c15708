// Brings voxels onto the grid of `like` or a padded one, and into the patient axes of `space`.
import { checkAxes } from '../core/limits.js';
import { Task } from '../core/task.js';
import { perAxis } from '../core/vector.js';
import { say } from '../core/wording.js';
import { Field } from '../volume/field.js';
import { inSpace } from '../volume/orientation.js';
import { isTurned } from '../volume/placement.js';
import { resample } from '../volume/resample.js';
import { countedVolume, Volume } from '../volume/volume.js';
import { headerOf, type GridHeader } from '../volume/voxel-grid.js';
import type { ResolvedOptions } from './job.js';

export async function placeVoxels(given: Volume | Field, options: Partial<ResolvedOptions>) {
  const { like, padding, space, style, up, kind, signal } = options;
  const onto = like ? { ...like, up: up ?? like.up } : padding && padded(given, padding);
  const voxels = onto ? await resample(given, onto, new Task('voxelize', { signal }), { mayBeLabels: !kind }) : given;
  // With `like`, voxels keep that grid as it is, and `space` tells only of meshes.
  if (!space || (like && !style)) return voxels;
  const grid = { ...inSpace(voxels, space), nifti: voxels.nifti };
  return voxels instanceof Volume
    ? countedVolume({ ...voxels, ...grid }, voxels.count)
    : new Field({ ...voxels, ...grid });
}

/** The same grid with more voxels on both sides of every axis. */
function padded(grid: GridHeader, padding: number): GridHeader {
  const { voxelSize, affine, space, up, unit } = grid;
  const dims = perAxis((a) => grid.dims[a] + 2 * padding);
  checkAxes(say`the grid of ${dims.join(' × ')} for {padding} ${padding}`, dims, say`use less {padding}`);
  const shift = (a: number) => padding * (affine[a] + affine[4 + a] + affine[8 + a]);
  const place = isTurned(grid)
    ? { affine: affine.map((value, i) => (i >= 12 && i < 15 ? value - shift(i - 12) : value)) }
    : { origin: perAxis((a) => grid.origin[a] - padding * voxelSize[a]), voxelSize };
  return headerOf({ dims, ...place, space, up, unit });
}
