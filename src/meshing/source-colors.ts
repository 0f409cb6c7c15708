// A field has no colours to pass on, so its smooth mesh takes those of the closest points of the mesh that it was made of.
import { hasColor, surfaceColor } from '../color/surface.js';
import type { Task } from '../core/task.js';
import type { Space } from '../core/types.js';
import { buildTree } from '../geometry/bvh.js';
import { ClosestPoint } from '../geometry/closest-point.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import type { SmoothOptions } from './smooth.js';

/** Nothing, if `source` has no colours. */
export async function colorsOf(
  source: IndexedMesh,
  { like, space = source.space ?? 'lps' }: { like?: GridHeader; space?: Space },
  task: Task,
): Promise<SmoothOptions['colorAt']> {
  if (!hasColor(source)) return undefined;
  const closest = new ClosestPoint(source, await buildTree(source, task), 0);
  const colorAt = surfaceColor(source);
  // LPS and RAS differ in the signs of x and y.
  const sign = like && space !== like.space ? -1 : 1;
  return (x, y, z) => {
    closest.find(sign * x, sign * y, z);
    return colorAt(closest.triangle, closest.u, closest.v);
  };
}
