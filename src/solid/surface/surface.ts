// The solid's true surface: the parts of its faces that are not buried, in a joint or cut away, and films over the holes
// that no cap spans.
import type { Task } from '../../core/task.js';
import { share } from '../../core/threads/share.js';
import type { Triangles } from '../../core/types.js';
import { Soup } from '../../geometry/polygon.js';
import { NearDoubts } from '../near-doubts.js';
import type { Solid } from '../solid.js';
import { addFilms } from './films.js';
import { DoubtFinder, trimKernel } from './trimmer.js';

/** With more triangles to trim than this, pieces under a voxel are judged by the centres, which is far quicker. */
const MOST_EXACT = 1 << 14;
/** Threads share the triangles in this many pieces. */
const PIECES = 32;
/** What a triangle takes, in ms at best. */
const PER_TRIANGLE = 0.02;

/** Triangles in voxels from the padded grid's corner, facing any way. Faces that lie on each other are all there. */
export async function findSurface(solid: Solid, task: Task): Promise<Triangles & { positions: Float64Array }> {
  const { faces, centres, closedBy, isClipped } = solid;
  const doubts = await NearDoubts.of(solid, task);
  if (closedBy && doubts.isEmpty && !isClipped) return faces;

  const surface = new Soup();
  const doubtful: number[] = [];
  const sorter = new DoubtFinder(doubts, centres.window, isClipped);
  await task.inSteps(faces.roles.length, 1 << 14, (from, to) => sorter.sort(faces, from, to, surface, doubtful));

  const isRough = doubtful.length > MOST_EXACT;
  const input = { faces, centres, closedBy, doubts, isClipped, isRough, slits: await solid.slits.toSpans(task) };
  // Neighbours take alike, so each piece gets triangles from all over the mesh.
  const pieces = Array.from({ length: Math.min(PIECES, doubtful.length) }, (): number[] => []);
  doubtful.forEach((triangle, i) => pieces[(i >> 2) % pieces.length].push(triangle));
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
