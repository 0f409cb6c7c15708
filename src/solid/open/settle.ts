// The part of the rule that no single centre can decide: a sealed space is empty only if faces wall it as a cavity. And
// what spans a hole hangs from its rim, so a piece that no face bounds is only the noise of a close vote.
import type { Task } from '../../core/task.js';
import { combine } from '../combine.js';
import { OUTSIDE, Regions } from '../regions.js';
import { SpanList } from '../span-list.js';
import { columnsOf, type Spans } from '../spans.js';

/** A cavity meets the solid with no face between on less than this share of its wall, which leaves room for cracks. */
const UNWALLED = 0.08;
/** x and y from a column to the four beside it. */
const SIDES = [-1, 0, 1, 0, 0, -1, 0, 1];
const STEP = 1 << 10;

/** `crossed` has the voxels in which a face cuts a grid line. No path from face to face leads through those. */
export async function settleRegions(voted: Spans, crossed: Spans, task: Task): Promise<Spans> {
  const { window } = voted;
  const closed = await combine(window, [voted, crossed], [], task);
  const walls = new Walls(closed, crossed, await Regions.of(closed, task));
  const [loose, voids] = [new SpanList(window), new SpanList(window)];
  await task.inSteps(columnsOf(window), STEP, (from, to) => walls.count(from, to));
  await task.inSteps(columnsOf(window), STEP, (from, to) => walls.listUnwalled(from, to, loose, voids));
  return combine(window, [voted, await voids.toSpans(task)], [await loose.toSpans(task)], task);
}

class Walls {
  /** For an empty region, its faces and those against a crossed voxel. For a set one, only whether it has such a face. */
  readonly #faces: Uint32Array;
  readonly #walled: Uint32Array;

  constructor(
    private readonly closed: Spans,
    private readonly crossed: Spans,
    private readonly regions: Regions,
  ) {
    this.#faces = new Uint32Array(closed.flips.length);
    this.#walled = new Uint32Array(closed.flips.length);
  }

  count(from: number, to: number): void {
    const { closed, crossed } = this;
    const { starts, flips } = closed;
    for (let stack = starts[from] + 1, column = from; stack < starts[to]; stack++) {
      const region = this.regions.regionOf(stack);
      if (region === OUTSIDE || (stack % 2 === 1 && this.#walled[region] > 0)) continue;
      while (starts[column + 1] < stack) column++;
      const x = closed.xOf(column);
      const y = closed.yOf(column);
      if (stack % 2 === 1) this.#walled[region] = +this.#isBounded(x, y, flips[stack - 1], flips[stack]);
      else {
        this.#faces[region] += countAround(closed, x, y, flips[stack - 1], flips[stack]);
        this.#walled[region] += countAround(crossed, x, y, flips[stack - 1], flips[stack]);
      }
    }
  }

  listUnwalled(from: number, to: number, loose: SpanList, voids: SpanList): void {
    const { closed } = this;
    const { starts, flips } = closed;
    for (let stack = starts[from] + 1, column = from; stack < starts[to]; stack++) {
      const region = this.regions.regionOf(stack);
      const faces = this.#faces[region];
      if (stack % 2 === 1 ? this.#walled[region] > 0 : faces - this.#walled[region] <= UNWALLED * faces) continue;
      while (starts[column + 1] < stack) column++;
      const x = closed.xOf(column);
      const y = closed.yOf(column);
      if (stack % 2 === 1) loose.add(x, y, flips[stack - 1], flips[stack]);
      else {
        // With the voxels at its faces, so that a void is filled right up to the faces around it.
        voids.add(x, y, flips[stack - 1] - 1, flips[stack] + 1);
        for (let i = 0; i < 8; i += 2) voids.add(x + SIDES[i], y + SIDES[i + 1], flips[stack - 1], flips[stack]);
      }
    }
  }

  /** Whether a set stack has a crossed voxel on the outside. Beyond the window there may be any face. */
  #isBounded(x: number, y: number, bottom: number, top: number): boolean {
    const { window, starts, flips } = this.crossed;
    if (x === window[0] || y === window[1] || bottom === window[2]) return true;
    if (x + 1 === window[3] || y + 1 === window[4] || top === window[5]) return true;
    for (let column = this.crossed.columnOf(x, y), at = starts[column]; at < starts[column + 1]; at += 2) {
      const low = Math.max(bottom, flips[at]);
      const high = Math.min(top, flips[at + 1]);
      if (low < high && countAround(this.closed, x, y, low, high) < 2 + 4 * (high - low)) return true;
    }
    return false;
  }
}

/** How many voxels of a set lie against the faces of a stack of voxels. */
function countAround(spans: Spans, x: number, y: number, bottom: number, top: number): number {
  let count = +spans.has(x, y, bottom - 1) + +spans.has(x, y, top);
  for (let i = 0; i < 8; i += 2) count += spans.countInColumn(x + SIDES[i], y + SIDES[i + 1], bottom, top);
  return count;
}
