// Which triangles are neighbours.
import { List, resize } from '../list';
import { corners, nextSide, vertices } from '../surface';

/** For each side, that of the neighbour, which runs the other way; or −1 at the rim of a piece. */
export const opposite = new List<i32>();
/** For each vertex, a side that starts at it; or −1 if it is gone. */
export const sideOf = new List<i32>();
/** While they are being found: a linked list of the sides that start at each vertex, from `sideOf` on. */
const nextOfVertex = new List<i32>();

export function startLinks(): void {
  opposite.reset(corners.length, 255);
  sideOf.reset(vertices.length, 255);
  resize(nextOfVertex, corners.length);
}

export function linkTriangles(from: i32, to: i32): void {
  for (let first = 3 * from; first < 3 * to; first += 3) {
    linkSide(first, corners[first], corners[first + 1]);
    linkSide(first + 1, corners[first + 1], corners[first + 2]);
    linkSide(first + 2, corners[first + 2], corners[first]);
  }
}

function linkSide(side: i32, start: i32, end: i32): void {
  let other = sideOf[end];
  while (other >= 0 && corners[nextSide(other)] != start) other = nextOfVertex[other];
  if (other >= 0) join(side, other);
  nextOfVertex[side] = sideOf[start];
  sideOf[start] = side;
}

export function join(side: i32, other: i32): void {
  opposite[side] = other;
  if (other >= 0) opposite[other] = side;
}

/** Whether another piece has the vertex too, so that it must stay. All others have triangles all around them. */
export function isOnSeam(vertex: i32): bool {
  return vertices[vertex].seam > 0;
}
