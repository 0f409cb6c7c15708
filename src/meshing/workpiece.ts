// The part of a smooth mesh that is still being worked on. Marching cubes adds to its top, and finished pieces are cut
// from its bottom, so that the whole mesh is never held before it is simplified.
import type { Task } from '../core/task.js';
import type { Piece } from './piece.js';
import { DEBT, SEAM, Surface, VERTEX, withRoom } from './surface.js';

export class Workpiece extends Surface {
  /** At the first triangle of each patch of marching cubes that has not been sharpened yet, how many it has; else 0. */
  patchSizes = new Uint8Array(0);
  /** The height of the last cut. */
  bottom = -Infinity;
  #lastSeam: number[] = [];
  #seamCount = 0;

  readonly newSeam = () => ++this.#seamCount;

  /** The next `size` triangles are one patch. */
  startPatch(size: number): void {
    const end = this.triangleCount + size;
    if (end > this.patchSizes.length) this.patchSizes = withRoom(this.patchSizes, end);
    this.patchSizes[this.triangleCount] = size;
  }

  /**
   * Takes out those of the `live` triangles that lie below a height, and keeps the others. `numbers` are the new ones of
   * the vertices that stay.
   */
  async cut(live: Uint32Array, top: number, task: Task): Promise<{ piece: Piece; numbers: Int32Array }> {
    const { vertices, indices } = this;
    const { own, kept, borrowed } = divide(this, live, top);
    const [numbersInPiece, numbers] = [new Int32Array(this.vertexCount), new Int32Array(this.vertexCount)];
    await task.pause();
    const lower = this.extract(own, numbersInPiece);
    await task.pause();
    const rest = this.extract(kept, numbers);
    await task.pause();
    const seamAbove = sharedBy(numbers, numbersInPiece).map((vertex) => {
      const seam = vertices[VERTEX * vertex + SEAM] || this.newSeam();
      lower.vertices[VERTEX * numbersInPiece[vertex] + SEAM] = rest.vertices[VERTEX * numbers[vertex] + SEAM] = seam;
      lower.vertices[VERTEX * numbersInPiece[vertex] + DEBT] = 0;
      return seam;
    });
    const piece = {
      ...lower,
      seamBelow: this.#lastSeam,
      seamAbove,
      bottom: this.bottom,
      top,
      front: -Infinity,
      back: Infinity,
      borrowed,
    };
    this.#lastSeam = seamAbove;

    this.patchSizes = withRoom(this.patchSizes, this.triangleCount);
    for (let i = 0; i < kept.length; i++) this.patchSizes[i] = this.patchSizes[kept[i]];
    this.patchSizes.fill(0, kept.length);
    vertices.set(rest.vertices);
    indices.set(rest.indices);
    this.vertexCount = rest.vertices.length / VERTEX;
    this.triangleCount = kept.length;
    this.bottom = top;
    return { piece, numbers };
  }
}

/** The triangles of the piece below a height, of which the first are borrowed, and those that are kept. */
function divide({ vertices, indices }: Surface, triangles: Uint32Array, height: number) {
  // The borrowed ones are put in front of the others, from the middle backwards.
  const own = new Uint32Array(2 * triangles.length);
  const kept = new Uint32Array(triangles.length);
  let first = triangles.length;
  let end = first;
  let keptCount = 0;
  for (let i = 0; i < triangles.length; i++) {
    const triangle = triangles[i];
    const a = vertices[VERTEX * indices[3 * triangle] + 2];
    const b = vertices[VERTEX * indices[3 * triangle + 1] + 2];
    const c = vertices[VERTEX * indices[3 * triangle + 2] + 2];
    if (a <= height && b <= height && c <= height) own[end++] = triangle;
    else {
      kept[keptCount++] = triangle;
      if (a < height || b < height || c < height) own[--first] = triangle;
    }
  }
  return { own: own.subarray(first, end), kept: kept.subarray(0, keptCount), borrowed: triangles.length - first };
}

/** The vertices that have a number in both lists. */
function sharedBy(first: Int32Array, second: Int32Array): number[] {
  const shared: number[] = [];
  for (let vertex = 0; vertex < first.length; vertex++) if ((first[vertex] | second[vertex]) >= 0) shared.push(vertex);
  return shared;
}
