// The pieces in which a smooth mesh is simplified, and how simplified ones are put together to go on across their seams.
import type { Task } from '../core/task.js';

// A vertex is `VERTEX` numbers, as in ./kernels/surface.ts. The first three are its position in the frame.
/** 0xRRGGBB. */
export const COLOR = 3;
/** The volume that the mesh lacks around it. The number after it is its mark, which only the kernels read. */
export const DEBT = 4;
/** Above 0 if two pieces of the mesh have it, and then the same in both. */
export const SEAM = 6;
export const VERTEX = 7;

export interface Surface {
  vertices: Float64Array;
  /** Three vertices for each triangle, counter-clockwise from outside. */
  indices: Uint32Array;
}

/** Numbers the vertices of some triangles anew, in place, and copies those. `numbers` gets each one's new number, or −1. */
export function extract({ vertices, indices }: Surface, numbers: Int32Array): Surface {
  const used = new Uint32Array(Math.min(indices.length, numbers.fill(-1).length));
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    const vertex = indices[i];
    if (numbers[vertex] < 0) used[(numbers[vertex] = count++)] = vertex;
    indices[i] = numbers[vertex];
  }
  const own = new Float64Array(VERTEX * count);
  for (let vertex = 0; vertex < count; vertex++) {
    for (let i = 0; i < VERTEX; i++) own[VERTEX * vertex + i] = vertices[VERTEX * used[vertex] + i];
  }
  return { vertices: own, indices };
}

/** The triangles of a surface between two heights. */
export interface Piece extends Surface {
  /** Its vertices that are not on a seam lie between these, and must stay there so that no two pieces cross. */
  bottom: number;
  top: number;
  /** The same along y, for a strip of a larger piece. */
  front: number;
  back: number;
  /** Of a strip: the seams of that piece, which are in both of its own. */
  whole?: Pick<Piece, 'seamBelow' | 'seamAbove'>;
  /** The `SEAM` of the vertices that it shares with the piece below, and with the one above. */
  seamBelow: number[];
  seamAbove: number[];
  /** So many of its first triangles belong to the next piece, and reach down into this one. */
  borrowed: number;
  /** Once it has been simplified. */
  history?: History;
}

/** What it takes to simplify a piece further, and still hold it to the original. That one's vertices are among the piece's. */
export interface History {
  /** The original triangles, without the borrowed ones. */
  original: Uint32Array;
  /** For each vertex, the triangle that stands for it if it was taken out; else −1. */
  owners: Int32Array;
  /** For each vertex, the original one that it is or was moved from. */
  anchors: Int32Array;
  /** For each triangle, a bound on how far it is from the original. */
  errors: Float32Array;
  /** For each triangle, 1 if the original under it is no longer known. Then only that bound can allow a change. */
  isForgotten: Uint8Array;
}

export type Simplified = Piece & { history: History };

/** The `SEAM` of a vertex whose pieces have just been merged. */
const FREED = -1;

/** Pieces that follow each other, as one. Only its lowest seam and its highest are left. */
export async function merge(pieces: Simplified[], task: Task): Promise<Simplified> {
  const last = pieces[pieces.length - 1];
  const total = (count: (piece: Simplified) => number) => pieces.reduce((sum, piece) => sum + count(piece), 0);
  const ownFrom = (piece: Piece) => (piece === last ? 0 : piece.borrowed);
  const vertices = new Float64Array(total((piece) => piece.vertices.length));
  const indices = new Uint32Array(total((piece) => piece.indices.length - 3 * ownFrom(piece)));
  const history: History = {
    original: new Uint32Array(total((piece) => piece.history.original.length)),
    owners: new Int32Array(vertices.length / VERTEX),
    anchors: new Int32Array(vertices.length / VERTEX),
    errors: new Float32Array(indices.length / 3),
    isForgotten: new Uint8Array(indices.length / 3),
  };
  const onSeams = new Map<number, number>();
  let [firstVertex, firstTriangle, firstOriginal] = [0, 0, 0];
  // The last comes first, since the triangles that it has borrowed must.
  for (const piece of [...pieces].reverse()) {
    const { original, owners, anchors, errors, isForgotten } = piece.history;
    const skipped = ownFrom(piece);
    vertices.set(piece.vertices, VERTEX * firstVertex);
    const numbers = weldSeams(vertices, firstVertex, owners.length, onSeams);
    copyShifted(owners, firstTriangle - skipped, history.owners.subarray(firstVertex));
    copyShifted(anchors, firstVertex, history.anchors.subarray(firstVertex));
    copyRenumbered(piece.indices.subarray(3 * skipped), numbers, indices.subarray(3 * firstTriangle));
    copyRenumbered(original, numbers, history.original.subarray(firstOriginal));
    history.errors.set(errors.subarray(skipped), firstTriangle);
    history.isForgotten.set(isForgotten.subarray(skipped), firstTriangle);
    firstVertex += numbers.length;
    firstTriangle += errors.length - skipped;
    firstOriginal += original.length;
    await task.pause();
  }
  const { bottom, front, seamBelow } = pieces[0];
  const outer = new Set([...seamBelow, ...last.seamAbove]);
  for (const [id, vertex] of onSeams) if (!outer.has(id)) vertices[VERTEX * vertex + SEAM] = FREED;
  return { ...last, vertices, indices, bottom, front, seamBelow, history };
}

