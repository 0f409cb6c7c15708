// The solid's true surface: the parts of its faces that are not buried, in a joint or cut away, and films over the holes
// that no cap spans.
import type { Task } from '../../core/task.js';
import type { Triangles } from '../../core/types.js';
import { Polygon, Soup } from '../../geometry/polygon.js';
import type { Solid } from '../solid.js';
import { addFilms } from './films.js';
import { Trimmer } from './trimmer.js';

/** With more triangles to trim than this, pieces under a voxel are judged by the centres, which is far quicker. */
const MOST_EXACT = 1 << 14;

/** Triangles in voxels from the padded grid's corner, facing any way. Faces that lie on each other are all there. */
export async function findSurface(solid: Solid, task: Task): Promise<Triangles & { positions: Float64Array }> {
  const { faces, doubts, closedBy, isClipped } = solid;
  if (closedBy && doubts.isEmpty && !isClipped) return faces;

  const window = Float64Array.from(solid.centres.window);
  function isInDoubt(box: Float64Array): boolean {
    // No grid line has met what lies beyond the grid.
    for (let a = 0; a < 3 && isClipped; a++) if (box[a] - 1 < window[a] || box[3 + a] + 1 > window[3 + a]) return true;
    return doubts.areNear(box);
  }

  const surface = new Soup();
  const face = new Polygon();
  const box = new Float64Array(6);
  const doubtful: number[] = [];
  await task.inSteps(faces.roles.length, 1 << 14, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) {
      face.setToTriangle(faces, triangle);
      face.findBox(box);
      if (isInDoubt(box)) doubtful.push(triangle);
      else surface.add(face);
    }
  });

  const trimmer =
    doubtful.length > 0 ? await Trimmer.of(solid, isInDoubt, doubtful.length > MOST_EXACT, surface, task) : undefined;
  for (const triangle of doubtful) {
    trimmer?.start(triangle);
    while (trimmer?.trimSome()) await task.pause();
  }
  if (!closedBy || trimmer?.hasGuessed) await addFilms(solid, surface, task);
  return surface.triangles;
}
