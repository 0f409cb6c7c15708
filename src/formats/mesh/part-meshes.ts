import type { Task } from '../../core/task.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import { partRanges } from '../../mesh/parts.js';
import { RECORDS_PER_STEP } from './writer.js';

/**
 * Each part that has triangles as a mesh of its own, with that one part and only its vertices. Vertex colours are kept,
 * and no other attribute. A mesh with no parts comes as it is.
 */
export async function* meshesOfParts(mesh: IndexedMesh, task: Task): AsyncGenerator<IndexedMesh, void> {
  const { parts, up, unit, space, blockGrid } = mesh;
  if (!parts) return yield mesh;
  const numberOf = new Int32Array(mesh.positions.length / 3).fill(-1);
  for (const [i, { from, to, triangles }] of partRanges(mesh).entries()) {
    if (triangles === 0) continue;
    const given = mesh.indices.subarray(3 * from, 3 * to);
    const used = new Uint32Array(Math.min(given.length, numberOf.length));
    const indices = new Uint32Array(given.length);
    let count = 0;
    await task.inSteps(given.length, 8 * RECORDS_PER_STEP, (from, to) => {
      for (let at = from; at < to; at++) {
        if (numberOf[given[at]] < 0) used[(numberOf[given[at]] = count++)] = given[at];
        indices[at] = numberOf[given[at]];
      }
    });
    const positions = new (mesh.positions instanceof Float32Array ? Float32Array : Float64Array)(3 * count);
    const colors = mesh.colors && new Float32Array(3 * count);
    await task.inSteps(count, 8 * RECORDS_PER_STEP, (from, to) => {
      for (let vertex = from; vertex < to; vertex++) {
        numberOf[used[vertex]] = -1;
        for (let a = 0; a < 3; a++) {
          positions[3 * vertex + a] = mesh.positions[3 * used[vertex] + a];
          if (colors && mesh.colors) colors[3 * vertex + a] = mesh.colors[3 * used[vertex] + a];
        }
      }
    });
    yield { positions, indices, colors, parts: [parts[i]], up, unit, space, blockGrid };
  }
}
