// Shares a field's heavy work between threads. The calling thread builds the trees, and each helper gets a copy of its
// WebAssembly memory, in which all addresses stay the same.
import { nextTurn, type Task } from '../core/task.js';
import { spansOf } from '../core/threads/in-pieces.js';
import type { Kernel, KernelName } from '../core/threads/kernel.js';
import { ThreadTeam } from '../core/threads/team.js';
import type { Vec3 } from '../core/types.js';
import type { FieldSlab } from '../volume/field-stream.js';
import { stackSlices, type RunningSlice } from './slabs.js';
import { loadWasm, releaseWasm, type Wasm } from './wasm.js';
import type { FieldWork } from './work.js';

/** Some whole rows of some slices, without the upper ends. */
export interface Tile {
  z0: number;
  z1: number;
  y0: number;
  y1: number;
}

/** Sets up the work on one thread. What it gives for a tile may depend on nothing that was done before. */
export type StartTiles<Plan, Result> = (wasm: Wasm, plan: Plan, task: Task) => Promise<(tile: Tile) => Promise<Result>>;

export interface HelperInput<Plan> {
  memory: Uint8Array;
  plan: Plan;
}

/** The kernel of src/api/kernels.ts that does the same on a helper. */
export function helperKernel<Plan, Result>(start: StartTiles<Plan, Result>): Kernel<HelperInput<Plan>, Tile, Result> {
  return async ({ memory, plan }, task) => start(await loadWasm(memory), plan, task);
}

/**
 * Each tile with its result, in order. `name` is that of the helpers' kernel, and `milliseconds` a low guess at the time on
 * one thread. It is the last to use `wasm`.
 */
export async function* workOnTiles<Plan, Result>(
  name: KernelName,
  start: StartTiles<Plan, Result>,
  wasm: Wasm,
  plan: Plan,
  tiles: Tile[],
  task: Task,
  milliseconds = 0,
): AsyncGenerator<[Tile, Result], void> {
  const used = wasm.allocate(0) >>> 0;
  const input = {
    plan,
    // A message would take the whole buffer of a view.
    get memory() {
      return new Uint8Array(wasm.memory.buffer, 0, used).slice();
    },
  };
  const team = new ThreadTeam<HelperInput<Plan>, Tile, Result>(name, () => start(wasm, plan, task), input, task);
  try {
    team.expect(milliseconds);
    let index = 0;
    for await (const result of team.map(tiles)) yield [tiles[index++], result];
  } finally {
    team.close();
    releaseWasm(wasm);
  }
}

/** Cuts a grid into tiles of `depth` slices and `rows` rows, bottom to top. */
export function tilesOf([, ny, nz]: Vec3, depth: number, rows: number): Tile[] {
  return spansOf(nz, depth).flatMap(([z0, z1]) => spansOf(ny, rows).map(([y0, y1]) => ({ z0, z1, y0, y1 })));
}

/** Lets `write` put each tile's result into its slab of `slices`, and passes on the slabs that are done. */
export async function* writeTiles<Result>(
  slices: AsyncIterable<RunningSlice>,
  results: AsyncGenerator<[Tile, Result], void>,
  { header: { dims }, memory, task }: FieldWork,
  write: (slab: FieldSlab, tile: Tile, result: Result) => Promise<void>,
): AsyncGenerator<FieldSlab> {
  // The first result sets the helpers going.
  const early = [await results.next()];
  try {
    for (; memory.isPending?.() && !early.at(-1)?.done; await nextTurn()) early.push(await results.next());
    for await (const slab of stackSlices(slices, dims, memory, task)) {
      for (let next; !(next = early.shift() ?? (await results.next())).done;) {
        const [tile, result] = next.value;
        await write(slab, tile, result);
        if (tile.z1 === slab.z + slab.depth && tile.y1 === dims[1]) break;
      }
      yield slab;
    }
  } finally {
    await results.return();
  }
}
