// The solid's true surface: the parts of its faces that are not buried, in a joint or cut away, and films over the holes
// that no cap spans.
import type { Task } from '../../core/task.js';
import { spansOf } from '../../core/threads/in-pieces.js';
import { share } from '../../core/threads/share.js';
import type { Triangles } from '../../core/types.js';
import { Polygon, Soup } from '../../geometry/polygon.js';
import type { Faces } from '../faces.js';
import { NearDoubts } from '../near-doubts.js';
import type { Solid } from '../solid.js';
import { DoubtFinder } from './doubt-finder.js';
import { addFilms } from './films.js';
import { trimKernel } from './trimmer.js';

/** With more triangles to trim than this, pieces under a voxel are judged by the centres, which is far quicker. */
const MOST_EXACT = 1 << 14;
/** Threads share the triangles in up to this many pieces, of at least so many. */
const PIECES = 48;
const FEWEST = 64;
/** What a triangle takes, in ms at best. */
const PER_TRIANGLE = 0.02;

/** Triangles in voxels from the padded grid's corner, facing any way. Faces that lie on each other are all there. */
export async function findSurface(solid: Solid, task: Task): Promise<Triangles & { positions: Float64Array }> {
  const { faces, centres, closedBy } = solid;
  // Cuts may reach past the voxels of what they cut.
  const isClipped = solid.isClipped || faces.bodies !== undefined;
  const doubts = await NearDoubts.of(solid, task);
  if (closedBy && doubts.isEmpty && !isClipped) return faces;

  const surface = new Soup();
  const doubtful = await new DoubtFinder(doubts, centres.window, isClipped).list(faces, task);
  const isDoubtful = new Uint8Array(faces.roles.length);
  for (const triangle of doubtful) isDoubtful[triangle] = 1;
  await task.inSteps(isDoubtful.length, 1 << 16, (from, to) => addCertain(faces, isDoubtful, from, to, surface));

  const isRough = doubtful.length > MOST_EXACT;
  const input = {
    faces,
    centres,
    closedBy,
    doubts,
    doubtful,
    isClipped,
    isRough,
    slits: await solid.slits.toSpans(task),
  };
  const pieces = spansOf(doubtful.length, Math.max(FEWEST, Math.ceil(doubtful.length / PIECES)));
  const milliseconds = PER_TRIANGLE * doubtful.length;
  let needsFilms = !closedBy;
  for await (const { kept, hasGuessed } of share(
    { name: 'trim', kernel: trimKernel, input, pieces, milliseconds },
    task,
  )) {
    surface.append(kept);
    needsFilms ||= hasGuessed;
  }
  if (needsFilms) await addFilms(solid, surface, task);
  return surface.triangles;
}

function addCertain(
  { positions, indices }: Faces,
  isDoubtful: Uint8Array,
  from: number,
  to: number,
  surface: Soup,
): void {
  const face = new Polygon();
  for (let triangle = from; triangle < to; triangle++) {
    if (isDoubtful[triangle]) continue;
    face.setToTriangle(positions, indices, triangle);
    surface.add(face);
  }
}
