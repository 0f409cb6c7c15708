// The jobs of the self-test, and what they must give.
import { hash3, mix } from '../../src/core/hash.js';
import { Task } from '../../src/core/task.js';
import type { Vec3 } from '../../src/core/types.js';
import type { Engine, EngineRule } from '../../src/grid/engine.js';
import { HALF_VOXEL, VOXEL_STEPS } from '../../src/grid/lattice-units.js';
import type { Lattice } from '../../src/grid/lattice.js';
import type { VoxelWindow } from '../../src/grid/window.js';
import { layerWords } from '../../src/volume/bits.js';

type Start = Engine['start'];

/** What `digestOf` gives on the CPU engine, which a page then need not load. test/node/self-test.test.js holds them to it. */
export const DIGESTS: Record<EngineRule, number> = {
  parity: -1456306752,
  nonzero: -204931333,
  vote: -596629806,
  conservative: -210047251,
  thin: -174534694,
  depth: 1863643408,
};

/** Even within this grid, coordinates pass 16 bits. */
const DIMS: Vec3 = [270, 7, 37];

/** A hash of the bits that a rule gives for scattered triangles. `mix` is one to one, so a single wrong word always shows. */
export async function digestOf(rule: EngineRule, start: Start): Promise<number> {
  const words = await onlyLayer(rule, scatteredTriangles(DIMS), DIMS, start);
  return words.reduce((digest, word) => mix(digest ^ word), words.length);
}

/** Whether copies of a triangle and as many reversed leave nothing, also where they are more than a half float counts. */
export async function cancels(copies: number, start: Start): Promise<boolean> {
  return !(await onlyLayer('nonzero', crowdedTriangles(copies), [2, 2, 1], start)).some(Boolean);
}

async function onlyLayer(rule: EngineRule, lattice: Lattice, dims: Vec3, start: Start): Promise<Int32Array> {
  const window: VoxelWindow = [0, 0, 0, ...dims];
  const pass = await start(rule, { lattice, dims, window, task: new Task('voxelize') });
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

function crowdedTriangles(copies: number): Lattice {
  const points = Int32Array.of(0, 0, 1, 2 * VOXEL_STEPS, 0, 1, 0, 2 * VOXEL_STEPS, 1);
  return { points, indices: new Uint32Array(copies * 6).map((_, i) => (i < copies * 3 ? i % 3 : 2 - (i % 3))) };
}
