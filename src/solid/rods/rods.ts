// Rods, blades and narrow strips can pass between all grid lines. They are found from their triangles instead, which
// are narrow too: points along those look into the body, and where it is thin they lay a chain of voxels through it.
import type { Task } from '../../core/task.js';
import { TreeSearch } from '../../geometry/rays.js';
import { buildTree } from '../../geometry/bvh.js';
import { isBacked, isSetAt } from '../backing.js';
import type { Doubts } from '../doubts.js';
import { CAP, ROUNDING, SHEET } from '../faces.js';
import { SpanList } from '../span-list.js';
import type { Spans } from '../spans.js';
import type { Body } from '../stretches.js';
import { Chain } from './chain.js';
import { Gauge } from './gauge.js';
import { NarrowPoints } from './narrow-points.js';

/** Of the 27 voxels around a point, a wall or a body sets at least this many, and a rod fewer. */
const WALL_VOXELS = 9;
/** Even the tip of a thick body has a centre within this many voxels. Surface that has none is a crumb of its own. */
const REACH = 3;

/** The voxels that keep a body's rods whole. `kept` has its centres and its walls. */
export async function findRods(
  { faces, centres, closedBy, isClipped }: Body & { isClipped: boolean },
  kept: Spans,
  task: Task,
): Promise<SpanList> {
  const points = new NarrowPoints(faces, centres.window);
  const { normal } = points;
  const isHeld = (x: number, y: number, z: number) =>
    (isSetAt(kept, x, y, z, normal, -0.5) || isSetAt(kept, x, y, z, normal, 0)) &&
    countAround(kept, x, y, z, 3) >= WALL_VOXELS;

  // The far side of a rod is as unbacked as the near one, so only such triangles go into the tree.
  const [unbacked, loose]: number[][] = [[], []];
  function sort(triangle: number, x: number, y: number, z: number): boolean {
    if (isBacked(centres, x, y, z, normal)) return !isSetAt(centres, x, y, z, normal, 1);
    if (unbacked[unbacked.length - 1] !== triangle) unbacked.push(triangle);
    if (loose[loose.length - 1] !== triangle && faces.roles[triangle] !== CAP && !isHeld(x, y, z)) loose.push(triangle);
    return false;
  }
  await points.visit(faces.roles.length, (i) => i, task, sort);
  const rods = new SpanList(centres.window);
  if (loose.length === 0) return rods;

  const indices = new Uint32Array(3 * unbacked.length).map(
    (_, i) => faces.indices[3 * unbacked[(i / 3) | 0] + (i % 3)],
  );
  const suspects = { positions: faces.positions, indices };
  const gauge = new Gauge(suspects, new TreeSearch(suspects, await buildTree(suspects, task)));
  const chain = new Chain(rods);
  function depthAt(triangle: number, x: number, y: number, z: number): number {
    if (faces.roles[triangle] === SHEET) return 0;
    points.aim();
    const depth = gauge.depthOfMiddle(x, y, z, normal, points.along);
    if (depth >= 0) return depth;
    // A face of an open mesh with nothing behind it is a sheet too.
    if (!closedBy && countAround(centres, x - normal[0] / 2, y - normal[1] / 2, z - normal[2] / 2, 2) === 0) return 0;
    // On a grid that cuts the mesh, a point may belong to a body outside it.
    return !isClipped && countAround(kept, x, y, z, 3) === 0 && countAround(kept, x, y, z, 2 * REACH + 1) === 0
      ? ROUNDING
      : -1;
  }
  function lay(triangle: number, x: number, y: number, z: number): boolean {
    const depth = isBacked(centres, x, y, z, normal) || isHeld(x, y, z) ? -1 : depthAt(triangle, x, y, z);
    if (depth >= 0) points.eachSegment((segment) => chain.lay(segment, normal, depth));
    return false;
  }
  await points.visit(loose.length, (i) => loose[i], task, lay);
  return rods;
}

/** Marks the narrow triangles that lie amid the centres, where no grid line need have met them. */
export async function doubtBuriedRods(
  { faces, centres, doubts }: Body & { doubts: Doubts },
  task: Task,
): Promise<void> {
  const points = new NarrowPoints(faces, centres.window);
  function mark(_: number, x: number, y: number, z: number): boolean {
    if (!isSetAt(centres, x, y, z, points.normal, 1)) return isBacked(centres, x, y, z, points.normal);
    if (countAround(centres, x, y, z, 2) === 8) doubts.mark(x, y, z);
    return false;
  }
  await points.visit(faces.roles.length, (i) => i, task, mark);
}

/** How many voxels are set in the cube of `side` voxels whose middle is nearest to a point. */
const countAround = (spans: Spans, x: number, y: number, z: number, side: number) =>
  spans.countInCube(
    Math.floor(x + 0.5 - side / 2),
    Math.floor(y + 0.5 - side / 2),
    Math.floor(z + 0.5 - side / 2),
    side,
  );
