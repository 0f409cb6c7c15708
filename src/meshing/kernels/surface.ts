// The vertices and triangles that the kernels work on.
import { List } from './list';
import { Vector } from './vector';

/** The marks of a vertex: it lies on an edge or a corner of the source, or at the rim of a flat face. */
export const SHARP: f64 = 1;
export const FLAT: f64 = 2;

/** The JavaScript sees a vertex as numbers in this order, and ../piece.ts describes them. */
@unmanaged
export class Vertex extends Vector {
  color: f64 = 0;
  debt: f64 = 0;
  mark: f64 = 0;
  seam: f64 = 0;

  @inline
  copyAll(other: Vertex): void {
    this.copy(other);
    this.color = other.color;
    this.debt = other.debt;
    this.mark = other.mark;
    this.seam = other.seam;
  }
}

export const vertices = new List<Vertex>();
/**
 * Three vertices for each triangle, counter-clockwise from outside. Corner 3t + c is corner c of triangle t, and the side
 * with that number runs from there to the next corner.
 */
export const corners = new List<i32>();

export function triangleCount(): i32 {
  return triangleOf(corners.length);
}

export function triangleOf(side: i32): i32 {
  return u32(side) / 3;
}

export function nextSide(side: i32): i32 {
  return side + select(-2, 1, u32(side) % 3 == 2);
}

export function previousSide(side: i32): i32 {
  return side + select(2, -1, u32(side) % 3 == 0);
}

export function vertexAt(corner: i32): Vertex {
  return vertices[corners[corner]];
}

export function addVertex(x: f64, y: f64, z: f64): i32 {
  const vertex = vertices.add();
  vertex.set(x, y, z);
  vertex.color = vertex.debt = vertex.mark = vertex.seam = 0;
  return vertices.length - 1;
}

export function addTriangle(a: i32, b: i32, c: i32): void {
  const first = corners.extend(3);
  corners[first] = a;
  corners[first + 1] = b;
  corners[first + 2] = c;
}

/** A coordinate of a triangle's centre. */
export function centreOf(triangle: i32, axis: i32): f64 {
  return (vertexAt(3 * triangle)[axis] + vertexAt(3 * triangle + 1)[axis] + vertexAt(3 * triangle + 2)[axis]) / 3;
}

/** Writes a triangle's normal, twice as long as its area, and gives the square of its longest side. */
export function normalOf(triangle: i32, normal: Vector): f64 {
  return normal.normalOf(vertexAt(3 * triangle), vertexAt(3 * triangle + 1), vertexAt(3 * triangle + 2));
}

const normal = new Vector();

/** Whether the least height of the triangle of three vertices is over `height`. */
export function isWiderThan(height: f64, a: i32, b: i32, c: i32): bool {
  const longest = normal.normalOf(vertices[a], vertices[b], vertices[c]);
  return normal.dot(normal) > height * height * longest;
}
