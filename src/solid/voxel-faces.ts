// The faces between set and empty voxels.
import type { Task } from '../core/task.js';
import type { Axis } from '../core/types.js';
import { sideOf } from '../grid/window.js';
import { STEP, type Spans, type StackVisitor } from './spans.js';

/** Visits each stack of voxels that differ from the voxel before them on an axis. */
export function eachFace(spans: Spans, axis: Axis, visitor: StackVisitor, task: Task): Promise<void> {
  const columns = (sideOf(spans.window, 1) + 1) * (spans.width + 1);
  return task.inSteps(columns, STEP, (from, to) => visitColumns(spans, from, to, axis, visitor));
}

/** The columns are those of the window, and one more past it along x and y. */
function visitColumns(spans: Spans, from: number, to: number, axis: Axis, visitor: StackVisitor): void {
  const { starts, flips, width } = spans;
  const [left, front] = [spans.window[0] | 0, spans.window[1] | 0];
  for (let x = left + (from % (width + 1)), y = front + ((from / (width + 1)) | 0); from < to; from++, x++) {
    if (x > left + width) [x, y] = [left, y + 1];
    const own = spans.columnOf(x, y);
    const end = starts[own + 1];
    if (axis === 2) {
      for (let at = starts[own]; at < end; at++) visitor.visitStack(x, y, flips[at], flips[at] + 1);
      continue;
    }
    const other = axis === 0 ? spans.columnOf(x - 1, y) : spans.columnOf(x, y - 1);
    for (let i = starts[own], j = starts[other], otherEnd = starts[other + 1], last = 0; i < end || j < otherEnd;) {
      const differs = (i ^ j) & 1;
      const z = flips[j === otherEnd || (i < end && flips[i] < flips[j]) ? i++ : j++];
      if (differs && z > last) visitor.visitStack(x, y, last, z);
      last = z;
    }
  }
}

export async function countFaces(spans: Spans, task: Task): Promise<number> {
  const counter = new VoxelCounter();
  for (const axis of [0, 1] as const) await eachFace(spans, axis, counter, task);
  return counter.count + spans.flips.length;
}

class VoxelCounter implements StackVisitor {
  count = 0;

  visitStack(_x: number, _y: number, bottom: number, top: number): void {
    this.count += top - bottom;
  }
}
