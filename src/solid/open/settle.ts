// The part of the rule that no single centre can decide: a sealed space is empty only if faces wall it as a cavity. And
// what spans a hole hangs from its rim, so a piece that no face bounds is only the noise of a close vote.
import type { Task } from '../../core/task.js';
import { sideOf } from '../../grid/window.js';
import { Regions } from '../regions.js';
import { combine, SpanList } from '../span-list.js';
import type { Spans } from '../spans.js';

/** A cavity meets the solid with no face between on less than this share of its wall, which leaves room for cracks. */
const UNWALLED = 0.08;

/** `crossed` has the voxels in which a face cuts a grid line. No path from face to face leads through those. */
export async function settleRegions(voted: Spans, crossed: Spans, task: Task): Promise<Spans> {
  const { window } = voted;
  const closed = await combine(window, [voted, crossed], [], task);
  const regions = await Regions.of(closed, task);
  const [faces, unwalled] = [new Uint32Array(regions.limit), new Uint32Array(regions.limit)];
  for (const axis of [0, 1, 2] as const) {
    const [dx, dy, dz] = [+(axis === 0), +(axis === 1), +(axis === 2)];
    const tally = (x: number, y: number, bottom: number, top: number) => {
      const own = regions.regionAt(x, y, bottom);
      const before = regions.regionAt(x - dx, y - dy, bottom - dz);
      const back = +!closed.has(x, y, bottom);
      // Beyond the window there may be any face.
      const place = axis === 0 ? x : axis === 1 ? y : bottom;
      const isAtBorder = place === window[axis] || place === window[3 + axis];
      const bare = isAtBorder
        ? 0
        : top - bottom - crossed.countInColumn(x - back * dx, y - back * dy, bottom - back * dz, top - back * dz);
      faces[own] += top - bottom;
      faces[before] += top - bottom;
      unwalled[own] += bare;
      unwalled[before] += bare;
    };
    await closed.eachFace(axis, tally, task);
  }
  const loose = await regions.choose((region, isSet) => isSet && unwalled[region] === faces[region], task);
  const voids = await regions.choose((region, isSet) => !isSet && unwalled[region] > UNWALLED * faces[region], task);
  return combine(window, [voted, await grown(voids, task)], [loose], task);
}

/** With the voxels at their faces, so that a void is filled right up to the faces around it. */
async function grown({ window, starts, flips }: Spans, task: Task): Promise<Spans> {
  const list = new SpanList(window);
  const width = sideOf(window, 0);
  await task.inSteps(flips.length > 0 ? starts.length - 2 : 0, 1 << 15, (from, to) => {
    for (let column = from; column < to; column++) {
      const [x, y] = [window[0] + (column % width), window[1] + Math.floor(column / width)];
      for (let at = starts[column]; at < starts[column + 1]; at += 2) {
        list.add(x, y, flips[at] - 1, flips[at + 1] + 1);
        for (const side of [-1, 1]) {
          list.add(x + side, y, flips[at], flips[at + 1]);
          list.add(x, y + side, flips[at], flips[at + 1]);
        }
      }
    }
  });
  return list.toSpans(task);
}
