// The share of each cell that is inside. A cell that no face meets is whole or empty, as its centre is. The others have
// the exact volume under their triangles, except where that is not the solid's, and lines are counted instead.
import type { FieldData } from '../volume/field.js';
import type { FieldSlab } from '../volume/field-stream.js';
import { CELL, startCovering, storeFaces } from './cell-meter.js';
import { CountedShares } from './counted-shares.js';
import { stackSlices, twoValuedSlices } from './slabs.js';
import { tilesOf, workOnTiles, writeTiles } from './team.js';
import { loadWasm } from './wasm.js';
import type { FieldWork } from './work.js';

/** Less than this is what rounding leaves of sums that cancel. */
const NOISE = 1e-9;
/** The most columns of a tile. One triangle that covers them all is the longest work that cannot pause. */
const TILE_COLUMNS = 1 << 19;

export async function* fractionSlabs(work: FieldWork): AsyncGenerator<FieldSlab> {
  const { memory, task } = work;
  const { dims } = work.header;
  const [nx, ny] = dims;
  const wasm = await loadWasm();
  const solid = await work.findSolid();
  work.prepared(0.5);
  const counted = solid.doubts.isEmpty ? undefined : await CountedShares.of(solid, dims, task);
  const rows = Math.min(ny, Math.floor(TILE_COLUMNS / nx));
  const plan = { mesh: await storeFaces(wasm, solid.faces, task), width: nx, rows };
  /** For each column, the shadow of all triangles so far. */
  const shadows = new Float64Array(nx * ny);

  /** Adds cells to `shadows`, and writes their shares into `slice`, if they lie in one. It gives the sum of those. */
  function writeCells(cells: Float64Array, z: number, slice?: FieldData): number {
    let sum = 0;
    for (let at = 0; at < cells.length; at += CELL.length) {
      const column = cells[at + CELL.column] | 0;
      const covered = Math.abs((shadows[column] += cells[at + CELL.shadow]) - cells[at + CELL.under]);
      if (!slice) continue;
      const share = counted ? counted.shareOf(column, z, covered) : covered;
      sum += slice[column] = share < NOISE ? 0 : Math.min(1, share);
    }
    return sum;
  }

  const whole = stackSlices(twoValuedSlices(solid.centres, dims, 0, 1, task), dims, memory, task);
  const covered = workOnTiles('fraction', startCovering, wasm, plan, tilesOf(dims, memory.depth, rows), task);
  work.findings.isEmpty = solid.centres.count === 0;
  yield* writeTiles(whole, covered, dims, async (slab, { z1 }, slices) => {
    for (const [i, cells] of slices.entries()) {
      const z = z1 - slices.length + i;
      const slice = z < 0 ? undefined : slab.data.subarray((z - slab.z) * nx * ny);
      if (writeCells(cells, z, slice) > 0) work.findings.isEmpty = false;
      await task.pause();
    }
  });
}
