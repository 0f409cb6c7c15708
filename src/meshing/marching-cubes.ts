// Marching cubes over the voxels' centres, a slice at a time. The grid gets a border of outside samples, which closes
// the mesh. Slices are held as bits, so that 32 cubes without surface are passed over at once.
import type { Task } from '../core/task.js';
import { clamp } from '../core/vector.js';
import { AMBIGUOUS_FACES, axisOfEdge, EDGE_NUMBERS, FACE_EDGES, patchesOf, startOfEdge } from './cube-cases.js';
import { COLOR, EDGE, hasNormal, NORMAL, shareOf, VERTEX, type Frame } from './surface.js';
import type { Workpiece } from './workpiece.js';

/** What is being meshed. It is asked only about the slice that is being added, and the one below it. */
export interface Samples {
  /** For each inside voxel x of a row, sets bit x + 1 of the bits that start at the word `first`. */
  markRow(y: number, z: number, bits: Int32Array, first: number): void;
  /** From 0 to 1: how far the surface is from an inside voxel, towards its outside neighbour at `step`, 1 or −1. */
  crossing(x: number, y: number, z: number, axis: number, step: number): number;
  /** 0xRRGGBB of an inside voxel. */
  color?(x: number, y: number, z: number): number;
  /** Whether inside voxels that touch only along an edge may be joined, where the crossings around that edge say so. */
  joinsDiagonals?: boolean;
  /** May move the vertices from `first` on, which are those of slice `z` and below it, before they get triangles. */
  refine?(cubes: MarchingCubes, z: number, first: number): Promise<void>;
  /** Hears of each cube with a surface: its inside corners, as bits, and the triangles that it got. */
  onCube?(surface: Workpiece, inside: number, firstTriangle: number): void;
}

const CUBES_PER_STEP = 1 << 15;

export class MarchingCubes {
  readonly surface: Workpiece;
  readonly #frame: Frame;
  readonly #samples: Samples;
  readonly #task: Task;
  /** Samples in a row and in a slice, with the border. Rows and columns count from the border in this class. */
  readonly #width: number;
  readonly #area: number;
  /** One more than a row needs, so that the word after each can be read. */
  readonly #rowWords: number;
  /** The slice that was added last. */
  #z = -1;
  #lower: Int32Array;
  #upper: Int32Array;
  /** The vertex on each edge, in a plane for each axis, for the even slices and for the odd ones. */
  readonly #vertices: Uint32Array;
  /** For each edge of a cube between the two slices, its place in `#vertices` less that of the cube. */
  readonly #edgePlaces = new Int32Array(EDGE_NUMBERS);

  constructor(frame: Frame, samples: Samples, surface: Workpiece, task: Task) {
    const [nx, ny] = frame.dims;
    this.surface = surface;
    this.#frame = frame;
    this.#samples = samples;
    this.#task = task;
    this.#width = nx + 2;
    this.#area = this.#width * (ny + 2);
    this.#rowWords = Math.ceil(this.#width / 32) + 1;
    this.#lower = new Int32Array(this.#rowWords * (ny + 2));
    this.#upper = new Int32Array(this.#lower.length);
    this.#vertices = new Uint32Array(6 * this.#area);
  }

