// The solid's true surface: the parts of its faces that are not buried, in a joint or cut away, and films over the holes
// that no cap spans.
import type { Task } from '../../core/task.js';
import { spansOf } from '../../core/threads/in-pieces.js';
import { share } from '../../core/threads/share.js';
import type { Triangles } from '../../core/types.js';
import { Soup } from '../../geometry/polygon.js';
import { NearDoubts } from '../near-doubts.js';
import type { Solid } from '../solid.js';
import { addFilms } from './films.js';
import { trimKernel } from './trimmer.js';

/**
 * Seams are looked for in up to this many triangles, since they take several times as long as dicing. The solid of an open mesh
 * is known only to a voxel, so there they are worth less.
 */
const MOST_EXACT = { closed: 1 << 14, open: 1 << 10 };
/** Threads share the triangles in up to this many pieces, of at least so many. */
const PIECES = 24;
const FEWEST = 64;
/** What a triangle takes, and the cell at a line's end, in ms at best. */
const PER_EXACT = 0.02;
const PER_DICED = 0.004;
const PER_END = 5e-5;

/** Triangles in voxels from the padded grid's corner, facing any way. Faces that lie on each other are all there. */
export async function findSurface(solid: Solid, task: Task): Promise<Triangles & { positions: Float64Array }> {
  const { faces, centres, closedBy, ends, cuts } = solid;
  // Cuts may reach past the voxels of what they cut.
  const trusted = solid.isClipped || cuts ? centres.window : undefined;
  const doubts = await NearDoubts.of(solid, task, trusted);
  if (solid.isPlain || ((closedBy || faces.isCapped) && doubts.isEmpty && !trusted)) return faces;

  const surface = new Soup();
  const doubtful = await doubts.list(faces, task);
  const isExact = doubtful.length <= MOST_EXACT[closedBy ? 'closed' : 'open'];
  const input = { faces, centres, closedBy, cuts, doubts, trusted, ends, seamed: isExact ? doubtful : undefined };
  const pieces = spansOf(faces.roles.length, Math.max(FEWEST, Math.ceil(faces.roles.length / PIECES)));
  const allEnds = ends.reduce((sum, { starts }) => sum + starts[starts.length - 1], 0);
  const milliseconds = (isExact ? PER_EXACT : PER_DICED) * doubtful.length + PER_END * allEnds;
  let needsFilms = !closedBy || !isExact;
  const trimmed = share({ name: 'trim', kernel: trimKernel, input, pieces, milliseconds }, task);
  for await (const { kept, hasHoles } of trimmed) {
    surface.append(kept);
    needsFilms ||= hasHoles;
  }
  if (needsFilms) await addFilms(solid, surface, task);
  return surface.triangles;
}
