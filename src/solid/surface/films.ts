import type { Task } from '../../core/task.js';
import { LineCaster, type Line } from '../../geometry/lines.js';
import type { Soup } from '../../geometry/polygon.js';
import { across, type VoxelWindow } from '../../grid/window.js';
import { centreLines, CONTACT } from '../faces.js';
import type { Solid } from '../solid.js';
import { SpanList } from '../span-list.js';

/** Adds the face between a set and an empty voxel wherever `surface` does not pass between their centres. */
export async function addFilms({ centres, cutSides }: Solid, surface: Soup, task: Task): Promise<void> {
  const { window } = centres;
  const withUpperFaces = window.map((end, i) => (i < 3 ? end : end + 1)) as VoxelWindow;
  const { triangles } = surface;
  const caster = new LineCaster(triangles);
  const square = { points: new Float64Array(12), length: 12 };
  for (const axis of [0, 1, 2] as const) {
    const [u, v] = across(axis);
    // The voxels that have the surface between their centre and the one before.
    const list = new SpanList(withUpperFaces);
    const note = ({ count, depths }: Line, column: number, row: number) => {
      for (let i = 0; i < count; i++) {
        for (
          let w = Math.ceil(Math.max(-1, depths[i] - CONTACT));
          w < Math.min(withUpperFaces[3 + axis], depths[i] + 1 + CONTACT);
          w++
        ) {
          list.addOnLine(axis, window[u] + column, window[v] + row, w);
        }
      }
    };
    await caster.cast(centreLines(axis, window), note, task);
    const crossed = await list.toSpans(task);

    const addSquares = (x: number, y: number, bottom: number, top: number) => {
      for (let z = bottom; z < top; z++) {
        const plane = axis === 0 ? x : axis === 1 ? y : z;
        if (plane === cutSides[axis] || plane === cutSides[3 + axis] || crossed.has(x, y, z)) continue;
        for (let at = 0; at < 12; at += 3) {
          square.points.set([x, y, z], at);
          square.points[at + u] += +(at === 3 || at === 6);
          square.points[at + v] += +(at > 3);
        }
        surface.add(square);
      }
    };
    await centres.eachFace(axis, addSquares, task);
  }
}
