// The part of a smooth mesh that is still being worked on. Marching cubes adds to its top, and finished pieces are cut
// from its bottom, so that the whole mesh is never held before it is simplified.
import type { Piece } from './piece.js';
import { DEBT, SEAM, Surface, VERTEX, withRoom } from './surface.js';

export class Workpiece extends Surface {
  /** At the first triangle of each patch of marching cubes that has not been sharpened yet, how many it has; else 0. */
  patchSizes = new Uint8Array(0);
  /** The height of the last cut. */
  bottom = -Infinity;
  #lastSeam: number[] = [];
  #seamCount = 0;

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
  cut(live: Uint32Array, top: number): { piece: Piece; numbers: Int32Array } {
    const { vertices, indices } = this;
    const taken = new Uint32Array(live.length);
    const kept = new Uint32Array(live.length);
    const straddling: number[] = [];
    let [takenCount, keptCount] = [0, 0];
    for (let i = 0; i < live.length; i++) {
      const triangle = live[i];
      const a = vertices[VERTEX * indices[3 * triangle] + 2];
      const b = vertices[VERTEX * indices[3 * triangle + 1] + 2];
      const c = vertices[VERTEX * indices[3 * triangle + 2] + 2];
      if (a <= top && b <= top && c <= top) taken[takenCount++] = triangle;
      else {
        kept[keptCount++] = triangle;
        if (a < top || b < top || c < top) straddling.push(triangle);
      }
    }
    const own = new Uint32Array(straddling.length + takenCount);
    own.set(straddling);
    own.set(taken.subarray(0, takenCount), straddling.length);

    const [numbersInPiece, numbers] = [new Int32Array(this.vertexCount), new Int32Array(this.vertexCount)];
    const seams = { seamBelow: this.#lastSeam, seamAbove: (this.#lastSeam = [] as number[]) };
    const piece = {
      ...this.extract(own, numbersInPiece),
      ...seams,
      bottom: this.bottom,
      top,
      borrowed: straddling.length,
    };
    const rest = this.extract(kept.subarray(0, keptCount), numbers);
    for (let vertex = 0; vertex < numbers.length; vertex++) {
      if (numbers[vertex] < 0 || numbersInPiece[vertex] < 0) continue;
      const seam = vertices[VERTEX * vertex + SEAM] || ++this.#seamCount;
      piece.vertices[VERTEX * numbersInPiece[vertex] + SEAM] = rest.vertices[VERTEX * numbers[vertex] + SEAM] = seam;
      piece.vertices[VERTEX * numbersInPiece[vertex] + DEBT] = 0;
      piece.seamAbove.push(seam);
    }

    this.patchSizes = withRoom(this.patchSizes, this.triangleCount);
    for (let i = 0; i < keptCount; i++) this.patchSizes[i] = this.patchSizes[kept[i]];
    this.patchSizes.fill(0, keptCount);
    vertices.set(rest.vertices);
    indices.set(rest.indices);
    this.vertexCount = rest.vertices.length / VERTEX;
    this.triangleCount = keptCount;
    this.bottom = top;
    return { piece, numbers };
  }
}
