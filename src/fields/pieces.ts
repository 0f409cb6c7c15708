// Large triangles are cut into pieces before they go into a tree. The box of a long slanted one would hold mostly air,
// and float32 would blur one that starts far away.
import type { Task } from '../core/task.js';
import { Polygon } from '../geometry/polygon.js';
import type { Frame } from './frame.js';
import { normalOf, TriangleList } from './tree.js';

/** A piece's longest side, where the budget allows. */
export const PIECE_SIZE = 8;
/** A large surface gets larger pieces, so that cutting adds about this many at most. */
const MOST_PIECES = 300_000;

const STEP = 1 << 14;

/** Triangles in a frame. */
export interface FrameMesh {
  positions: Float64Array;
  indices: Uint32Array;
}

/** The longest side of the box around the triangle whose first index is at `at`. */
function longestSide({ positions, indices }: FrameMesh, at: number): number {
  let longest = 0;
  for (let axis = 0; axis < 3; axis++) {
    const a = positions[indices[at] * 3 + axis];
    const b = positions[indices[at + 1] * 3 + axis];
    const c = positions[indices[at + 2] * 3 + axis];
    // On a line, the three distances between three points add up to twice their span.
    const side = (Math.abs(a - b) + Math.abs(b - c) + Math.abs(c - a)) / 2;
    if (side > longest) longest = side;
  }
  return longest;
}

/** The triangles that are measured for the choice of a size, at most. */
const MOST_MEASURED = 100_000;

/** Roughly what a mesh has within the grid. */
export interface MeshMeasures {
  count: number;
  area: number;
  /** The sum of its triangles' longest sides. */
  length: number;
  /** The least size of its pieces that keeps to the budget. */
  leastSize: number;
}

export async function measureMesh(mesh: FrameMesh, frame: Frame, task: Task): Promise<MeshMeasures> {
  const polygon = new Polygon();
  const count = mesh.indices.length / 3;
  const stride = Math.ceil(count / MOST_MEASURED);
  let [area, length, largeLength] = [0, 0, 0];
  await task.inSteps(count, STEP, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) {
      // A few of the small triangles stand for all of them, but one large triangle can outweigh the rest.
      const isLarge = longestSide(mesh, triangle * 3) > PIECE_SIZE;
      if (!isLarge && triangle % stride !== 0) continue;
      polygon.setToTriangle(mesh, triangle);
      const side = sideWithinGrid(polygon, frame);
      const whole = normalOf(polygon.points, 0) / 2;
      area += (whole < side * side ? whole : side * side) * (isLarge ? 1 : stride);
      length += side * (isLarge ? 1 : stride);
      if (isLarge) largeLength += side;
    }
  });
  return { count, area, length, leastSize: Math.max(Math.sqrt(area / MOST_PIECES), largeLength / MOST_PIECES) };
}

/** The longest side of what the polygon's box and the grid share. */
function sideWithinGrid(polygon: Polygon, { half }: Frame): number {
  let longest = 0;
  for (let a = 0; a < 3; a++) {
    const side = Math.min(polygon.highest(a), half[a]) - Math.max(polygon.lowest(a), -half[a]);
    if (!(side >= 0)) return 0;
    longest = Math.max(longest, side);
  }
  return longest;
}

/** The triangles in the frame, with no side of a box longer than `size`. Away from the grid they may be longer. */
export async function cutIntoPieces(mesh: FrameMesh, frame: Frame, size: number, task: Task): Promise<TriangleList> {
  const { positions, indices } = mesh;
  const count = indices.length / 3;
  const pieces = new TriangleList(count);
  // The polygons that wait are the first `waiting`. The others are spare.
  const stack = [new Polygon()];
  let waiting = 0;
  let next = 0;

  function cutSome(): void {
    for (let work = 0; work < STEP && (waiting > 0 || next < count); work++) {
      if (waiting === 0) {
        const at = 3 * next++;
        if (longestSide(mesh, at) <= size) {
          pieces.add(positions, indices[at] * 3, indices[at + 1] * 3, indices[at + 2] * 3);
          continue;
        }
        stack[waiting++].setToTriangle(mesh, at / 3);
      }
      const polygon = stack[waiting - 1];
      const axis = axisToCut(polygon, frame, size);
      if (axis < 0) {
        for (let corner = 6; corner < polygon.length; corner += 3) pieces.add(polygon.points, 0, corner - 3, corner);
        waiting--;
        continue;
      }
      const below = (stack[waiting] ??= new Polygon());
      const above = (stack[waiting + 1] ??= new Polygon());
      polygon.splitOnAxis(axis, polygon.lowest(axis) / 2 + polygon.highest(axis) / 2, below, above);
      stack[waiting - 1] = above;
      stack[++waiting] = polygon;
    }
  }

  while (waiting > 0 || next < count) {
    cutSome();
    await task.pause();
  }
  return pieces;
}

/** The axis of the polygon's longest side, or −1 if it is short enough. */
function axisToCut(polygon: Polygon, frame: Frame, size: number): number {
  let axis = -1;
  let longest = 0;
  let gap = 0;
  for (let a = 0; a < 3; a++) {
    const low = polygon.lowest(a);
    const high = polygon.highest(a);
    gap = Math.max(gap, low - frame.half[a], -frame.half[a] - high);
    if (!(high - low > longest)) continue;
    longest = high - low;
    axis = a;
  }
  return longest > size + gap && longest < Infinity ? axis : -1;
}
