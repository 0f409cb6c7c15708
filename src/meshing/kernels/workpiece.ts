// The part of a smooth mesh that is still being worked on. Marching cubes adds to its top, and finished pieces are cut
// from its bottom, so that the whole mesh is never held before it is simplified. A cut has three passes: it sorts the
// triangles, moves the vertices, and moves the triangles. What stays closes up, and the JavaScript takes the rest.
import { crossings } from './crossings';
import { isLive } from './edits';
import { List, resize } from './list';
import { corners, triangleCount, Vertex, vertexAt, vertices } from './surface';
import { least, most } from './vector';

/** For each triangle: if it is the first of a patch that has not been sharpened yet, how many that has; else 0. */
export const patchSizes = new List<u8>();
let seamCount = 0;

export function startWorkpiece(): void {
  vertices.length = crossings.length = corners.length = patchSizes.length = seamCount = 0;
}

/** The next `size` triangles are one patch. */
export function startPatch(size: i32): void {
  const first = patchSizes.extend(size);
  patchSizes[first] = u8(size);
  for (let i = 1; i < size; i++) patchSizes[first + i] = 0;
}

/** A number for `Vertex.seam` that no vertex has. */
export function newSeam(): i32 {
  return ++seamCount;
}

/** Where a triangle or a vertex goes, as bits. A triangle that goes to both is one that the piece borrows. */
const TO_PIECE: u8 = 1;
const STAYS: u8 = 2;
const triangleFates = new List<u8>();
const vertexFates = new List<u8>();
/** Each vertex's number in the piece, and in what stays. */
const vertexTakenAs = new List<i32>();
export const vertexKeptAs = new List<i32>();

/** What the last step has taken out. */
export const takenVertices = new List<Vertex>();
export const takenCorners = new List<i32>();
/** The piece's borrowed triangles, and the seams of the vertices that it shares with what stays. */
export const borrowedCorners = new List<i32>();
export const cutSeams = new List<i32>();
/** The size of the piece, and how many triangles it borrows besides. */
export let pieceVertices = 0;
export let pieceTriangles = 0;
export let borrowedTriangles = 0;
let takenCount = 0;
let keptVertices = 0;
let keptTriangles = 0;

export function startCut(): void {
  resize(triangleFates, triangleCount());
  vertexFates.reset(vertices.length);
  resize(vertexTakenAs, vertices.length);
  resize(vertexKeptAs, vertices.length);
  while (patchSizes.length < triangleCount()) patchSizes.push(0);
  borrowedCorners.length = cutSeams.length = 0;
  pieceVertices = pieceTriangles = borrowedTriangles = takenCount = keptVertices = keptTriangles = 0;
}

/** The piece gets the live triangles below a height, and borrows those that reach below it. */
export function sortTriangles(from: i32, to: i32, height: f64): void {
  for (let triangle = from; triangle < to; triangle++) {
    triangleFates[triangle] = 0;
    if (!isLive(triangle)) continue;
    const a = vertexAt(3 * triangle).z;
    const b = vertexAt(3 * triangle + 1).z;
    const c = vertexAt(3 * triangle + 2).z;
    const fate = most(most(a, b), c) <= height ? TO_PIECE : least(least(a, b), c) < height ? TO_PIECE | STAYS : STAYS;
    triangleFates[triangle] = fate;
    pieceTriangles += i32(fate == TO_PIECE);
    borrowedTriangles += i32(fate == (TO_PIECE | STAYS));
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const before = vertexFates[corners[corner]];
      pieceVertices += fate & ~before & TO_PIECE;
      vertexFates[corners[corner]] = before | fate;
    }
  }
}

export function moveVertices(from: i32, to: i32): void {
  takenVertices.length = 0;
  for (let vertex = from; vertex < to; vertex++) {
    const fate = vertexFates[vertex];
    const own = vertices[vertex];
    if (fate == (TO_PIECE | STAYS)) {
      if (own.seam == 0) own.seam = newSeam();
      cutSeams.push(i32(own.seam));
    }
    if (fate & TO_PIECE) {
      const taken = takenVertices.add();
      taken.copyAll(own);
      // The debt is noted only once.
      if (fate & STAYS) taken.debt = 0;
      vertexTakenAs[vertex] = takenCount++;
    }
    if (fate & STAYS) {
      vertices[keptVertices].copyAll(own);
      crossings[keptVertices] = crossings[vertex];
      vertexKeptAs[vertex] = keptVertices++;
    }
  }
}

export function moveTriangles(from: i32, to: i32): void {
  takenCorners.length = 0;
  for (let triangle = from; triangle < to; triangle++) {
    const fate = triangleFates[triangle];
    if (fate & TO_PIECE) {
      const list = fate & STAYS ? borrowedCorners : takenCorners;
      const first = list.extend(3);
      for (let i = 0; i < 3; i++) list[first + i] = vertexTakenAs[corners[3 * triangle + i]];
    }
    if (fate & STAYS) {
      for (let i = 0; i < 3; i++) corners[3 * keptTriangles + i] = vertexKeptAs[corners[3 * triangle + i]];
      patchSizes[keptTriangles++] = patchSizes[triangle];
    }
  }
}

export function endCut(): void {
  vertices.length = crossings.length = keptVertices;
  corners.length = 3 * keptTriangles;
  patchSizes.length = keptTriangles;
}