  /** Meshes the cubes between the next slice and the one below it. One more slice than the grid has closes the top. */
  async addSlice(): Promise<void> {
    const first = this.surface.vertexCount;
    await this.#loadSlice(this.#z + 1);
    await this.#forEachRow((row) => {
      this.#addVerticesBelow(row + 1);
      this.#addVerticesWithin(row + 1);
    });
    if (this.surface.vertexCount > first) await this.#samples.refine?.(this, this.#z, first);
    await this.#forEachRow((row) => this.#addTriangles(row));
  }

  /** The vertex on the edge from a centre to the next along an axis, or −1. The edge must end in the last slice. */
  vertexOn(x: number, y: number, axis: number): number {
    const [column, row] = [x + 1, y + 1];
    const [endColumn, endRow] = [column + (axis === 0 ? 1 : 0), row + (axis === 1 ? 1 : 0)];
    if (column < 0 || row < 0 || endColumn >= this.#width || endRow * this.#width >= this.#area) return -1;
    const start = (axis === 2 ? this.#lower : this.#upper)[row * this.#rowWords + (column >> 5)] >>> column;
    const end = this.#upper[endRow * this.#rowWords + (endColumn >> 5)] >>> endColumn;
    if (((start ^ end) & 1) === 0) return -1;
    const slice = axis === 2 ? this.#z - 1 : this.#z;
    return this.#vertices[(2 * axis + (slice & 1)) * this.#area + row * this.#width + column];
  }

  /** Follows the surface when its vertices have got new numbers. */
  renumber(numbers: Int32Array): void {
    for (let axis = 0; axis < 2; axis++) {
      const plane = this.#vertices.subarray((2 * axis + (this.#z & 1)) * this.#area).subarray(0, this.#area);
      for (let i = 0; i < plane.length; i++) if (plane[i] < numbers.length) plane[i] = Math.max(0, numbers[plane[i]]);
    }
  }

  async #loadSlice(z: number): Promise<void> {
    const [, ny, nz] = this.#frame.dims;
    this.#z = z;
    [this.#lower, this.#upper] = [this.#upper, this.#lower.fill(0)];
    for (let edge = 0; edge < EDGE_NUMBERS; edge++) {
      const plane = 2 * axisOfEdge(edge) + ((z - 1 + startOfEdge(edge, 2)) & 1);
      this.#edgePlaces[edge] = plane * this.#area + startOfEdge(edge, 1) * this.#width + startOfEdge(edge, 0);
    }
    if (z < 0 || z === nz) return;
    await this.#forEachRow((y) => y < ny && this.#samples.markRow(y, z, this.#upper, (y + 1) * this.#rowWords));
  }

  /** Visits each row of cubes. */
  #forEachRow(visit: (row: number) => void): Promise<void> {
    return this.#task.inSteps(this.#frame.dims[1] + 1, Math.floor(CUBES_PER_STEP / this.#width), (from, to) => {
      for (let row = from; row < to; row++) visit(row);
    });
  }

  /** Puts a vertex on each crossed edge between the two slices, in one row. */
  #addVerticesBelow(row: number): void {
    const lower = this.#lower;
    const upper = this.#upper;
    for (let at = row * this.#rowWords, column = 0; column < this.#width; at++, column += 32) {
      if (upper[at] !== lower[at]) this.#addOnEdges(lower[at], upper[at], column, row, this.#z - 1, 2);
    }
  }

  /** Puts a vertex on each crossed edge of the upper slice that lies in a row, or ends in it. */
  #addVerticesWithin(row: number): void {
    const upper = this.#upper;
    for (let at = row * this.#rowWords, column = 0; column < this.#width; at++, column += 32) {
      const here = upper[at];
      const right = (here >>> 1) | (upper[at + 1] << 31);
      const front = upper[at - this.#rowWords];
      if (here !== right) this.#addOnEdges(here, right, column, row, this.#z, 0);
      if (here !== front) this.#addOnEdges(front, here, column, row - 1, this.#z, 1);
    }
  }

  /** `starts` and `ends` tell which ends of 32 edges along `axis` are inside. */
  #addOnEdges(starts: number, ends: number, column: number, row: number, slice: number, axis: number): void {
    const { surface } = this;
    const { spacing, margin } = this.#frame;
    const dx = axis === 0 ? 1 : 0;
    const dy = axis === 1 ? 1 : 0;
    const dz = axis === 2 ? 1 : 0;
    const first = (2 * axis + (slice & 1)) * this.#area + row * this.#width + column;
    for (let crossed = starts ^ ends; crossed; crossed &= crossed - 1) {
      const bit = 31 - Math.clz32(crossed & -crossed);
      const endIsInside = (ends >>> bit) & 1;
      // The voxel at the inside end.
      const x = column + bit - 1 + dx * endIsInside;
      const y = row - 1 + dy * endIsInside;
      const z = slice + dz * endIsInside;
      const step = 1 - 2 * endIsInside;
      const share = this.#samples.crossing(x, y, z, axis, step);
      // Values that are infinite or no numbers give NaN.
      const move = step * (Number.isNaN(share) ? 0.5 : clamp(share, margin, 1 - margin));
      const vertex = surface.addVertex(
        (x + dx * move) * spacing[0],
        (y + dy * move) * spacing[1],
        (z + dz * move) * spacing[2],
      );
      this.#vertices[first + bit] = vertex;
      surface.vertices[VERTEX * vertex + EDGE] = step * (axis + 1);
      if (this.#samples.color) surface.vertices[VERTEX * vertex + COLOR] = this.#samples.color(x, y, z);
    }
  }

  /** Meshes the cubes between a row and the next. */
  #addTriangles(row: number): void {
    const lower = this.#lower;
    const upper = this.#upper;
    const rowWords = this.#rowWords;
    for (let at = row * rowWords, column = 0; column < this.#width; at++, column += 32) {
      // The cubes' left corners are in the words a to d, and their right corners in the same, moved by one bit.
      const a = lower[at];
      const b = lower[at + rowWords];
      const c = upper[at];
      const d = upper[at + rowWords];
      const aRight = (a >>> 1) | (lower[at + 1] << 31);
      const bRight = (b >>> 1) | (lower[at + rowWords + 1] << 31);
      const cRight = (c >>> 1) | (upper[at + 1] << 31);
      const dRight = (d >>> 1) | (upper[at + rowWords + 1] << 31);
      let mixed = (a ^ b) | (a ^ c) | (a ^ d) | (a ^ aRight) | (a ^ bRight) | (a ^ cRight) | (a ^ dRight);
      for (; mixed; mixed &= mixed - 1) {
        const bit = 31 - Math.clz32(mixed & -mixed);
        const bottom = faceCorners(a, aRight, b, bRight, bit);
        const top = faceCorners(c, cRight, d, dRight, bit);
        this.#addCube(bottom | (top << 4), row * this.#width + column + bit);
      }
    }
  }

  #addCube(inside: number, cube: number): void {
    const { surface } = this;
    const vertices = this.#vertices;
    const places = this.#edgePlaces;
    const firstTriangle = surface.triangleCount;
    const ambiguous = this.#samples.joinsDiagonals ? AMBIGUOUS_FACES[inside] : 0;
    const patches = patchesOf(inside, ambiguous && this.#joinedFaces(ambiguous, cube));
    for (let p = 0; p < patches.length; p++) {
      const { loop, triangles: edges } = patches[p];
      surface.startPatch(edges.length / 3 || loop.length);
      if (edges.length === 0) this.#fillAroundMiddle(loop, cube);
      for (let i = 0; i < edges.length; i += 3) {
        surface.addTriangle(
          vertices[cube + places[edges[i]]],
          vertices[cube + places[edges[i + 1]]],
          vertices[cube + places[edges[i + 2]]],
        );
      }
    }
    this.#samples.onCube?.(surface, inside, firstTriangle);
  }

  #verticesOf(edges: ArrayLike<number>, cube: number): number[] {
    return Array.from(edges, (edge) => this.#vertices[cube + this.#edgePlaces[edge]]);
  }

  #fillAroundMiddle(loop: Uint8Array, cube: number): void {
    const { surface } = this;
    const rim = this.#verticesOf(loop, cube);
    const mean = (a: number) =>
      rim.reduce((sum, vertex) => sum + surface.vertices[VERTEX * vertex + a], 0) / rim.length;
    const middle = surface.addVertex(mean(0), mean(1), mean(2));
    rim.forEach((vertex, i) => surface.addTriangle(middle, vertex, rim[(i + 1) % rim.length]));
  }

  /** Those of some faces whose middle is inside the solid. */
  #joinedFaces(faces: number, cube: number): number {
    const { vertices } = this.surface;
    const frame = this.#frame;
    let joined = 0;
    for (let face = 0; face < 6; face++) {
      if (((faces >> face) & 1) === 0) continue;
      const around = this.#verticesOf(FACE_EDGES[face], cube);
      const isInside = around.every((vertex) => hasNormal(vertices, vertex))
        ? isBehindAll(vertices, around, frame)
        : // The asymptotic decider of Nielson and Hamann, in terms of the crossings.
          around.map((vertex) => shareOf(vertices, vertex, frame)).reduce((odds, t) => (odds * t) / (1 - t), 1) > 1;
      if (isInside) joined |= 1 << face;
    }
    return joined;
  }
}

/** Whether the middle of a face is behind the source's plane at each of the vertices around it. */
function isBehindAll(vertices: Float64Array, around: number[], { spacing }: Frame): boolean {
  const middle = spacing.map((edge, a) => {
    const mean = around.reduce((sum, vertex) => sum + vertices[VERTEX * vertex + a], 0) / (4 * edge);
    const isAlong = around.some((vertex) => Math.abs(vertices[VERTEX * vertex + EDGE]) === a + 1);
    return (isAlong ? Math.floor(mean) + 0.5 : mean) * edge;
  });
  const heightOver = (at: number) =>
    middle.reduce((sum, p, a) => sum + (p - vertices[at + a]) * vertices[at + NORMAL + a], 0);
  return around.every((vertex) => heightOver(VERTEX * vertex) < 0);
}

/** One bit from each of four words, as a number from 0 to 15. */
function faceCorners(a: number, b: number, c: number, d: number, bit: number): number {
  return ((a >>> bit) & 1) | (((b >>> bit) & 1) << 1) | (((c >>> bit) & 1) << 2) | (((d >>> bit) & 1) << 3);
}
