// Greedy meshing: the voxels' outer faces, merged plane by plane into rectangles of one colour.
import type { Task } from '../core/task.js';
import { inPieces, spansOf, type Span } from '../core/threads/in-pieces.js';
import type { Kernel } from '../core/threads/kernel.js';
import { COLUMN_WORDS, WORD_SLICES, wordIndex } from '../volume/bits.js';
import { findColor } from '../volume/colors.js';
import type { Volume } from '../volume/volume.js';
import { BARE_COLOR, Batches, checkMeshSize } from './output.js';

/** For the planes across each axis, the axes u and v within them. Faces are visited with u fastest. */
export const PLANE_AXES = [
  [2, 1],
  [2, 0],
  [0, 1],
] as const;

/**
 * A rectangle takes four words of two 16-bit halves, low half first:
 *   its voxels' index across the plane | 2 × that axis, plus 1 if it faces the positive way
 *   its first u | its first v
 *   its length along u | its length along v
 *   0xRRGGBB
 */
export const RECTANGLE_WORDS = 4;

const FACES_PER_STEP = 1 << 16;
/** Is added to a face's colour, so that black is not taken for no face. */
const HAS_FACE = 1 << 24;

const VOXELS_PER_MILLISECOND = 3e5;

type Voxels = Pick<Volume, 'dims' | 'data' | 'colors'>;

export async function findRectangles({ dims, data, colors }: Volume, task: Task): Promise<Batches<Uint32Array>> {
  const work = {
    name: 'rectangles' as const,
    kernel: rectanglesKernel,
    input: { dims, data, colors },
    pieces: dims.flatMap((count, axis) => spansOf(count, WORD_SLICES).map((levels) => ({ axis, levels }))),
    milliseconds: (dims[0] * dims[1] * dims[2]) / VOXELS_PER_MILLISECOND,
  };
  const rectangles = new Batches<Uint32Array>(Uint32Array);
  for await (const batches of inPieces(work, task)) {
    for (const batch of batches) rectangles.add(batch);
    checkMeshSize((2 * rectangles.length) / RECTANGLE_WORDS);
  }
  return rectangles;
}

/** The rectangles on both sides of up to 32 levels of voxels across an axis, in batches. */
export const rectanglesKernel: Kernel<Voxels, { axis: number; levels: Span }, Uint32Array[]> = async (voxels, task) => {
  const rectangles = new Batches<Uint32Array>(Uint32Array, RECTANGLE_WORDS * FACES_PER_STEP);
  const planes: Plane[] = [];
  return async ({ axis, levels: [from, to] }) => {
    const plane = (planes[axis] ??= new Plane(voxels, axis, rectangles, task));
    for (const step of [-1, 1]) {
      if (axis === 2) await mergeFloors(voxels, plane, from, step, task);
      else for (let level = from; level < to; level++) await mergeWall(voxels, plane, axis, level, step, task);
    }
    return [...rectangles.drain()];
  };
};

/** The faces that look along x or y. Their u is z, so a word holds 32 of one plane. */
async function mergeWall({ dims, data }: Voxels, plane: Plane, axis: number, level: number, step: number, task: Task) {
  const [nx, ny, nz] = dims;
  // In words, from a column to the next across the plane, and to the next along v.
  const [across, along] = axis === 0 ? [COLUMN_WORDS, nx * COLUMN_WORDS] : [nx * COLUMN_WORDS, COLUMN_WORDS];
  const atBorder = level + step < 0 || level + step === dims[axis];
  await task.inSteps(dims[1 - axis], Math.ceil((4 * FACES_PER_STEP) / nz), (from, to) => {
    for (let v = from; v < to; v++) {
      for (let bottom = 0; bottom < nz; bottom += WORD_SLICES) {
        const word = wordIndex(nx, ny, 0, 0, bottom) + level * across + v * along;
        let faces = data[word] | 0;
        if (faces && !atBorder) faces &= ~data[word + step * across];
        for (; faces; faces &= faces - 1) plane.add(level, v * nz + bottom + 31 - Math.clz32(faces & -faces));
      }
    }
  });
  await plane.merge(level, step);
}