/** The numbers of `count` vertices from `first` on: their own, or that of the one in `onSeams` that has the same `SEAM`. */
function weldSeams(vertices: Float64Array, first: number, count: number, onSeams: Map<number, number>): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let own = first; own < first + count; own++) {
    const id = vertices[VERTEX * own + SEAM];
    const number = (numbers[own - first] = id > 0 ? (onSeams.get(id) ?? own) : own);
    if (id > 0) onSeams.set(id, number);
    if (number === own) continue;
    vertices[VERTEX * number + DEBT] += vertices[VERTEX * own + DEBT];
    // No triangle has this copy, and it must not keep the original around it from being forgotten.
    vertices[VERTEX * own + SEAM] = 0;
  }
  return numbers;
}

/** −1 stays as it is. */
function copyShifted(from: Int32Array, shift: number, to: Int32Array): void {
  for (let i = 0; i < from.length; i++) to[i] = from[i] < 0 ? -1 : from[i] + shift;
}

function copyRenumbered(from: Uint32Array, numbers: Uint32Array, to: Uint32Array): void {
  for (let i = 0; i < from.length; i++) to[i] = numbers[from[i]];
}

/** The original is kept in the cells of this size around a seam, in voxels. */
const CELL = 16;
/** Cells are numbered as if each axis had this many. If one has more, some share a number, and more is kept. */
const CELLS_PER_ROW = 1 << 10;

/** The same piece with its original only near its seams, where there is more to simplify. */
export async function forgetOriginal(piece: Simplified, task: Task): Promise<Simplified> {
  const { vertices, indices } = piece;
  const { original, owners, anchors, errors } = piece.history;
  const isNear = findNearSeams(vertices);
  const isKept = (vertex: number) => isNear[anchors[vertex]] > 0;
  const isForgotten = piece.history.isForgotten.slice();
  indices.forEach((vertex, corner) => isKept(vertex) || (isForgotten[(corner / 3) | 0] = 1));
  owners.forEach((owner, vertex) => owner < 0 || isKept(vertex) || (isForgotten[owner] = 1));

  await task.pause();
  const both = new Uint32Array(indices.length + original.length);
  both.set(indices);
  let end = indices.length;
  for (let at = 0; at < original.length; at += 3) {
    if (!isKept(original[at]) && !isKept(original[at + 1]) && !isKept(original[at + 2])) continue;
    for (let i = 0; i < 3; i++) both[end++] = original[at + i];
  }
  await task.pause();
  const numbers = new Int32Array(owners.length);
  const kept = extract({ vertices, indices: both.slice(0, end) }, numbers);
  await task.pause();
  const history: History = {
    original: kept.indices.subarray(indices.length),
    owners: new Int32Array(kept.vertices.length / VERTEX),
    anchors: new Int32Array(kept.vertices.length / VERTEX),
    errors,
    isForgotten,
  };
  numbers.forEach((number, vertex) => {
    if (number < 0) return;
    history.owners[number] = owners[vertex];
    history.anchors[number] = isKept(vertex) ? numbers[anchors[vertex]] : number;
  });
  return { ...piece, vertices: kept.vertices, indices: kept.indices.subarray(0, indices.length), history };
}

/** 1 for each vertex in a cell that has a vertex of a seam, or in one next to it. */
function findNearSeams(vertices: Float64Array): Uint8Array {
  const [row, slice] = [CELLS_PER_ROW, CELLS_PER_ROW ** 2];
  const placeOf = (at: number) => Math.floor(vertices[at] / CELL);
  const cellOf = (at: number) => placeOf(at) + row * placeOf(at + 1) + slice * placeOf(at + 2);
  const seamCells = new Set<number>();
  for (let at = 0; at < vertices.length; at += VERTEX) if (vertices[at + SEAM] > 0) seamCells.add(cellOf(at));
  const nearCells = new Set<number>();
  const around = [-slice, 0, slice].flatMap((z) => [-row, 0, row].flatMap((y) => [z + y - 1, z + y, z + y + 1]));
  for (const cell of seamCells) for (const step of around) nearCells.add(cell + step);
  const isNear = new Uint8Array(vertices.length / VERTEX);
  for (let vertex = 0; vertex < isNear.length; vertex++) if (nearCells.has(cellOf(VERTEX * vertex))) isNear[vertex] = 1;
  return isNear;
}
