import { hasColor, surfaceColor } from '../color/surface.js';
import type { Task } from '../core/task.js';
import { buildTree } from '../mesh/bvh.js';
import { ClosestPoint } from '../mesh/closest-point.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { writeColor } from '../meshing/output.js';
import type { Volume } from '../volume/volume.js';
import type { PlaceOptions } from '../voxelize/place.js';
import { warning } from '../voxelize/warnings.js';

const VERTICES_PER_STEP = 256;

/**
 * Gives each vertex of a smooth mesh the colour of the closest point of `source`, since a field has no colours to pass
 * on. If `source` has none, `solid`, the voxels between the two, gets a warning.
 */
export async function paintVertices(
  mesh: IndexedMesh,
  solid: Volume,
  source: IndexedMesh,
  { like, space = source.space ?? 'lps' }: PlaceOptions,
  task: Task,
): Promise<void> {
  if (!hasColor(source)) return void solid.warnings.push(warning('no-color'));
  const closest = new ClosestPoint(source, await buildTree(source, task), 0);
  const colorAt = surfaceColor(source);
  // LPS and RAS differ in the signs of x and y.
  const sign = like && space !== like.space ? -1 : 1;
  const { positions } = mesh;
  const colors = (mesh.colors = new Float32Array(positions.length));
  await task.inSteps(positions.length, 3 * VERTICES_PER_STEP, (from, to) => {
    for (let at = from; at < to; at += 3) {
      closest.find(sign * positions[at], sign * positions[at + 1], positions[at + 2]);
      writeColor(colorAt(closest.triangle, closest.u, closest.v), colors, at);
    }
  });
}
