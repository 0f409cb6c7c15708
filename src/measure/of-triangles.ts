// The measures of a closed surface that does not cross itself.
import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { meshBounds } from '../mesh/bounds.js';
import { nothing, type Measures } from './measures.js';

const CORNERS_PER_STEP = 3 << 16;

/** The volume and the centroid are sums over signed tetrahedra, from the box's middle to each triangle. */
export async function measureTriangles({ positions, indices }: Triangles, task: Task): Promise<Measures> {
  if (indices.length === 0) return nothing();
  const bounds = await meshBounds({ positions, indices }, task);
  const apex = perAxis((a) => bounds[a] / 2 + bounds[a + 3] / 2);
  const corners = new Float64Array(9);
  const moment = new Float64Array(3);
  let [sixVolumes, twoAreas] = [0, 0];
  await task.inSteps(indices.length, CORNERS_PER_STEP, (from, to) => {
    for (let at = from; at < to; at += 3) {
      for (let k = 0; k < 3; k++) {
        for (let a = 0; a < 3; a++) corners[3 * k + a] = positions[3 * indices[at + k] + a] - apex[a];
      }
      let [sixVolume, squared] = [0, 0];
      for (let a = 0, b = 1, c = 2; a < 3; b = c, c = a++) {
        const normal =
          (corners[3 + b] - corners[b]) * (corners[6 + c] - corners[c]) -
          (corners[3 + c] - corners[c]) * (corners[6 + b] - corners[b]);
        sixVolume += normal * corners[a];
        squared += normal * normal;
      }
      for (let a = 0; a < 3; a++) moment[a] += sixVolume * (corners[a] + corners[3 + a] + corners[6 + a]);
      sixVolumes += sixVolume;
      twoAreas += Math.sqrt(squared);
    }
  });
  const centroid = perAxis((a) => apex[a] + (moment[a] / (4 * sixVolumes) || 0));
  return { volume: sixVolumes / 6, area: twoAreas / 2, centroid, bounds };
}
