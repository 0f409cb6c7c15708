// Moves the vertices of marching cubes, along their edges, from where the distances put them onto the source, and gives
// them its normals. A source has faces that are buried, or that were cut away, so each hit must agree with the distances.
import type { Task } from '../../core/task.js';
import type { MarchingCubes } from '../marching-cubes.js';
import { EDGE, NORMAL, setShare, VERTEX, withRoom, type Frame, type Surface } from '../surface.js';
import { EdgeHits } from './edge-hits.js';
import type { Sources } from './source.js';

/** What is known of the centres of the last two slices. */
interface Centres {
  /** In the frame's unit. NaN beyond the grid. */
  distanceAt(x: number, y: number, z: number): number;
  isSkin?(x: number, y: number, z: number): boolean;
  isAllOnSources?: boolean;
}

/** What rounding may add to a distance, in voxels. */
const SLACK = 0.03;

export class ExactCrossings {
  readonly #frame: Frame;
  readonly #centres: Centres;
  readonly #task: Task;
  readonly #finders: EdgeHits[] = [];
  #cubes?: MarchingCubes;
  #z = 0;
  #firstVertex = 0;
  /** For each vertex of the slice, how badly its best hit so far agrees with the distances. */
  #misfits = new Float64Array(0);

  private constructor(frame: Frame, centres: Centres, task: Task) {
    this.#frame = frame;
    this.#centres = centres;
    this.#task = task;
  }

  static async of(sources: Sources, frame: Frame, centres: Centres, task: Task): Promise<ExactCrossings> {
    const crossings = new ExactCrossings(frame, centres, task);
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
    if (this.#centres.isAllOnSources) this.#closeAtBorder(cubes.surface);
  }

  /** An edge that leaves the grid and meets no source is within the solid up to the border, whatever the distances say. */
  #closeAtBorder({ vertices, vertexCount }: Surface): void {
    const { dims, spacing } = this.#frame;
    for (let vertex = this.#firstVertex; vertex < vertexCount; vertex++) {
      if (this.#misfits[vertex - this.#firstVertex] < Infinity) continue;
      const at = VERTEX * vertex;
      const axis = Math.abs(vertices[at + EDGE]) - 1;
      const place = vertices[at + axis] / spacing[axis];
      if (place > 0 && place < dims[axis] - 1) continue;
      setShare(vertices, vertex, 0.5, this.#frame);
      vertices[at + NORMAL + axis] = Math.sign(vertices[at + EDGE]);
    }
  }

  #offer(x: number, y: number, axis: number, along: number, normal: Float64Array): void {
    const cubes = this.#cubes as MarchingCubes;
    const vertex = cubes.vertexOn(x, y, axis);
    if (vertex < 0) return;
    const { vertices } = cubes.surface;
    const rises = vertices[VERTEX * vertex + EDGE] > 0;
    const centres = this.#centres;
    const startZ = axis === 2 ? this.#z - 1 : this.#z;
    const endX = axis === 0 ? x + 1 : x;
    const endY = axis === 1 ? y + 1 : y;
    if (rises ? centres.isSkin?.(x, y, startZ) : centres.isSkin?.(endX, endY, this.#z)) return;
    const start = centres.distanceAt(x, y, startZ);
    const end = centres.distanceAt(endX, endY, this.#z);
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
