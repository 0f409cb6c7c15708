// How every smooth mesh is made: marching cubes, a slice at a time; then, for each piece of some ten thousand triangles,
// finishing and simplifying; and last the joining of the pieces.
import type { Task } from '../core/task.js';
import { threadLimit } from '../core/threads/pool.js';
import { ThreadTeam } from '../core/threads/team.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { PieceJoiner } from './join-pieces.js';
import { MarchingCubes, type Samples } from './marching-cubes.js';
import { writePosition } from './output.js';
import type { Piece } from './piece.js';
import { simplifyKernel } from './simplify/simplifier.js';
import { stripsOf } from './strips.js';
import { COLOR, frameOf, upTo, VERTEX } from './surface.js';
import { Workpiece } from './workpiece.js';

export interface SmoothOptions {
  /** How far simplifying may move the mesh, in mesh units. Default: 0, which keeps every triangle. */
  tolerance?: number;
  /** 0xRRGGBB at a point of the world. */
  colorAt?(x: number, y: number, z: number): number;
}

/** How high a surface was at its last finishing, and how high it is now. */
export type Heights = [done: number, top: number];

/** What a kind of input brings to its mesh. */
export interface Shape {
  samples: Samples;
  /** Plays the slices from the bottom. At each value, `samples` can tell of the next one. */
  slices(): Iterable<unknown> | AsyncIterable<unknown>;
  /**
   * Improves what marching cubes has added to the surface, and tells which triangles are left, if not all.
   * What it leaves for its next call must stay within `OVERLAP` slices of `top`.
   */
  finish?(surface: Workpiece, heights: Heights): Promise<Uint32Array | undefined>;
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
  const { unit, clearance } = frameOf(header);
  const hasColors = Boolean(options.colorAt ?? shape.samples.color);
  const settings = { tolerance: (options.tolerance ?? 0) / unit, clearance, hasColors };
  const joiner = new PieceJoiner(header, settings, task);
  const team = new ThreadTeam('simplify', simplifyKernel, settings, task);
  const waiting: Piece[] = [];
  let triangles = 0;
  try {
    for await (const piece of piecesOf(header, shape, settings.tolerance > 0, task)) {
      if (options.colorAt) await paint(piece, header, options.colorAt, task);
      if (settings.tolerance === 0) {
        await joiner.add(piece);
        await task.pause();
        continue;
      }
      waiting.push(piece);
      triangles += piece.indices.length / 3;
      const isLast = piece.top === Infinity && piece.back === Infinity;
      if (!isLast) team.expect(Math.min(triangles / TRIANGLES_PER_MILLISECOND, waiting.length * 240));
      if (!isLast && waiting.length < Math.min(MOST_WAITING, 2 * threadLimit(task))) continue;
      for await (const simplified of team.map(waiting.splice(0))) await joiner.add(simplified);
    }
  } finally {
    team.close();
  }
  return joiner.finish();
}

async function* piecesOf(
  header: GridHeader,
  shape: Shape,
  limitsSize: boolean,
  task: Task,
): AsyncGenerator<Piece, void> {
  const frame = frameOf(header);
  const surface = new Workpiece();
  const cubes = new MarchingCubes(frame, shape.samples, surface, task);
  const finish = async (top: number) =>
    (await shape.finish?.(surface, [surface.bottom + OVERLAP * frame.spacing[2], top])) ?? upTo(surface.triangleCount);
  const inStrips = (piece: Piece) =>
    limitsSize && piece.indices.length / 3 > 3 * PIECE_TRIANGLES
      ? stripsOf(piece, PIECE_TRIANGLES, surface.newSeam, task)
      : [piece];
  let z = -1;
  let [lastCut, leftOver] = [0, 0];
  for await (const slice of shape.slices()) {
    void slice;
    await cubes.addSlice();
    task.report(++z / (header.dims[2] + 1));
    if (surface.triangleCount < leftOver + PIECE_TRIANGLES || z < lastCut + OVERLAP) continue;
    const { piece, numbers } = await surface.cut(
      await finish(z * frame.spacing[2]),
      (z - OVERLAP) * frame.spacing[2],
      task,
    );
    cubes.renumber(numbers);
    [lastCut, leftOver] = [z, surface.triangleCount];
    yield* inStrips(piece);
  }
  await cubes.addSlice();
  yield* inStrips((await surface.cut(await finish(Infinity), Infinity, task)).piece);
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
