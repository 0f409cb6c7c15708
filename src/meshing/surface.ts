// A smooth mesh while it is being made. It lies in the grid's own frame: the origin is the first voxel's centre, the
// axes are the grid's, and the unit is a voxel's shortest edge.
import type { Vec3 } from '../core/types.js';
import { clamp, perAxis } from '../core/vector.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { float32Resolution, RESOLUTION } from './output.js';

export interface Frame {
  dims: Vec3;
  /** The frame's unit, in mesh units. */
  unit: number;
  /** A voxel's edges. */
  spacing: Vec3;
  /** The share of an edge that a vertex stays away from both ends, so that no two coincide, even in float32. */
  margin: number;
  /** Triangles that are nearer to each other than this might cross once they are rounded to float32. */
  clearance: number;
}

export function frameOf(header: GridHeader): Frame {
  const unit = Math.min(...header.voxelSize);
  const resolution = float32Resolution(header);
  return {
    dims: header.dims,
    unit,
    spacing: perAxis((a) => header.voxelSize[a] / unit),
    margin: clamp(resolution, RESOLUTION, 0.25),
    clearance: clamp(resolution, RESOLUTION / 16, 0.1),
  };
}

// A vertex is `VERTEX` numbers. The first three are its position, and the others lie at these places.
/** Three numbers: the outward unit normal of the source, or zeros. */
export const NORMAL = 3;
/** The edge between two centres that it lies on: 1 + its axis, negative if its upper end is the inside one; or 0. */
export const EDGE = 6;
/** 0xRRGGBB. */
export const COLOR = 7;
/** The volume that the mesh lacks around it. */
export const DEBT = 8;
/** Bits that tell where it lies: on an edge or a corner of the source, and at the rim of a flat face. */
export const MARKS = 9;
export const SHARP = 1;
export const FLAT = 2;
/** Above 0 if two pieces of the mesh have it, and then the same in both. */
export const SEAM = 10;
export const VERTEX = 11;

/** The centre at the inside end of a vertex's edge, in voxels along that edge's axis. */
export function insideEndOf(vertices: Float64Array, vertex: number, { spacing }: Frame): number {
  const edge = vertices[VERTEX * vertex + EDGE];
  const axis = Math.abs(edge) - 1;
  return Math.floor(vertices[VERTEX * vertex + axis] / spacing[axis]) + (edge < 0 ? 1 : 0);
}

/** From 0 to 1: how far along its edge a vertex lies, from the inside end. */
export function shareOf(vertices: Float64Array, vertex: number, frame: Frame): number {
  const axis = Math.abs(vertices[VERTEX * vertex + EDGE]) - 1;
  return Math.abs(vertices[VERTEX * vertex + axis] / frame.spacing[axis] - insideEndOf(vertices, vertex, frame));
}

/** Moves a vertex along its edge. */
export function setShare(vertices: Float64Array, vertex: number, share: number, frame: Frame): void {
  const edge = vertices[VERTEX * vertex + EDGE];
  const axis = Math.abs(edge) - 1;
  const move = Math.sign(edge) * clamp(share, frame.margin, 1 - frame.margin);
  vertices[VERTEX * vertex + axis] = (insideEndOf(vertices, vertex, frame) + move) * frame.spacing[axis];
}

export function hasNormal(vertices: Float64Array, vertex: number): boolean {
  const at = VERTEX * vertex + NORMAL;
  return vertices[at] !== 0 || vertices[at + 1] !== 0 || vertices[at + 2] !== 0;
}

/** The plain data of a surface. */
export interface SurfaceData {
  vertices: Float64Array;
  /** Three vertices for each triangle, counter-clockwise from outside. */
  indices: Uint32Array;
}

/** `array`, or a copy with room for `length` numbers and then some. */
export function withRoom<T extends Float64Array | Float32Array | Int32Array | Uint32Array | Uint8Array>(
  array: T,
  length: number,
  growth = 2,
): T {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => T)(
    Math.ceil(length * (length < 1 << 22 ? growth : 1.3)),
  );
  larger.set(array);
  return larger;
}

/** Vertices and triangles that can be added to. Adding may replace either array. */
export class Surface implements SurfaceData {
  vertices: Float64Array;
  indices: Uint32Array;
  vertexCount: number;
  triangleCount: number;

