// The part of the rule that no single centre can decide: a sealed space is empty only if faces wall it as a cavity. And
// what spans a hole hangs from its rim, so a piece that no face bounds is only the noise of a close vote.
import type { Task } from '../../core/task.js';
import { combine } from '../combine.js';
import { Regions } from '../regions.js';
import { SpanList } from '../span-list.js';
import type { Spans } from '../spans.js';

/** A cavity meets the solid with no face between on less than this share of its wall, which leaves room for cracks. */
const UNWALLED = 0.08;
/** From a column to the four beside it. */
const SIDES = [
  { dx: -1, dy: 0 },
  { dx: 1, dy: 0 },
  { dx: 0, dy: -1 },
  { dx: 0, dy: 1 },
];

/** `crossed` has the voxels in which a face cuts a grid line. No path from face to face leads through those. */
export async function settleRegions(voted: Spans, crossed: Spans, task: Task): Promise<Spans> {
  const { window } = voted;
  const closed = await combine(window, [voted, crossed], [], task);
  const regions = await Regions.of(closed, task);

  /** How many voxels of a set lie against the faces of a stack of voxels. */
  function countAround(spans: Spans, x: number, y: number, bottom: number, top: number): number {
    let count = +spans.has(x, y, bottom - 1) + +spans.has(x, y, top);
    for (const { dx, dy } of SIDES) count += spans.countInColumn(x + dx, y + dy, bottom, top);
    return count;
  }

  /** Whether a stack of `closed` has a crossed voxel on the outside. Beyond the window there may be any face. */
  function isBounded(x: number, y: number, bottom: number, top: number): boolean {
    if (
      [x, y, bottom].some((low, a) => low === window[a]) ||
      [x + 1, y + 1, top].some((high, a) => high === window[3 + a])
    )
      return true;
    let isFound = false;
    crossed.eachInColumn(x, y, (z) => (isFound ||= z >= bottom && z < top && countAround(closed, x, y, z, z + 1) < 6));
    return isFound;
  }

  // For an empty region, its faces and those against a crossed voxel. For a set one, only whether it has such a face.
  const [faces, walled] = [new Uint32Array(regions.limit), new Uint32Array(regions.limit)];
  await regions.eachStack((region, isSet, x, y, bottom, top) => {
    if (isSet) walled[region] ||= +isBounded(x, y, bottom, top);
    else {
      faces[region] += countAround(closed, x, y, bottom, top);
      walled[region] += countAround(crossed, x, y, bottom, top);
    }
  }, task);

  const [loose, voids] = [new SpanList(window), new SpanList(window)];
  await regions.eachStack((region, isSet, x, y, bottom, top) => {
    if (isSet && walled[region] === 0) loose.add(x, y, bottom, top);
    if (isSet || faces[region] - walled[region] <= UNWALLED * faces[region]) return;
    // With the voxels at its faces, so that a void is filled right up to the faces around it.
    voids.add(x, y, bottom - 1, top + 1);
    for (const { dx, dy } of SIDES) voids.add(x + dx, y + dy, bottom, top);
  }, task);
  return combine(window, [voted, await voids.toSpans(task)], [await loose.toSpans(task)], task);
}
