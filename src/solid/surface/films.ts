import type { Task } from '../../core/task.js';
import { clamp } from '../../core/vector.js';
import { LineCaster, type Line } from '../../geometry/lines.js';
import type { Soup } from '../../geometry/polygon.js';
import { across, ENDLESS, sideOf } from '../../grid/window.js';
import { centreLines, CONTACT } from '../faces.js';
import type { Solid } from '../solid.js';
import { SpanList } from '../span-list.js';

/** Adds the face between a set and an empty voxel wherever `surface` does not pass between their centres. */
export async function addFilms({ centres, cutSides }: Solid, surface: Soup, task: Task): Promise<void> {
  const { window } = centres;
  const { triangles } = surface;
  const caster = new LineCaster(triangles);
  const strip = { points: new Float64Array(12), length: 12 };
  for (const axis of [0, 1, 2] as const) {
    const [u, v] = across(axis);
    // The voxels that have the surface between their centre and the one before, by the axes of the lines.
    const list = new SpanList([0, 0, window[axis], sideOf(window, u), sideOf(window, v), window[3 + axis] + 1]);
    const note = ({ count, depths }: Line, column: number, row: number) => {
      for (let i = 0; i < count; i++) {
        const depth = clamp(depths[i], -ENDLESS, ENDLESS);
        list.add(column, row, Math.ceil(depth - CONTACT) | 0, Math.ceil(depth + 1 + CONTACT) | 0);
      }
    };
    await caster.cast(centreLines(axis, window), note, task);
    const crossed = await list.toSpans(task);

    // The faces that it misses, as strips along u.
    const bare = new SpanList([0, window[axis], 0, sideOf(window, v), window[3 + axis] + 1, sideOf(window, u)]);
    const [firstColumn, firstRow] = [window[u] | 0, window[v] | 0];
    const addStack = (x: number, y: number, bottom: number, top: number) => {
      for (let z = bottom; z < top; z++) {
        const plane = axis === 0 ? x : axis === 1 ? y : z;
        const column = (axis === 0 ? y : axis === 1 ? z : x) - firstColumn;
        const row = (axis === 0 ? z : axis === 1 ? x : y) - firstRow;
        if (crossed.has(column, row, plane) || plane === cutSides[axis] || plane === cutSides[3 + axis]) continue;
        bare.add(row, plane, column);
      }
    };
    await centres.eachFace(axis, addStack, task);

    const addStrip = (row: number, plane: number, from: number, to: number) => {
      for (let at = 0; at < 12; at += 3) {
        strip.points[at + axis] = plane;
        strip.points[at + u] = firstColumn + (at === 3 || at === 6 ? to : from);
        strip.points[at + v] = firstRow + row + +(at > 3);
      }
      surface.add(strip);
    };
    if (!bare.isEmpty) await (await bare.toSpans(task)).eachSpan(addStrip, task);
  }
}
