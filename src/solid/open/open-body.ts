import type { Task } from '../../core/task.js';
import type { Box } from '../../core/types.js';
import type { VoxelWindow } from '../../grid/window.js';
import { joined, type Mended } from '../mend/mend.js';
import type { Body } from '../stretches.js';
import { Panorama } from './panorama.js';
import { voteOnCentres } from './vote.js';

/** The body of a mesh that has holes or loose faces, with the caps that it needs. `box` holds it, in voxels. */
export async function openBody(mended: Mended, box: Box, window: VoxelWindow, task: Task): Promise<Body> {
  const { faces: all, snapped } = mended;
  const panorama = await Panorama.of(mended, box, task);
  // The caps come last, and those that are left out give way to the others.
  const firstCap = mended.caps[0]?.from ?? all.roles.length;
  const kept = mended.caps.filter(({ from }) => panorama.counts[from] === 1);
  const indices = joined([
    all.indices.subarray(0, 3 * firstCap),
    ...kept.map(({ from, to }) => all.indices.subarray(3 * from, 3 * to)),
  ]);
  const roles = all.roles.subarray(0, indices.length / 3);
  const onLattice = { positions: Float64Array.from(snapped.steps), indices };
  return {
    faces: { positions: all.positions, indices, roles },
    centres: await voteOnCentres(onLattice, roles, panorama, window, task),
  };
}
