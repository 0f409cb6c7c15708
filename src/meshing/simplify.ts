// Takes vertices out of a piece of a surface, for as long as it stays within a tolerance of the original, both ways.
// It sweeps over the vertices in stages that allow ever more deviation, so flat faces and straight edges go first and
// exactly. After the later stages, vertices move to repay the volume that curved faces have lost or gained.
import type { Task } from '../core/task.js';
import type { Kernel } from '../core/threads/kernel.js';
import { clamp } from '../core/vector.js';
import type { Frame } from './frame.js';
import { Kernels } from './kernels.js';
import type { Piece, Simplified } from './piece.js';
import { uncross } from './uncross.js';

export interface SimplifierSettings {
  frame: Frame;
  /** In the frame's unit. */
  tolerance: number;
  hasColors: boolean;
}

/** The cost of a collapse that each stage after the first allows, in tolerances. It is about twice the deviation. */
const STAGES = [0.6, 1.6, 4];
/** A triangle that the first stage leaves this wide, in voxels, lies on a flat face of the model, which nothing may tilt. */
const FLAT_FACE = 8;
const VERTICES_PER_STEP = 1 << 10;

export const simplifyKernel: Kernel<SimplifierSettings, Piece, Simplified> = async (settings, task) => (piece) =>
  simplify(piece, settings, task);

/** A piece that has a history is simplified further from its freed vertices on. */
export function simplify(piece: Piece, settings: SimplifierSettings, task: Task): Promise<Simplified> {
  return Kernels.use(settings.frame, task, async (kernels) => {
    const { wasm } = kernels;
    wasm.setTolerance(settings.tolerance, settings.hasColors);
    await load(kernels, piece);
    const given = kernels.triangleCount;
    await thinOut(kernels, wasm.exact.value);
    if (piece.history) wasm.markFlatFaces(given, FLAT_FACE);
    // The faces of a small model are smaller.
    else wasm.markFlatFaces(0, clamp(Math.sqrt(given) / 16, 1.5, FLAT_FACE));
    for (const stage of STAGES) {
      await thinOut(kernels, stage * settings.tolerance);
      if (stage !== STAGES[0]) await task.inSteps(wasm.startSweep(), VERTICES_PER_STEP, wasm.repayDebts);
    }
    wasm.endSweeps();
    await uncross(kernels);
    return unload(kernels, piece);
  });
}

/** Sweeps until no collapse of the allowed cost is left. */
async function thinOut(kernels: Kernels, allowed: number): Promise<void> {
  const { wasm, task } = kernels;
  for (let before = -1; before < kernels.triangleCount;) {
    before = kernels.triangleCount;
    await task.inSteps(wasm.startSweep(), VERTICES_PER_STEP, (from, to) => wasm.collapseVertices(from, to, allowed));
  }
}

async function load(kernels: Kernels, { vertices, indices, history, front, back, bottom, top }: Piece): Promise<void> {
  const { wasm } = kernels;
  const link = async (triangles: Uint32Array) => {
    await kernels.write(wasm.corners, triangles);
    wasm.startLinks();
    await kernels.overTriangles(wasm.linkTriangles);
  };
  await kernels.write(wasm.vertices, vertices);
  await link(history?.original ?? indices);
  wasm.keepOriginal();
  if (history) {
    await link(indices);
    for (const name of ['owners', 'anchors', 'errors', 'isForgotten'] as const)
      await kernels.write(wasm[name], history[name]);
  }
  wasm.setPieceBounds(front, back, bottom, top);
  wasm.startPiece(Boolean(history));
}

function unload(kernels: Kernels, piece: Piece): Simplified {
  const { wasm } = kernels;
  wasm.endPiece();
  return {
    ...piece,
    vertices: kernels.view(wasm.vertices, Float64Array).slice(),
    indices: kernels.view(wasm.corners, Uint32Array).slice(),
    history: {
      original: piece.history?.original ?? piece.indices.slice(3 * piece.borrowed),
      owners: kernels.view(wasm.owners, Int32Array).slice(),
      anchors: kernels.view(wasm.anchors, Int32Array).slice(),
      errors: kernels.view(wasm.errors, Float32Array).slice(),
      isForgotten: kernels.view(wasm.isForgotten, Uint8Array).slice(),
    },
  };
}
