// The solid's true surface: the parts of its faces that are not buried, in a joint or cut away, and films over the holes
// that no cap spans.
import type { Task } from '../../core/task.js';
import type { Triangles } from '../../core/types.js';
import { Soup } from '../../geometry/polygon.js';
import type { Solid } from '../solid.js';
import { addFilms } from './films.js';
import { Trimmer } from './trimmer.js';

/** With more triangles to trim than this, pieces under a voxel are judged by the centres, which is far quicker. */
const MOST_EXACT = 1 << 14;

/** Triangles in voxels from the padded grid's corner, facing any way. Faces that lie on each other are all there. */
export async function findSurface(solid: Solid, task: Task): Promise<Triangles & { positions: Float64Array }> {
  const { faces, doubts, closedBy, isClipped } = solid;
  if (closedBy && doubts.isEmpty && !isClipped) return faces;

  const surface = new Soup();
  const trimmer = new Trimmer(solid, surface);
  const doubtful: number[] = [];
  await task.inSteps(faces.roles.length, 1 << 14, (from, to) => trimmer.sort(from, to, doubtful));
  if (doubtful.length > 0) await trimmer.trim(doubtful, doubtful.length > MOST_EXACT, task);
  if (!closedBy || trimmer.hasGuessed) await addFilms(solid, surface, task);
  return surface.triangles;
}
