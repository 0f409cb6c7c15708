import { concatenate } from '../../core/concatenate.js';
import type { Task } from '../../core/task.js';
import type { Box } from '../../core/types.js';
import { areaOf } from '../../geometry/triangle.js';
import type { VoxelWindow } from '../../grid/window.js';
import { isClosed } from '../closedness.js';
import { CAP, type Faces } from '../faces.js';
import type { Cap, Mended } from '../mend/mend.js';
import { slantedBundles } from '../slanted.js';
import type { Body } from '../stretches.js';
import { CapJudge } from './needed-caps.js';
import { countOnColumns } from './own-rays.js';
import { DIRECTIONS, LEFT_OUT } from './panorama.js';
import { voteOnCentres } from './vote.js';

/** One in so many bundles is cast first. If the caps that those call for close the mesh, no vote needs the others. */
const FIRST_OF = 5;

/** The body of a mesh that has holes or loose faces, with the caps that it needs. `box` holds it, in voxels. */
export async function openBody(mended: Mended, box: Box, window: VoxelWindow, task: Task): Promise<Body> {
  const { faces: all, snapped, caps } = mended;
  const area = await areaOf(all, task);
  const spread = slantedBundles(DIRECTIONS, box, area);
  const [first, others] = [true, false].map((isFirst) => spread.filter((_, i) => (i % FIRST_OF === 0) === isFirst));
  const [judge, positions] = [new CapJudge(mended), new Float64Array(snapped.steps)];
  // The caps come last, and those that are left out give way to the others.
  const firstCap = caps[0]?.from ?? all.roles.length;
  const withCaps = (indices: Uint32Array, some: Cap[]) =>
    concatenate(Uint32Array, [indices, ...some.map(({ from, to }) => all.indices.subarray(3 * from, 3 * to))]);
  function facesWith(some: Cap[], isCapped: boolean): Faces {
    const indices = withCaps(all.indices.subarray(0, 3 * firstCap), some);
    return { positions: all.positions, indices, roles: all.roles.subarray(0, indices.length / 3), isCapped };
  }

  let needed = await judge.findNeeded(first, task);
  const shell = { positions, indices: withCaps(mended.walls, needed) };
  if (await isClosed(shell.indices, snapped.keys, task))
    return { faces: facesWith(needed, true), centres: await countOnColumns(shell, window, task) };

  needed = await judge.findNeeded(others, task);
  const faces = facesWith(needed, false);
  const roles = all.roles.slice().fill(LEFT_OUT, firstCap);
  for (const { from, to } of needed) roles.fill(CAP, from, to);
  const panorama = { bundles: [...first, ...others], crossings: judge.crossings, roles };
  return { faces, centres: await voteOnCentres({ ...faces, positions, window }, area, panorama, task) };
}
