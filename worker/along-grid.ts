import type { Task } from '../src/core/task.js';
import type { IndexedMesh } from '../src/mesh/mesh.js';
import { transformMesh } from '../src/mesh/transform.js';
import type { Volume } from '../src/volume/volume.js';
import { placeLike } from '../src/voxelize/place-like.js';

/** A grid may be turned, and is drawn along its own axes, so a mesh that is shown with it is turned likewise. */
export async function alongGrid(
  given: IndexedMesh,
  volume: Volume,
  options: Parameters<typeof placeLike>[2],
  task: Task,
): Promise<IndexedMesh> {
  const { mesh, grid } = await placeLike(given, volume, options, task);
  const shift = volume.origin.map((corner, a) => corner - grid.origin[a]);
  return transformMesh(mesh, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...shift, 1], task);
}
