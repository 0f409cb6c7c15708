import type { Task } from '../../core/task.js';
import type { Box } from '../../core/types.js';
import { crossingsOf, type Crossings } from '../../geometry/crossings.js';
import { areaOf } from '../../geometry/triangle.js';
import type { VoxelWindow } from '../../grid/window.js';
import { CAP } from '../faces.js';
import { joined, type Mended } from '../mend/mend.js';
import { slantedBundles } from '../slanted.js';
import type { Body } from '../stretches.js';
import { CapJudge } from './needed-caps.js';
import { DIRECTIONS, LEFT_OUT } from './panorama.js';
import { voteOnCentres } from './vote.js';

/** The body of a mesh that has holes or loose faces, with the caps that it needs. `box` holds it, in voxels. */
export async function openBody(mended: Mended, box: Box, window: VoxelWindow, task: Task): Promise<Body> {
  const { faces: all, snapped, caps } = mended;
  const area = await areaOf(all, task);
  const bundles = slantedBundles(DIRECTIONS, box, area);
  const crossings: Crossings[] = [];
  const judge = new CapJudge(mended);
  for await (const own of crossingsOf(all, bundles, task)) {
    crossings.push(own);
    if (caps.length > 0)
      await task.inSteps(own.starts.length - 1, 1 << 12, (from, to) => judge.followLines(own, from, to));
  }

  // The caps come last, and those that are left out give way to the others.
  const firstCap = caps[0]?.from ?? all.roles.length;
  const needed = caps.filter(judge.isNeeded);
  const seen = all.roles.slice().fill(LEFT_OUT, firstCap);
  for (const { from, to } of needed) seen.fill(CAP, from, to);

  const indices = joined([
    all.indices.subarray(0, 3 * firstCap),
    ...needed.map(({ from, to }) => all.indices.subarray(3 * from, 3 * to)),
  ]);
  const roles = all.roles.subarray(0, indices.length / 3);
  const ballot = { positions: new Float64Array(snapped.steps), indices, roles, window };
  return {
    faces: { positions: all.positions, indices, roles },
    centres: await voteOnCentres(ballot, area, { bundles, crossings, roles: seen }, task),
  };
}
