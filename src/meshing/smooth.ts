// How every smooth mesh is made: marching cubes, a slice at a time; then, for each piece of some ten thousand triangles,
// finishing and simplifying; and last the joining of the pieces.
import type { Task } from '../core/task.js';
import { threadLimit } from '../core/threads/pool.js';
import { ThreadTeam } from '../core/threads/team.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { frameOf, type Frame } from './frame.js';
import { PieceJoiner } from './join-pieces.js';
import { Kernels, type Host } from './kernels.js';
import { writePosition } from './output.js';
import { COLOR, VERTEX, type Piece } from './piece.js';
import { simplifyKernel } from './simplify.js';
import { stripsOf } from './strips.js';
import { Workpiece } from './workpiece.js';

export interface SmoothOptions {
  /** How far simplifying may move the mesh, in mesh units. Default: 0, which keeps every triangle. */
  tolerance?: number;
  /** 0xRRGGBB at a point of the world. */
  colorAt?(x: number, y: number, z: number): number;
}

/** How high a surface was at its last finishing, and how high it is now. */
export type Heights = [done: number, top: number];

/** What a kind of input brings to its mesh. One with no `crossing` is a field, whose slices the kernels hold. */
export interface Shape extends Pick<Host, 'crossing' | 'color'> {
  /** Whether inside voxels that touch only along an edge may be joined, where the crossings around that edge say so. */
  joinsDiagonals?: boolean;
  /** Whether each cube notes what it lacks of its voxels' volume. */
  notesDebts?: boolean;
  /** Marks the inside voxels of each slice, from the bottom, and yields after each. */
  slices(workpiece: Workpiece): AsyncIterable<void>;
  /** May move the vertices from `firstVertex` on, which are those of the last slice, before they get triangles. */
  refine?(kernels: Kernels, firstVertex: number): Promise<void>;
  /** Improves what marching cubes has added. What it leaves for its next call must stay within `OVERLAP` slices of `top`. */
  finish?(kernels: Kernels, heights: Heights): Promise<void>;
}

/** So many slices stay in the workpiece at a cut. */
const OVERLAP = 7;
/** Smaller pieces have more seams, which are simplified less. Larger ones leave the caches, and threads without work. */
const PIECE_TRIANGLES = 80_000;
const TRIANGLES_PER_MILLISECOND = 300;
/** Pieces wait until so many threads can have one each. */
const MOST_WAITING = 8;
const VERTICES_PER_STEP = 256;

export async function smoothMesh(
  header: GridHeader,
  shape: Shape,
  options: SmoothOptions,
  task: Task,
): Promise<IndexedMesh> {
  const frame = frameOf(header);
  const hasColors = Boolean(options.colorAt ?? shape.color);
  const settings = { frame, tolerance: (options.tolerance ?? 0) / frame.unit, hasColors };
  const joiner = new PieceJoiner(header, settings, task);
  const team = new ThreadTeam('simplify', simplifyKernel, settings, task);
  const waiting: Piece[] = [];
  let triangles = 0;

  async function simplifyInTime(piece: Piece): Promise<void> {
    waiting.push(piece);
    triangles += piece.indices.length / 3;
    const isLast = piece.top === Infinity && piece.back === Infinity;
    if (!isLast) team.expect(Math.min(triangles / TRIANGLES_PER_MILLISECOND, waiting.length * 240));
    if (!isLast && waiting.length < Math.min(MOST_WAITING, 2 * threadLimit(task))) return;
    for await (const simplified of team.map(waiting.splice(0))) await joiner.add(simplified);
  }

  await Kernels.use(frame, task, async (kernels) => {
    for await (const piece of piecesOf(shape, frame, kernels)) {
      if (options.colorAt) await paint(piece, header, options.colorAt, task);
      if (settings.tolerance === 0) await joiner.add(piece);
      else if (piece.indices.length / 3 <= 3 * PIECE_TRIANGLES) await simplifyInTime(piece);
      else
        for await (const strip of stripsOf(piece, PIECE_TRIANGLES, kernels.wasm.newSeam, task))
          await simplifyInTime(strip);
    }
  }).finally(() => team.close());
  return joiner.finish();
}

async function* piecesOf(shape: Shape, frame: Frame, kernels: Kernels): AsyncGenerator<Piece, void> {
  const { wasm, task } = kernels;
  const { crossing, color, notesDebts = false, joinsDiagonals = false } = shape;
  const workpiece = new Workpiece(kernels, frame);
  const sliceHeight = frame.spacing[2];

  /** Meshes the cubes between the slice that has been marked and the one below it. */
  async function addSlice(): Promise<void> {
    const firstVertex = kernels.vertexCount;
    await workpiece.overRows('cubes', wasm.addVertices);
    if (kernels.vertexCount > firstVertex) await shape.refine?.(kernels, firstVertex);
    await workpiece.overRows('cubes', wasm.addCubes);
  }

  async function finishAndCut(top: number): Promise<Piece> {
    wasm.startEdits();
    await shape.finish?.(kernels, [workpiece.bottom + OVERLAP * sliceHeight, top * sliceHeight]);
    return workpiece.cut((top - OVERLAP) * sliceHeight);
  }

  kernels.host = { crossing, color };
  wasm.startCubes(!crossing, Boolean(color), notesDebts, joinsDiagonals);
  wasm.startSlice();
  let [z, lastCut, leftOver] = [0, 0, 0];
  for await (const marked of shape.slices(workpiece)) {
    void marked;
    await addSlice();
    task.report(z / (frame.dims[2] + 1));
    if (kernels.triangleCount >= leftOver + PIECE_TRIANGLES && z >= lastCut + OVERLAP) {
      yield await finishAndCut(z);
      [lastCut, leftOver] = [z, kernels.triangleCount];
    }
    z++;
    wasm.startSlice();
  }
  // One more slice, with nothing inside, closes the top.
  await addSlice();
  yield await finishAndCut(Infinity);
}

async function paint(
  { vertices }: Piece,
  header: GridHeader,
  colorAt: NonNullable<SmoothOptions['colorAt']>,
  task: Task,
) {
  const [sx, sy, sz] = frameOf(header).spacing;
  const point = new Float64Array(3);
  await task.inSteps(vertices.length, VERTEX * VERTICES_PER_STEP, (from, to) => {
    for (let at = from; at < to; at += VERTEX) {
      writePosition(header.affine, vertices[at] / sx, vertices[at + 1] / sy, vertices[at + 2] / sz, point, 0);
      vertices[at + COLOR] = colorAt(point[0], point[1], point[2]);
    }
  });
}
