// The measures of a closed surface that does not cross itself.
import type { Task } from '../core/task.js';
import type { Triangles, Vec3 } from '../core/types.js';
import { perAxis } from '../core/vector.js';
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

function addTetrahedra({ positions, indices }: Triangles, [apexX, apexY, apexZ]: Vec3, sums: Sums): void {
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    // The first corner p from the apex, the edges e and f from that corner, and their cross product n.
    const px = positions[a] - apexX;
    const py = positions[a + 1] - apexY;
    const pz = positions[a + 2] - apexZ;
    const ex = positions[b] - positions[a];
    const ey = positions[b + 1] - positions[a + 1];
    const ez = positions[b + 2] - positions[a + 2];
    const fx = positions[c] - positions[a];
    const fy = positions[c + 1] - positions[a + 1];
    const fz = positions[c + 2] - positions[a + 2];
    const nx = ey * fz - ez * fy;
    const ny = ez * fx - ex * fz;
    const nz = ex * fy - ey * fx;
    const sixVolume = nx * px + ny * py + nz * pz;
    sums.sixVolumes += sixVolume;
    sums.twoAreas += Math.sqrt(nx * nx + ny * ny + nz * nz);
    sums.moment[0] += sixVolume * (3 * px + ex + fx);
    sums.moment[1] += sixVolume * (3 * py + ey + fy);
    sums.moment[2] += sixVolume * (3 * pz + ez + fz);
  }
}
