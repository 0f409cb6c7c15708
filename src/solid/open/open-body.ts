import type { Task } from '../../core/task.js';
import type { Box } from '../../core/types.js';
import { crossingsOf, type Crossings } from '../../geometry/crossings.js';
import { areaOf } from '../../geometry/triangle.js';
import type { VoxelWindow } from '../../grid/window.js';
import { isClosed } from '../closedness.js';
import { CAP } from '../faces.js';
import { joined, type Mended } from '../mend/mend.js';
import { slantedBundles } from '../slanted.js';
import type { Body } from '../stretches.js';
import { CapJudge } from './needed-caps.js';
import { countOnColumns } from './own-rays.js';
import { DIRECTIONS, LEFT_OUT } from './panorama.js';
import { voteOnCentres } from './vote.js';

/** The first of each so many bundles judge the caps. If those close the mesh, all rays agree, and the others are not cast. */
const FIRST_OF = 5;

/** The body of a mesh that has holes or loose faces, with the caps that it needs. `box` holds it, in voxels. */
export async function openBody(mended: Mended, box: Box, window: VoxelWindow, task: Task): Promise<Body> {
  const { faces: all, snapped, caps, walls } = mended;
  const area = await areaOf(all, task);
  const spread = slantedBundles(DIRECTIONS, box, area);
  const rounds = [true, false].map((isFirst) => spread.filter((_, i) => (i % FIRST_OF === 0) === isFirst));
  const crossings: Crossings[] = [];
  const judge = new CapJudge(mended);
  // The caps come last, and those that are left out give way to the others.
  const firstCap = caps[0]?.from ?? all.roles.length;
  for (let round = 0; ; round++) {
    for await (const own of crossingsOf(all, rounds[round], task)) {
      crossings.push(own);
      if (caps.length > 0)
        await task.inSteps(own.starts.length - 1, 1 << 12, (from, to) => judge.followLines(own, from, to));
    }
    const needed = caps.filter(judge.isNeeded);
    const capCorners = joined(needed.map(({ from, to }) => all.indices.subarray(3 * from, 3 * to)));
    const indices = joined([all.indices.subarray(0, 3 * firstCap), capCorners]);
    const faces = { positions: all.positions, indices, roles: all.roles.subarray(0, indices.length / 3) };
    const ballot = { ...faces, positions: new Float64Array(snapped.steps), window };
    const shell = joined([walls, capCorners]);
    if (await isClosed(shell, snapped.keys, task))
      return {
        faces: { ...faces, isCapped: true },
        centres: await countOnColumns({ ...ballot, indices: shell }, task),
      };
    if (round === 0) continue;
    const roles = all.roles.slice().fill(LEFT_OUT, firstCap);
    for (const { from, to } of needed) roles.fill(CAP, from, to);
    return { faces, centres: await voteOnCentres(ballot, area, { bundles: rounds.flat(), crossings, roles }, task) };
  }
}