/** The faces that look along z. A word holds one face of 32 planes, so the columns that have any are listed first. */
async function mergeFloors(
  { dims: [nx, ny, nz], data }: Voxels,
  plane: Plane,
  bottom: number,
  step: number,
  task: Task,
) {
  const columns = new Int32Array(nx * ny);
  const faces = new Int32Array(nx * ny);
  const next = bottom + step * WORD_SLICES;
  let listed = 0;
  await task.inSteps(nx * ny, FACES_PER_STEP, (from, to) => {
    for (let column = from; column < to; column++) {
      const word = data[wordIndex(nx, ny, column, 0, bottom)] | 0;
      if (word === 0) continue;
      const beyond = next < 0 || next >= nz ? 0 : data[wordIndex(nx, ny, column, 0, next)];
      faces[listed] = word & ~(step > 0 ? (word >>> 1) | (beyond << 31) : (word << 1) | (beyond >>> 31));
      if (faces[listed]) columns[listed++] = column;
    }
  });
  for (let z = bottom; z < Math.min(nz, bottom + WORD_SLICES); z++) {
    await task.inSteps(listed, FACES_PER_STEP, (from, to) => {
      for (let i = from; i < to; i++) if ((faces[i] >>> (z - bottom)) & 1) plane.add(z, columns[i]);
    });
    await plane.merge(z, step);
  }
}

/** The faces of one plane. Merging clears it for the next, in a time that follows the faces and not the plane's size. */
class Plane {
  readonly #volume: Voxels;
  readonly #axis: number;
  readonly #rectangles: Batches<Uint32Array>;
  readonly #task: Task;
  readonly #width: number;
  /** For each cell u + width × v, `HAS_FACE` and the colour, or 0. */
  readonly #cells: Int32Array;
  /** The cells that have a face, in ascending order. */
  readonly #faces: Int32Array;
  #faceCount = 0;

  constructor(volume: Voxels, axis: number, rectangles: Batches<Uint32Array>, task: Task) {
    const [width, height] = PLANE_AXES[axis].map((a) => volume.dims[a]);
    this.#volume = volume;
    this.#axis = axis;
    this.#rectangles = rectangles;
    this.#task = task;
    this.#width = width;
    // An empty row at the end stops every rectangle.
    this.#cells = new Int32Array(width * (height + 1));
    this.#faces = new Int32Array(width * height);
  }

  add(level: number, cell: number): void {
    this.#cells[cell] = HAS_FACE | this.#colorOf(level, cell);
    this.#faces[this.#faceCount++] = cell;
  }

  async merge(level: number, step: number): Promise<void> {
    const side = level | ((2 * this.#axis + (step > 0 ? 1 : 0)) << 16);
    await this.#task.inSteps(this.#faceCount, FACES_PER_STEP, (from, to) => {
      for (let i = from; i < to; i++) if (this.#cells[this.#faces[i]]) this.#takeRectangle(this.#faces[i], side);
      this.#rectangles.flush();
      checkMeshSize((2 * this.#rectangles.length) / RECTANGLE_WORDS);
    });
    this.#faceCount = 0;
  }

  #colorOf(level: number, cell: number): number {
    const { colors, dims } = this.#volume;
    if (!colors) return 0;
    const [nx, ny] = dims;
    const u = cell % this.#width;
    const v = (cell - u) / this.#width;
    const column = this.#axis === 0 ? level + nx * v : this.#axis === 1 ? v + nx * level : cell;
    return (findColor(colors, column + nx * ny * (this.#axis === 2 ? level : u)) ?? BARE_COLOR) & (HAS_FACE - 1);
  }

  /** Grows a rectangle from a cell as far as it goes along u, and then along v, and clears its cells. */
  #takeRectangle(first: number, side: number): void {
    const cells = this.#cells;
    const width = this.#width;
    const face = cells[first];
    const u = first % width;
    let length = 1;
    while (u + length < width && cells[first + length] === face) length++;
    let rows = 0;
    for (let start = first; isFilledWith(face, cells, start, start + length); start += width, rows++) {
      for (let cell = start; cell < start + length; cell++) cells[cell] = 0;
    }
    const { current, used } = this.#rectangles;
    current[used] = side;
    current[used + 1] = u | (((first - u) / width) << 16);
    current[used + 2] = length | (rows << 16);
    current[used + 3] = face - HAS_FACE;
    this.#rectangles.used += RECTANGLE_WORDS;
  }
}

function isFilledWith(value: number, cells: Int32Array, from: number, to: number): boolean {
  for (let i = from; i < to; i++) if (cells[i] !== value) return false;
  return true;
}
