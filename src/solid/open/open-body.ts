import type { Task } from '../../core/task.js';
import type { Box } from '../../core/types.js';
import type { VoxelWindow } from '../../grid/window.js';
import { CAP } from '../faces.js';
import type { Mended } from '../mend/mend.js';
import type { Body } from '../stretches.js';
import { Panorama } from './panorama.js';
import { voteOnCentres } from './vote.js';

/** The body of a mesh that has holes or loose faces, with the caps that it needs. `box` holds it, in voxels. */
export async function openBody(mended: Mended, box: Box, window: VoxelWindow, task: Task): Promise<Body> {
  const { faces: all, snapped } = mended;
  const panorama = await Panorama.of(mended, box, task);
  const isKept = (triangle: number) => all.roles[triangle] !== CAP || panorama.counts[triangle] === 1;
  const indices = all.indices.filter((_, corner) => isKept((corner / 3) | 0));
  const roles = all.roles.filter((_, triangle) => isKept(triangle));
  const onLattice = { positions: Float64Array.from(snapped.steps), indices };
  return {
    faces: { positions: all.positions, indices, roles },
    centres: await voteOnCentres(onLattice, roles, panorama, window, task),
  };
}
