// Finds the triangles that edits have made to cross others, and undoes those edits.
import type { Task } from '../core/task.js';
import { buildTree } from '../geometry/bvh.js';
import type { Edits } from './edits.js';
import { VERTEX, type Surface } from './surface.js';
import { trianglesMeet } from './triangles-meet.js';

const TRIANGLES_PER_STEP = 1 << 11;

/**
 * The triangles before `firstNew` cross none of each other. Afterwards no two do, nor come within `clearance`. `nearby`
 * may list the only ones of them that an edit has retired, or could meet.
 */
export async function uncross(edits: Edits, firstNew: number, clearance: number, task: Task, nearby?: number[]) {
  const { surface } = edits;
  for (let suspects = edits.live(firstNew); suspects.length > 0;) {
    const restored: number[] = [];
    await forEachNearPair(
      surface,
      suspects,
      nearby ? edits.live(firstNew, nearby) : edits.live(),
      clearance,
      task,
      (first, second) => {
        const later = Math.max(edits.makerOf(first), edits.makerOf(second));
        if (later === 0 || !edits.isLive(first) || !edits.isLive(second)) return;
        if (trianglesMeet(surface, first, second, clearance)) edits.undo(later, restored);
      },
    );
    suspects = Uint32Array.from(new Set(restored.filter((triangle) => edits.isLive(triangle))));
  }
}

/** Visits, once each, the pairs of one of `some` and another of `all` whose boxes are within `gap` of each other. */
async function forEachNearPair(
  surface: Surface,
  some: Uint32Array,
  all: Uint32Array,
  gap: number,
  task: Task,
  visit: (first: number, second: number) => void,
): Promise<void> {
  // The tree needs only each triangle's box, which a triangle from its lowest corner to its highest has too.
  const positions = new Float64Array(6 * some.length);
  const indices = new Uint32Array(3 * some.length);
  const isOfSome = new Uint8Array(surface.triangleCount);
  for (let i = 0; i < some.length; i++) {
    writeBox(surface, some[i], gap, positions, 6 * i);
    indices[3 * i] = 2 * i;
    indices[3 * i + 1] = indices[3 * i + 2] = 2 * i + 1;
    isOfSome[some[i]] = 1;
  }
  const { order, nodes, boxes } = await buildTree({ positions, indices }, task);
  const box = new Float64Array(6);
  const stack: number[] = [];
  await task.inSteps(all.length, TRIANGLES_PER_STEP, (from, to) => {
    for (let i = from; i < to; i++) {
      const triangle = all[i];
      writeBox(surface, triangle, 0, box, 0);
      stack[0] = 0;
      for (let size = 1; size > 0;) {
        const node = stack[--size];
        if (!overlaps(box, boxes, 6 * node)) continue;
        const first = nodes[2 * node];
        const count = nodes[2 * node + 1];
        if (count === 0) {
          stack[size++] = first;
          stack[size++] = first + 1;
        }
        for (let at = first; at < first + count; at++) {
          const other = some[order[at]];
          if (isOfSome[triangle] && other >= triangle) continue;
          if (overlaps(box, positions, 6 * order[at])) visit(other, triangle);
        }
      }
    }
  });
}

function writeBox({ vertices, indices }: Surface, triangle: number, gap: number, to: Float64Array, at: number): void {
  const a = VERTEX * indices[3 * triangle];
  const b = VERTEX * indices[3 * triangle + 1];
  const c = VERTEX * indices[3 * triangle + 2];
  for (let axis = 0; axis < 3; axis++) {
    const p = vertices[a + axis];
    const q = vertices[b + axis];
    const r = vertices[c + axis];
    to[at + axis] = (p < q ? (p < r ? p : r) : q < r ? q : r) - gap;
    to[at + 3 + axis] = (p > q ? (p > r ? p : r) : q > r ? q : r) + gap;
  }
}

function overlaps(box: Float64Array, boxes: Float64Array, at: number): boolean {
  return (
    box[0] <= boxes[at + 3] &&
    box[3] >= boxes[at] &&
    box[1] <= boxes[at + 4] &&
    box[4] >= boxes[at + 1] &&
    box[2] <= boxes[at + 5] &&
    box[5] >= boxes[at + 2]
  );
}
