// The part of a smooth mesh that is still being worked on, which lies in the kernels' memory. Marching cubes adds slices
// to its top, and finished pieces are cut from its bottom.
import type { Frame } from './frame.js';
import { STEP, type Kernels } from './kernels.js';
import { VERTEX, type Piece } from './piece.js';

export class Workpiece {
  /** The height of the last cut. */
  bottom = -Infinity;
  readonly kernels: Kernels;
  readonly #frame: Frame;
  #lastSeam: number[] = [];

  constructor(kernels: Kernels, frame: Frame) {
    this.kernels = kernels;
    this.#frame = frame;
  }

  /** Runs a pass over the rows of voxels, or over those of the cubes between their centres, which are one more. */
  overRows(kind: 'voxels' | 'cubes', pass: (from: number, to: number) => void): Promise<void> {
    const [nx, ny] = this.#frame.dims;
    return this.kernels.task.inSteps(kind === 'cubes' ? ny + 1 : ny, Math.ceil(STEP / nx), pass);
  }

  /** Takes out the live triangles that lie below a height, and keeps the others. */
  async cut(top: number): Promise<Piece> {
    const { kernels } = this;
    const { wasm } = kernels;
    wasm.startCut();
    await kernels.overTriangles((from, to) => wasm.sortTriangles(from, to, top));
    const vertices = new Float64Array(VERTEX * wasm.pieceVertices.value);
    const borrowed: number = wasm.borrowedTriangles.value;
    const indices = new Uint32Array(3 * (borrowed + wasm.pieceTriangles.value));
    let [vertexEnd, indexEnd] = [0, 3 * borrowed];
    await kernels.overVertices((from, to) => {
      wasm.moveVertices(from, to);
      const taken = kernels.view(wasm.takenVertices, Float64Array);
      vertices.set(taken, vertexEnd);
      vertexEnd += taken.length;
    });
    await kernels.overTriangles((from, to) => {
      wasm.moveTriangles(from, to);
      const taken = kernels.view(wasm.takenCorners, Uint32Array);
      indices.set(taken, indexEnd);
      indexEnd += taken.length;
    });
    indices.set(kernels.view(wasm.borrowedCorners, Uint32Array));
    wasm.endCut();
    await this.overRows('cubes', wasm.followCut);

    const seamAbove = Array.from(kernels.view(wasm.cutSeams, Int32Array));
    const bounds = { bottom: this.bottom, top, front: -Infinity, back: Infinity };
    const piece = { vertices, indices, ...bounds, seamBelow: this.#lastSeam, seamAbove, borrowed };
    [this.bottom, this.#lastSeam] = [top, seamAbove];
    return piece;
  }
}
