// No driver may change a volume. So before a context is trusted, it draws small jobs that are compared with the CPU's.
import { VoxelError } from '../../src/core/error.js';
import { hash3 } from '../../src/core/hash.js';
import { Task } from '../../src/core/task.js';
import type { Vec3 } from '../../src/core/types.js';
import { say } from '../../src/core/wording.js';
import { cpuEngine } from '../../src/cpu/engine.js';
import type { EngineRule, Pass, Work } from '../../src/grid/engine.js';
import { HALF_VOXEL, VOXEL_STEPS } from '../../src/grid/lattice-units.js';
import type { Lattice } from '../../src/grid/lattice.js';
import { layerWords } from '../../src/volume/bits.js';
import { hasHalfFloats, rendererName } from '../gl/context.js';
import { linkEngine, rulesOf } from './link.js';
import { gpuPass } from './pass.js';
import { COUNTABLE } from './slab.js';

/** For each context, the first rule that came out wrong, if any did. */
const verdicts = new WeakMap<WebGL2RenderingContext, Promise<EngineRule | undefined>>();

/** Throws `gpu-failed` unless the context gives the CPU's bits. Only its first call takes time. */
export async function checkDriver(gl: WebGL2RenderingContext): Promise<void> {
  const verdict = verdicts.get(gl) ?? findWrongRule(gl);
  verdicts.set(gl, verdict);
  // An error is no verdict: it may have been another job's, or a passing lack of memory.
  verdict.catch(() => verdicts.delete(gl));
  const wrong = await verdict;
  if (!wrong) return;
  const cause = `this GPU (${rendererName(gl)}) gave wrong voxels in a self-test of the rule "${wrong}"`;
  throw new VoxelError('gpu-failed', say`${cause}; use {engine: "cpu"}`);
}

async function findWrongRule(gl: WebGL2RenderingContext): Promise<EngineRule | undefined> {
  // Even within this grid, coordinates pass 16 bits.
  const dims: Vec3 = [270, 7, 37];
  const scattered = scatteredTriangles(dims);

  await linkEngine(gl);

  for (const rule of rulesOf(gl)) {
    const work = workOn(scattered, dims);
    const expected = await onlyLayer(await cpuEngine.start(rule, work), work);
    const found = await onlyLayer(await gpuPass(gl, rule, work), work);
    if (found.some((word, i) => word !== expected[i])) return rule;
  }
  if (!hasHalfFloats(gl)) return undefined;
  const cancelling = workOn(crowdedTriangles(), [2, 2, 1]);
  return (await onlyLayer(await gpuPass(gl, 'nonzero', cancelling), cancelling)).some(Boolean) ? 'nonzero' : undefined;
}

function workOn(lattice: Lattice, dims: Vec3): Work {
  return { lattice, dims, window: [0, 0, 0, ...dims], task: new Task('voxelize') };
}

async function onlyLayer(pass: Pass, { dims, window }: Work): Promise<Int32Array> {
  const data = new Int32Array(layerWords(dims));
  await pass.draw(window, data).finally(() => pass.dispose?.());
  return data;
}

/** Triangles around points of the grid, from a voxel wide to the largest there can be. Every third makes ties. */
function scatteredTriangles(dims: Vec3): Lattice {
  const triangles = 100;
  const points = new Int32Array(triangles * 9);
  for (let t = 0; t < triangles; t++) {
    const radius = VOXEL_STEPS << (t % 4 === 0 ? 4 + (t % 9) : t % 4);
    const tie = t % 3 === 0 ? -HALF_VOXEL : -1;
    for (let axis = 0; axis < 3; axis++) {
      const draw = (which: number, range: number) => (hash3(t, axis, which) >>> 1) % range;
      const centre = draw(0, dims[axis] * VOXEL_STEPS);
      const [p, q] = [1, 2].map((which) => draw(which, 2 * radius) - radius);
      [p, q, -p - q].forEach((offset, corner) => (points[t * 9 + corner * 3 + axis] = (centre + offset) & tie));
    }
  }
  return { points, indices: new Uint32Array(triangles * 3).map((_, i) => i) };
}

/** More copies of a triangle than a half float counts, and then as many reversed, which must cancel them. */
function crowdedTriangles(): Lattice {
  const copies = COUNTABLE + 50;
  const points = Int32Array.of(0, 0, 1, 2 * VOXEL_STEPS, 0, 1, 0, 2 * VOXEL_STEPS, 1);
  return { points, indices: new Uint32Array(copies * 6).map((_, i) => (i < copies * 3 ? i % 3 : 2 - (i % 3))) };
}
