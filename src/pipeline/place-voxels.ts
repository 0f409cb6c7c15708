// Brings voxels onto the grid of `like`, and into the patient axes of `space`.
import { Task } from '../core/task.js';
import { Field } from '../volume/field.js';
import { inSpace } from '../volume/orientation.js';
import { resample } from '../volume/resample.js';
import { countedVolume, Volume } from '../volume/volume.js';
import type { ResolvedOptions } from './job.js';

export async function placeVoxels(given: Volume | Field, { like, space, style, up, signal }: Partial<ResolvedOptions>) {
  const voxels = like ? await resample(given, { ...like, up: up ?? like.up }, new Task('voxelize', { signal })) : given;
  // With `like`, voxels keep that grid as it is, and `space` tells only of meshes.
  if (!space || (like && !style)) return voxels;
  const grid = { ...inSpace(voxels, space), nifti: voxels.nifti };
  return voxels instanceof Volume
    ? countedVolume({ ...voxels, ...grid }, voxels.count)
    : new Field({ ...voxels, ...grid });
}
