// A mesh of blocks is cut wherever its colour changes. With the colours in a texture it need not be, so its faces are
// merged anew here. All coordinates are those of the voxels' corners, which are whole numbers from 0.
import { MAX_AXIS } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import { cross, dot, perAxis } from '../../core/vector.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import { colorOfVertex, RECORDS_PER_STEP } from '../mesh/writer.js';

/** Faces that lie in one plane, from (u, v) on. The axes u and v are the two after `axis`. */
export interface Rectangle {
  axis: number;
  level: number;
  /** Whether its corners go round from u to v. */
  isForward: boolean;
  u: number;
  v: number;
  width: number;
  height: number;
  /** 0xRRGGBB of all its faces, or of each, with u fastest. */
  colors: number | Uint32Array;
}

/** In voxels. Meshing rounds a position by under 1/256, so one that is further from a corner has been moved. */
const ROUNDING = 1 / 128;
/** Is added to a face's colour, so that black is not taken for no face. */
const HAS_FACE = 1 << 24;

/** x y z of each vertex as a corner of `grid`. Undefined if one of them is none, as after an edit. */
export async function cornersOf({ positions }: IndexedMesh, grid: number[], task: Task) {
  const steps = [0, 4, 8].map((column) => perAxis((a) => grid[column + a]));
  const normals = steps.map((_, a) => cross(steps[(a + 1) % 3], steps[(a + 2) % 3]));
  const inverse = normals.map((normal, a) => normal.map((value) => value / dot(normal, steps[a])));
  const corners = new Uint16Array(positions.length);
  let areAllCorners = true;
  await task.inSteps(positions.length, 3 * RECORDS_PER_STEP, (from, to) => {
    for (let at = from; at < to && areAllCorners; at += 3) {
      const x = positions[at] - grid[12];
      const y = positions[at + 1] - grid[13];
      const z = positions[at + 2] - grid[14];
      for (let a = 0; a < 3; a++) {
        const exact = inverse[a][0] * x + inverse[a][1] * y + inverse[a][2] * z + 0.5;
        corners[at + a] = exact + 0.5;
        areAllCorners &&= Math.abs(corners[at + a] - exact) < ROUNDING && exact < MAX_AXIS + 1;
      }
    }
  });
  return areAllCorners ? corners : undefined;
}

/** Undefined if the triangles are not whole faces of voxels, each in one colour. */
export async function mergeFaces(corners: Uint16Array, indices: Uint32Array, colors: Float32Array, task: Task) {
  const planes = await sortIntoPlanes(corners, indices, task);
  if (!planes) return undefined;
  const rectangles: Rectangle[] = [];
  const canvas = new Canvas(corners, indices, colors);
  for (const { triangles, ...plane } of planes) {
    if (!(await canvas.draw(plane.axis, triangles, task))) return undefined;
    await canvas.takeRectangles((rectangle) => rectangles.push({ ...plane, ...rectangle }), task);
  }
  return rectangles;
}

type Plane = Pick<Rectangle, 'axis' | 'level' | 'isForward'>;

/** A triangle is given by its first place in `indices`. */
async function sortIntoPlanes(corners: Uint16Array, indices: Uint32Array, task: Task) {
  const planes = new Map<number, Plane & { triangles: number[] }>();
  let areAllFlat = true;
  await task.inSteps(indices.length, 3 * RECORDS_PER_STEP, (from, to) => {
    for (let at = from; at < to && areAllFlat; at += 3) {
      const [a, b, c] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]];
      let axis = 0;
      while (axis < 3 && (corners[a + axis] !== corners[b + axis] || corners[a + axis] !== corners[c + axis])) axis++;
      areAllFlat = axis < 3;
      const level = corners[a + axis];
      const isForward = doubledArea(corners, axis, a, b, c) > 0;
      const key = 6 * level + 2 * axis + +isForward;
      if (!planes.get(key)?.triangles.push(at)) planes.set(key, { axis, level, isForward, triangles: [at] });
    }
  });
  return areAllFlat ? [...planes.values()] : undefined;
}

function doubledArea(corners: Uint16Array, axis: number, a: number, b: number, c: number): number {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  return (
    (corners[b + u] - corners[a + u]) * (corners[c + v] - corners[a + v]) -
    (corners[b + v] - corners[a + v]) * (corners[c + u] - corners[a + u])
  );
}

