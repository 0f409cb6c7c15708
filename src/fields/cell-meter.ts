// Measures the cells that triangles pass through. See kernels/coverage.ts for the method.
import type { Task } from '../core/task.js';
import { SHEET, type Faces } from '../solid/faces.js';
import { helperKernel, type StartTiles } from './team.js';
import type { Address, Wasm } from './wasm.js';

/** The numbers of a touched cell, in order. */
export const CELL = { column: 0, shadow: 1, under: 2, length: 3 } as const;

/** A mesh in the kernels' memory, in float64, which a wall far thinner than a voxel needs. */
interface SweptMesh {
  points: Address;
  indices: Address;
  count: number;
  /** The triangles from this one on are those of cuts. */
  counted: number;
}

export interface FractionPlan {
  mesh: SweptMesh;
  width: number;
  /** The most rows of a tile. */
  rows: number;
}

const STEP = 1 << 18;

/** Sheets hold nothing, and are left out. */
export async function storeFaces(
  wasm: Wasm,
  { positions, indices, roles, bodies }: Faces,
  task: Task,
): Promise<SweptMesh> {
  const mesh = {
    points: wasm.allocate(positions.byteLength),
    indices: wasm.allocate(indices.byteLength),
    count: 0,
    counted: 0,
  };
  new Float64Array(wasm.memory.buffer, mesh.points >>> 0, positions.length).set(positions);
  const stored = new Uint32Array(wasm.memory.buffer, mesh.indices >>> 0, indices.length);
  for (const isCut of bodies ? [0, 1] : [0]) {
    await task.inSteps(roles.length, STEP, (from, to) => {
      for (let triangle = from; triangle < to; triangle++) {
        if (roles[triangle] === SHEET || (bodies && (bodies[triangle] & 1) !== isCut)) continue;
        for (let corner = 0; corner < 3; corner++) stored[3 * mesh.count + corner] = indices[3 * triangle + corner];
        mesh.count++;
      }
    });
    if (!isCut) mesh.counted = mesh.count;
  }
  return mesh;
}

/** A tile gives the touched cells of each of its slices. One at the bottom starts with all that lies under the grid. */
export const startCovering: StartTiles<FractionPlan, Float64Array[]> = async (wasm, { mesh, width, rows }, task) => {
  const { points, indices, count, counted } = mesh;
  const sums = wasm.setSweep(points, indices, count, counted, width, rows) >>> 0;
  await task.inSteps(count, STEP, wasm.findSlices);
  return async ({ z0, z1, y0, y1 }) => {
    const slices: Float64Array[] = [];
    for (let z = z0 === 0 ? -1 : z0; z < z1; z++) {
      wasm.startRows(z, y0, y1);
      for (let next = 0; next < count; await task.pause()) next = wasm.coverRows(next, STEP / 4);
      slices.push(new Float64Array(wasm.memory.buffer, sums, wasm.touchedCells() * CELL.length).slice());
    }
    return slices;
  };
};

export const fractionKernel = helperKernel(startCovering);
