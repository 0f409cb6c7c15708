// Measures the cells that triangles pass through. See kernels/coverage.ts for the method.
import type { Task } from '../core/task.js';
import { SHEET, type Faces } from '../solid/faces.js';
import { helperKernel, type StartTiles } from './team.js';
import { stored, type Wasm } from './wasm.js';

/** The numbers of a touched cell, in order. */
export const CELL = { column: 0, shadow: 1, under: 2, length: 3 } as const;

interface FractionPlan {
  mesh: Awaited<ReturnType<typeof storeFaces>>;
  width: number;
  /** The most rows of a tile. */
  rows: number;
}

const STEP = 1 << 18;

/** 1 for a triangle that adds to the winding number, 0 for a cut's, which is left to the lines, and −1 for a sheet. */
export function weightsOf({ roles, bodies }: Faces): Int8Array {
  const weights = new Int8Array(roles.length);
  for (let i = 0; i < roles.length; i++) weights[i] = roles[i] === SHEET ? -1 : bodies ? ~bodies[i] & 1 : 1;
  return weights;
}

/** They stay in float64, which a wall far thinner than a voxel needs. */
export async function storeFaces(wasm: Wasm, faces: Faces, task: Task) {
  const [{ positions, indices }, weights] = [faces, weightsOf(faces)];
  const copy = (numbers: ArrayBufferView) => stored(wasm, numbers, task);
  const count = weights.length;
  return { points: await copy(positions), indices: await copy(indices), weights: await copy(weights), count };
}

/** A tile gives the touched cells of each of its slices. One at the bottom starts with all that lies under the grid. */
export const startCovering: StartTiles<FractionPlan, Float64Array[]> = async (wasm, { mesh, width, rows }, task) => {
  const { points, indices, weights, count } = mesh;
  const sums = wasm.setSweep(points, indices, weights, width, rows) >>> 0;
  wasm.newSlices(count);
  await task.inSteps(count, STEP, wasm.findSlices);
  return async ({ z0, z1, y0, y1 }) => {
    const slices: Float64Array[] = [];
    for (let z = z0 === 0 ? -1 : z0; z < z1; z++) {
      wasm.startRows(z, y0, y1);
      for (let next = 0; next >= 0; await task.pause()) next = wasm.coverRows(next, STEP / 4);
      slices.push(new Float64Array(wasm.memory.buffer, sums, wasm.touchedCells() * CELL.length).slice());
    }
    return slices;
  };
};

export const fractionKernel = helperKernel(startCovering);
