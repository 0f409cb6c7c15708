// The measures of a closed surface that does not cross itself.
import type { Task } from '../core/task.js';
import type { Triangles, Vec3 } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { normalOf } from '../geometry/triangle.js';
import { meshBounds } from '../mesh/bounds.js';
import { nothing, type Measures } from './measures.js';

const CORNERS_PER_STEP = 3 << 16;

/** The volume and the centroid are sums over signed tetrahedra, from the box's middle to each triangle. */
export async function measureTriangles({ positions, indices }: Triangles, task: Task): Promise<Measures> {
  if (indices.length === 0) return nothing();
  const bounds = await meshBounds({ positions, indices }, task);
  const apex = perAxis((a) => bounds[a] / 2 + bounds[a + 3] / 2);
  const sums: Sums = { sixVolumes: 0, twoAreas: 0, moment: [0, 0, 0] };
  await task.inSteps(indices.length, CORNERS_PER_STEP, (from, to) =>
    addTetrahedra({ positions, indices: indices.subarray(from, to) }, apex, sums),
  );
  const centroid = perAxis((a) => apex[a] + (sums.moment[a] / (4 * sums.sixVolumes) || 0));
  return { volume: sums.sixVolumes / 6, area: sums.twoAreas / 2, centroid, bounds };
}

interface Sums {
  sixVolumes: number;
  twoAreas: number;
  /** Of six times each volume, times the sum of its corners from the apex. */
  moment: Vec3;
}

function addTetrahedra({ positions, indices }: Triangles, apex: Vec3, sums: Sums): void {
  const normal = new Float64Array(3);
  for (let at = 0; at < indices.length; at += 3) {
    const twoAreas = normalOf(positions, indices, at / 3, normal);
    const first = 3 * indices[at];
    const second = 3 * indices[at + 1];
    const third = 3 * indices[at + 2];
    let height = 0;
    for (let a = 0; a < 3; a++) height += normal[a] * (positions[first + a] - apex[a]);
    sums.twoAreas += twoAreas;
    sums.sixVolumes += twoAreas * height;
    for (let a = 0; a < 3; a++) {
      const corners = positions[first + a] + positions[second + a] + positions[third + a] - 3 * apex[a];
      sums.moment[a] += twoAreas * height * corners;
    }
  }
}
