// Joins the pieces of a smooth mesh, from the bottom up, and takes them from the grid's frame into the world.
import type { Task } from '../core/task.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { Batches, checkMeshSize, isMirrored, positionArrayFor, writeColor, writePosition } from './output.js';
import { COLOR, forgetOriginal, merge, SEAM, VERTEX, type Piece, type Simplified } from './piece.js';
import { simplify, type SimplifierSettings } from './simplify.js';

/** Simplified pieces are gathered until their originals have this many triangles, and then simplified across their seams. */
const GROUP_TRIANGLES = 500_000;
/** The result is carried into the next group until it has this many triangles. Beside those, one seam hardly counts. */
const MOST_HELD = 200_000;

export class PieceJoiner {
  readonly #header: GridHeader;
  readonly #settings: SimplifierSettings;
  readonly #task: Task;
  readonly #layers: Simplified[] = [];
  /** Those of the piece that is coming. They are joined first, so that each group fills a box that no other enters. */
  readonly #strips: Simplified[] = [];
  /** The number in the mesh of each vertex on the last seam. */
  readonly #seam = new Map<number, number>();
  readonly #positions: Batches<Float32Array | Float64Array>;
  readonly #colors = new Batches<Float32Array>(Float32Array);
  readonly #indices = new Batches<Uint32Array>(Uint32Array);

  constructor(header: GridHeader, settings: SimplifierSettings, task: Task) {
    this.#header = header;
    this.#settings = settings;
    this.#task = task;
    this.#positions = new Batches<Float32Array | Float64Array>(positionArrayFor(header));
  }

  async add(piece: Piece): Promise<void> {
    const { history, whole } = piece;
    if (!history) return this.#write(piece);
    if (whole) {
      const joined = await this.#gather(this.#strips, { ...piece, history }, piece.back === Infinity);
      if (joined) await this.add({ ...(await forgetOriginal(joined, this.#task)), ...whole, whole: undefined });
      return;
    }
    const joined = await this.#gather(this.#layers, { ...piece, history }, piece.top === Infinity, MOST_HELD);
    if (joined) this.#write(joined);
  }

  /** Adds a piece to a group. Gives the group as one piece after the last, or once that has more than `most` triangles. */
  async #gather(group: Simplified[], piece: Simplified, isLast: boolean, most = Infinity) {
    const task = this.#task;
    group.push(piece);
    const originals = group.slice(1).reduce((sum, { history }) => sum + history.original.length / 3, 0);
    if (!isLast && originals < GROUP_TRIANGLES) return undefined;
    const joined =
      group.length > 1 ? await simplify(await merge(group.splice(0), task), this.#settings, task) : group.pop();
    if (!joined || isLast || joined.indices.length / 3 > most) return joined;
    group.push(await forgetOriginal(joined, task));
    return undefined;
  }

  async finish(): Promise<IndexedMesh> {
    const task = this.#task;
    const mesh = { positions: await this.#positions.join(task), indices: await this.#indices.join(task) };
    return this.#settings.hasColors ? { ...mesh, colors: await this.#colors.join(task) } : mesh;
  }

  #write({ vertices, indices, borrowed, seamAbove }: Piece): void {
    const header = this.#header;
    const own = indices.subarray(3 * borrowed);
    const added = this.#renumber(vertices, own);
    const positions = new (positionArrayFor(header))(3 * added.length);
    const colors = new Float32Array(this.#settings.hasColors ? positions.length : 0);
    const [sx, sy, sz] = this.#settings.frame.spacing;
    added.forEach((at, i) => {
      writePosition(header.affine, vertices[at] / sx, vertices[at + 1] / sy, vertices[at + 2] / sz, positions, 3 * i);
      if (colors.length > 0) writeColor(vertices[at + COLOR], colors, 3 * i);
    });
    const above = new Set(seamAbove);
    for (const id of this.#seam.keys()) if (!above.has(id)) this.#seam.delete(id);
    this.#positions.add(positions);
    this.#colors.add(colors);
    this.#indices.add(isMirrored(header) ? own.reverse() : own);
    checkMeshSize(this.#indices.length / 3);
  }

  /** Gives a piece's indices their numbers in the mesh, and lists where the vertices that it adds start in `vertices`. */
  #renumber(vertices: Float64Array, indices: Uint32Array): Uint32Array {
    const seam = this.#seam;
    const numbers = new Int32Array(vertices.length / VERTEX).fill(-1);
    const added = new Uint32Array(numbers.length);
    const first = this.#positions.length / 3;
    let count = 0;
    for (let i = 0; i < indices.length; i++) {
      const vertex = indices[i];
      if (numbers[vertex] < 0) {
        const id = vertices[VERTEX * vertex + SEAM];
        numbers[vertex] = (id > 0 ? seam.get(id) : undefined) ?? first + count;
        if (id > 0) seam.set(id, numbers[vertex]);
        if (numbers[vertex] >= first) added[count++] = VERTEX * vertex;
      }
      indices[i] = numbers[vertex];
    }
    return added.subarray(0, count);
  }
}
