// One slice can hold millions of triangles, as the underside of a print does. Such a piece is simplified in strips along x.
import type { Task } from '../core/task.js';
import { cornersOf } from '../geometry/triangle.js';
import { DEBT, extract, SEAM, VERTEX, type Piece } from './piece.js';

const TRIANGLES_PER_STEP = 1 << 17;

/** Strips of about `size` triangles, from the front. `newSeam` gives a `SEAM` that no vertex has. */
export async function* stripsOf(piece: Piece, size: number, newSeam: () => number, task: Task): AsyncGenerator<Piece> {
  const { vertices, indices, borrowed } = piece;
  const count = indices.length / 3;
  const { stripOfRow, backs } = await chooseCuts(piece, size, task);
  /** For each strip, its own triangles, and those of later strips that reach into it. */
  const own = backs.map((): number[] => []);
  const lent = backs.map(() => Array.from({ length: borrowed }, (_, triangle) => triangle));
  /** For each vertex, the first strip that has it, and the last. */
  const firsts = new Uint16Array(vertices.length / VERTEX).fill(backs.length);
  const lasts = new Uint16Array(firsts.length);
  await task.inSteps(count - borrowed, TRIANGLES_PER_STEP, (from, to) => {
    for (let triangle = borrowed + from; triangle < borrowed + to; triangle++) {
      const first = stripOfRow[rowOf(piece, triangle, Math.min)];
      const last = stripOfRow[rowOf(piece, triangle, Math.max)];
      own[last].push(triangle);
      for (let strip = first; strip < last; strip++) lent[strip].push(triangle);
      for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        firsts[indices[corner]] = Math.min(first, firsts[indices[corner]]);
        lasts[indices[corner]] = Math.max(last, lasts[indices[corner]]);
      }
    }
  });
  const shared: number[] = [];
  firsts.forEach((first, vertex) => first < lasts[vertex] && shared.push(vertex));
  for (const vertex of shared) vertices[VERTEX * vertex + SEAM] ||= newSeam();

  const numbers = new Int32Array(firsts.length);
  const { bottom, top, seamBelow, seamAbove } = piece;
  const outer = [...seamBelow, ...seamAbove];
  for (const [strip, back] of backs.entries()) {
    const open = shared.filter((vertex) => firsts[vertex] <= strip && strip < lasts[vertex]);
    yield {
      ...extract({ vertices, indices: cornersOf(indices, lent[strip].concat(own[strip])) }, numbers),
      ...{ bottom, top, front: backs[strip - 1] ?? -Infinity, back, borrowed: lent[strip].length },
      seamBelow: outer,
      seamAbove: outer.concat(open.map((vertex) => vertices[VERTEX * vertex + SEAM])),
      whole: { seamBelow, seamAbove },
    };
    for (const vertex of open) vertices[VERTEX * vertex + DEBT] = 0;
    own[strip] = [];
    await task.pause();
  }
}

/** Rows are one unit of the frame wide, and row 0 starts at the border, before the first centre. */
function rowOf({ vertices, indices }: Piece, triangle: number, pick: typeof Math.min): number {
  const at = 3 * triangle;
  const y = pick(
    vertices[VERTEX * indices[at] + 1],
    vertices[VERTEX * indices[at + 1] + 1],
    vertices[VERTEX * indices[at + 2] + 1],
  );
  return Math.max(0, Math.floor(y) + 1);
}

/** The strip of each row, and the y at which each strip ends. */
async function chooseCuts(piece: Piece, size: number, task: Task) {
  const counts: number[] = [];
  await task.inSteps(piece.indices.length / 3, TRIANGLES_PER_STEP, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) {
      const row = rowOf(piece, triangle, Math.max);
      while (counts.length <= row) counts.push(0);
      counts[row]++;
    }
  });
  const backs: number[] = [];
  let sum = 0;
  const stripOfRow = counts.map((count, row) => {
    if (sum >= size) backs.push(row - 1);
    sum = (sum >= size ? 0 : sum) + count;
    return backs.length;
  });
  return { stripOfRow, backs: [...backs, Infinity] };
}
