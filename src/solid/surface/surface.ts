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

  const { window } = solid.centres;
  const surface = new Soup();
  const face = new Polygon();
  const box = new Float64Array(6);
  const doubtful: number[] = [];
  for (let triangle = 0; triangle < faces.roles.length; triangle++) {
    face.setToTriangle(faces, triangle);
    let isBeyondLines = false;
    for (let a = 0; a < 3; a++) {
      box[a] = face.lowest(a) - 1;
      box[3 + a] = face.highest(a) + 1;
      isBeyondLines ||= isClipped && (box[a] < window[a] || box[3 + a] > window[3 + a]);
    }
    if (isBeyondLines || doubts.meets(box[0], box[1], box[2], box[3], box[4], box[5])) doubtful.push(triangle);
    else surface.add(face);
    if (triangle % 4096 === 0) await task.pause();
  }

  const trimmer =
    doubtful.length > 0 ? await Trimmer.of(solid, doubtful.length > MOST_EXACT, surface, task) : undefined;
  for (const triangle of doubtful) {
    trimmer?.start(triangle);
    while (trimmer?.trimSome()) await task.pause();
  }
  if (!closedBy || trimmer?.hasGuessed) await addFilms(solid, surface, task);
  return surface.triangles;
}