/** The faces of one plane at a time. Taking the rectangles clears it for the next. */
class Canvas {
  readonly #corners: Uint16Array;
  readonly #indices: Uint32Array;
  readonly #colors: Float32Array;
  /** For each cell u + width × v, `HAS_FACE` and the colour, or 0. An empty column and row stop every rectangle. */
  #cells = new Uint32Array(0);
  #width = 0;
  /** The cells that have a face. */
  #faces: number[] = [];

  constructor(corners: Uint16Array, indices: Uint32Array, colors: Float32Array) {
    this.#corners = corners;
    this.#indices = indices;
    this.#colors = colors;
  }

  /** Tells whether the triangles are whole faces, each in one colour. */
  async draw(axis: number, triangles: number[], task: Task): Promise<boolean> {
    const [corners, indices] = [this.#corners, this.#indices];
    let [width, height, area] = [0, 0, 0];
    for (const at of triangles) {
      for (let i = at; i < at + 3; i++) {
        width = Math.max(width, corners[3 * indices[i] + ((axis + 1) % 3)] + 1);
        height = Math.max(height, corners[3 * indices[i] + ((axis + 2) % 3)] + 1);
      }
      area += Math.abs(doubledArea(corners, axis, 3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2])) / 2;
    }
    if (this.#cells.length < width * height) this.#cells = new Uint32Array(2 * width * height);
    this.#width = width;
    this.#faces = [];
    let areAllPlain = true;
    await task.inSteps(triangles.length, RECORDS_PER_STEP, (from, to) => {
      for (let i = from; i < to; i++) areAllPlain &&= this.#drawTriangle(axis, triangles[i]);
    });
    return areAllPlain && this.#faces.length === area;
  }

  /** Colours the cells whose centres it covers, and tells whether it has one colour. */
  #drawTriangle(axis: number, at: number): boolean {
    const vertices = [this.#indices[at], this.#indices[at + 1], this.#indices[at + 2]];
    const [rgb, second, third] = vertices.map((vertex) => colorOfVertex(this.#colors, vertex));
    const us = vertices.map((vertex) => this.#corners[3 * vertex + ((axis + 1) % 3)]);
    const vs = vertices.map((vertex) => this.#corners[3 * vertex + ((axis + 2) % 3)]);
    for (let v = Math.min(vs[0], vs[1], vs[2]), top = Math.max(vs[0], vs[1], vs[2]); v < top; v++) {
      let [left, right] = [Infinity, -Infinity];
      for (let i = 0, j = 2; i < 3; j = i++) {
        if (vs[i] > v === vs[j] > v) continue;
        const u = us[i] + ((us[j] - us[i]) * (v + 0.5 - vs[i])) / (vs[j] - vs[i]);
        left = Math.min(left, u);
        right = Math.max(right, u);
      }
      for (let u = Math.ceil(left - 0.5); u <= right - 0.5; u++) {
        const cell = u + this.#width * v;
        if (!this.#cells[cell]) this.#faces.push(cell);
        this.#cells[cell] = HAS_FACE | rgb;
      }
    }
    return rgb === second && rgb === third;
  }

  async takeRectangles(take: (rectangle: Omit<Rectangle, keyof Plane>) => void, task: Task): Promise<void> {
    const faces = Uint32Array.from(this.#faces).sort();
    await task.inSteps(faces.length, RECORDS_PER_STEP, (from, to) => {
      for (let i = from; i < to; i++) if (this.#cells[faces[i]]) take(this.#takeRectangle(faces[i]));
    });
  }

  /** Grows a rectangle from a cell as far as it goes along u, and then along v. */
  #takeRectangle(first: number) {
    const [cells, stride] = [this.#cells, this.#width];
    let [width, height] = [1, 1];
    while (cells[first + width]) width++;
    for (let u = 0; cells[first + stride * height + u]; u = (u + 1) % width) if (u === width - 1) height++;
    const colors: number[] = [];
    for (let row = first; row < first + stride * height; row += stride) {
      for (let cell = row; cell < row + width; cell++) {
        colors.push(cells[cell] - HAS_FACE);
        cells[cell] = 0;
      }
    }
    const isPlain = colors.every((rgb) => rgb === colors[0]);
    const [u, v] = [first % stride, Math.floor(first / stride)];
    return { u, v, width, height, colors: isPlain ? colors[0] : Uint32Array.from(colors) };
  }
}