  constructor({ vertices, indices }: SurfaceData = { vertices: new Float64Array(0), indices: new Uint32Array(0) }) {
    this.vertices = vertices;
    this.indices = indices;
    this.vertexCount = vertices.length / VERTEX;
    this.triangleCount = indices.length / 3;
  }

  /** Its other numbers are 0. */
  addVertex(x: number, y: number, z: number): number {
    const at = VERTEX * this.vertexCount;
    if (at + VERTEX > this.vertices.length) this.vertices = withRoom(this.vertices, at + VERTEX, 1.4);
    const { vertices } = this;
    vertices[at] = x;
    vertices[at + 1] = y;
    vertices[at + 2] = z;
    for (let i = 3; i < VERTEX; i++) vertices[at + i] = 0;
    return this.vertexCount++;
  }

  copyVertex(from: Float64Array, vertex: number): number {
    const copy = this.addVertex(0, 0, 0);
    const { vertices } = this;
    for (let i = 0; i < VERTEX; i++) vertices[VERTEX * copy + i] = from[VERTEX * vertex + i];
    return copy;
  }

  addTriangle(a: number, b: number, c: number): number {
    const at = 3 * this.triangleCount;
    if (at + 3 > this.indices.length) this.indices = withRoom(this.indices, at + 3);
    const { indices } = this;
    indices[at] = a;
    indices[at + 1] = b;
    indices[at + 2] = c;
    return this.triangleCount++;
  }

  /** A copy of some triangles and their vertices. `numbers` gets each vertex's number in the copy, or −1. */
  extract(triangles: Uint32Array, numbers = new Int32Array(this.vertexCount)): SurfaceData {
    const indices = new Uint32Array(3 * triangles.length);
    const count = renumber(this.indices, triangles, indices, numbers.fill(-1));
    return { vertices: gather(this.vertices, numbers, new Float64Array(VERTEX * count)), indices };
  }
}

/** Writes some triangles with their vertices numbered as they come, and counts those. */
function renumber(indices: Uint32Array, triangles: Uint32Array, into: Uint32Array, numbers: Int32Array): number {
  let count = 0;
  for (let i = 0; i < triangles.length; i++) {
    for (let corner = 0; corner < 3; corner++) {
      const vertex = indices[3 * triangles[i] + corner];
      if (numbers[vertex] < 0) numbers[vertex] = count++;
      into[3 * i + corner] = numbers[vertex];
    }
  }
  return count;
}

function gather(vertices: Float64Array, numbers: Int32Array, into: Float64Array): Float64Array {
  for (let vertex = 0; vertex < numbers.length; vertex++) {
    const to = VERTEX * numbers[vertex];
    if (to >= 0) for (let i = 0; i < VERTEX; i++) into[to + i] = vertices[VERTEX * vertex + i];
  }
  return into;
}

/** The numbers from 0 up to `count`. */
export function upTo(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}

/** A coordinate of a triangle's centre. */
export function centreOf({ vertices, indices }: SurfaceData, triangle: number, axis: number): number {
  const at = 3 * triangle;
  return (
    (vertices[VERTEX * indices[at] + axis] +
      vertices[VERTEX * indices[at + 1] + axis] +
      vertices[VERTEX * indices[at + 2] + axis]) /
    3
  );
}

/** Writes the unit normal of the triangle of three vertices, and returns its least height. */
export function measureTriangle(p: Float64Array, a: number, b: number, c: number, normal: Float64Array): number {
  const ux = p[VERTEX * b] - p[VERTEX * a];
  const uy = p[VERTEX * b + 1] - p[VERTEX * a + 1];
  const uz = p[VERTEX * b + 2] - p[VERTEX * a + 2];
  const vx = p[VERTEX * c] - p[VERTEX * a];
  const vy = p[VERTEX * c + 1] - p[VERTEX * a + 1];
  const vz = p[VERTEX * c + 2] - p[VERTEX * a + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const length = Math.sqrt(x * x + y * y + z * z);
  const scale = length > 0 ? 1 / length : 0;
  normal[0] = x * scale;
  normal[1] = y * scale;
  normal[2] = z * scale;
  const uu = ux * ux + uy * uy + uz * uz;
  const vv = vx * vx + vy * vy + vz * vz;
  return length && length / Math.sqrt(Math.max(uu, vv, uu + vv - 2 * (ux * vx + uy * vy + uz * vz)));
}
