// The exact distance from each voxel's centre to the faces between a mask's solid and empty voxels. Beyond the grid,
// all is empty. Squared distances add up axis by axis, so each axis is one pass along lines, which takes the lower
// envelope of parabolas (Felzenszwalb and Huttenlocher, 2012). Here those stand on the faces between voxels.
import type { Task } from '../core/task.js';
import { wordIndex } from './bits.js';
import { checkFieldHeldWhole } from './field.js';
import type { Volume } from './volume.js';

/** Voxels between two pauses. */
const STEP = 1 << 17;

/** Negative inside, and x fastest. */
export async function maskDistances({ dims, voxelSize, data: bits }: Volume, task: Task): Promise<Float32Array> {
  checkFieldHeldWhole('distance', dims);
  const [nx, ny, nz] = dims;
  // Squares, with the distance's sign. They are in units of the longest edge, so that float32 holds them at any scale.
  const squares = new Float32Array(nx * ny * nz);
  const unit = Math.max(...voxelSize);
  await task.inSteps(ny * nz, Math.ceil(STEP / nx), (from, to) => {
    for (let row = from; row < to; row++) {
      const [y, z] = [row % ny, Math.floor(row / ny)];
      for (let x = 0; x < nx; x++) {
        squares[row * nx + x] = (bits[wordIndex(nx, ny, x, y, z)] >>> (z & 31)) & 1 ? -Infinity : Infinity;
      }
    }
  });

  for (const [axis, stride] of [1, nx, nx * ny].entries()) {
    const line = new Line(dims[axis], voxelSize[axis] / unit);
    const count = squares.length / dims[axis];
    await task.inSteps(count, Math.ceil(STEP / dims[axis]), (from, to) => {
      for (let i = from; i < to; i++) line.pass(squares, (i % stride) + (i - (i % stride)) * dims[axis], stride);
      task.report((axis + to / count) / 3.1);
    });
  }
  await task.inSteps(squares.length, 8 * STEP, (from, to) => {
    for (let i = from; i < to; i++) squares[i] = unit * Math.sign(squares[i]) * Math.sqrt(Math.abs(squares[i]));
  });
  return squares;
}

/** The voxels along one axis. Face n lies between the voxels n − 1 and n. */
class Line {
  readonly #values: Float64Array;
  readonly #edgeSquared: number;
  /** The envelope: each parabola's face and height, and where it starts to be the lowest. */
  readonly #faces: Int32Array;
  readonly #heights: Float64Array;
  readonly #starts: Float64Array;

  constructor(length: number, edge: number) {
    this.#values = new Float64Array(length);
    this.#edgeSquared = edge * edge;
    this.#faces = new Int32Array(length + 1);
    this.#heights = new Float64Array(length + 1);
    this.#starts = new Float64Array(length + 1);
  }

  /** Nothing beyond a change of sign is nearer than that change, so each run of one sign is solved alone. */
  pass(squares: Float32Array, first: number, stride: number): void {
    const values = this.#values;
    for (let i = 0; i < values.length; i++) values[i] = squares[first + i * stride];
    for (let from = 0, to; from < values.length; from = to) {
      const sign = values[from] < 0 ? -1 : 1;
      for (to = from + 1; to < values.length && sign * values[to] > 0;) to++;
      const count = this.#buildEnvelope(from, to, sign);
      for (let i = from, lowest = 0; count > 0 && i < to; i++) {
        while (lowest + 1 < count && this.#starts[lowest + 1] < i + 0.5) lowest++;
        const way = i + 0.5 - this.#faces[lowest];
        const square = this.#heights[lowest] + this.#edgeSquared * way * way;
        if (square < sign * values[i]) squares[first + i * stride] = sign * square;
      }
    }
  }

  /** Returns how many parabolas it has. */
  #buildEnvelope(from: number, to: number, sign: number): number {
    const values = this.#values;
    let count = 0;
    for (let face = from; face <= to; face++) {
      if (sign > 0 && (face === 0 || face === values.length)) continue;
      const height = face === from || face === to ? 0 : Math.min(sign * values[face - 1], sign * values[face]);
      if (height === Infinity) continue;
      let start = -Infinity;
      for (; count > 0; count--) {
        const last = this.#faces[count - 1];
        start = ((height - this.#heights[count - 1]) / (this.#edgeSquared * (face - last)) + face + last) / 2;
        if (start > this.#starts[count - 1]) break;
      }
      this.#faces[count] = face;
      this.#heights[count] = height;
      this.#starts[count++] = start;
    }
    return count;
  }
}
