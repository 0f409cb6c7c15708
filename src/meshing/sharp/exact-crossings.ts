// Moves the vertices of marching cubes, along their edges, from where the distances put them onto the source, and gives
// them its normals. A source has faces that are buried, or that were cut away, so each hit must agree with the distances.
import type { Task } from '../../core/task.js';
import type { MarchingCubes } from '../marching-cubes.js';
import { EDGE, NORMAL, setShare, VERTEX, withRoom, type Frame } from '../surface.js';
import { EdgeHits } from './edge-hits.js';
import type { Sources } from './source.js';

/** The distance at a centre of the last two slices, in the frame's unit. NaN beyond the grid. */
export type DistanceAt = (x: number, y: number, z: number) => number;

/** What rounding may add to a distance, in voxels. */
const SLACK = 0.03;

export class ExactCrossings {
  readonly #frame: Frame;
  readonly #distanceAt: DistanceAt;
  readonly #task: Task;
  readonly #finders: EdgeHits[] = [];
  #cubes?: MarchingCubes;
  #z = 0;
  #firstVertex = 0;
  /** For each vertex of the slice, how badly its best hit so far agrees with the distances. */
  #misfits = new Float64Array(0);

  private constructor(frame: Frame, distanceAt: DistanceAt, task: Task) {
    this.#frame = frame;
    this.#distanceAt = distanceAt;
    this.#task = task;
  }

  static async of(sources: Sources, frame: Frame, distanceAt: DistanceAt, task: Task): Promise<ExactCrossings> {
    const crossings = new ExactCrossings(frame, distanceAt, task);
    for (const { mesh, level } of sources.list) {
      if (level === 0) crossings.#finders.push(await EdgeHits.of(mesh, frame, crossings.#offer.bind(crossings), task));
    }
    return crossings;
  }

  async refine(cubes: MarchingCubes, z: number, firstVertex: number): Promise<void> {
    const count = cubes.surface.vertexCount - firstVertex;
    this.#cubes = cubes;
    this.#z = z;
    this.#firstVertex = firstVertex;
    this.#misfits = withRoom(this.#misfits, count).fill(Infinity, 0, count);
    for (const finder of this.#finders) await finder.findInSlice(z, this.#task);
  }

  #offer(x: number, y: number, axis: number, along: number, normal: Float64Array): void {
    const cubes = this.#cubes as MarchingCubes;
    const vertex = cubes.vertexOn(x, y, axis);
    if (vertex < 0) return;
    const { vertices } = cubes.surface;
    const rises = vertices[VERTEX * vertex + EDGE] > 0;
    const start = this.#distanceAt(x, y, axis === 2 ? this.#z - 1 : this.#z);
    const end = this.#distanceAt(axis === 0 ? x + 1 : x, axis === 1 ? y + 1 : y, this.#z);
    const depth = -(rises ? start : end);
    const height = rises ? end : start;
    const share = rises ? along : 1 - along;
    const length = this.#frame.spacing[axis];
    // No point of the surface is nearer to a centre than its distance.
    if (depth > share * length + SLACK || height > (1 - share) * length + SLACK) return;
    const slope = Math.abs(normal[axis]) * length;
    const misfit = Math.abs(depth - share * slope) + (Math.abs(height - (1 - share) * slope) || 0);
    if (!(misfit < this.#misfits[vertex - this.#firstVertex])) return;
    this.#misfits[vertex - this.#firstVertex] = misfit;

    // The grid's border closes a solid that goes on beyond it.
    const isCutOff = Number.isNaN(height) && share > 0.5 + SLACK;
    setShare(vertices, vertex, isCutOff ? 0.5 : share, this.#frame);
    const outward = normal[axis] > 0 === rises ? 1 : -1;
    for (let a = 0; a < 3; a++) {
      vertices[VERTEX * vertex + NORMAL + a] = isCutOff ? (a !== axis ? 0 : rises ? 1 : -1) : outward * normal[a];
    }
  }
}
