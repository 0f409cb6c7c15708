// The share of each cell that is inside. A cell that no face meets is whole or empty, as its centre is. The others have
// the exact volume under their triangles, except where that is not the solid's, and lines are counted instead.
import type { FieldSlab } from '../volume/field-stream.js';
import { startCovering, storeFaces } from './cell-meter.js';
import { Shares } from './shares.js';
import { twoValuedSlices } from './slabs.js';
import { tilesOf, workOnTiles, writeTiles } from './team.js';
import { loadWasm } from './wasm.js';
import type { FieldWork } from './work.js';

/** The most columns of a tile. One triangle that covers them all is the longest work that cannot pause. */
const TILE_COLUMNS = 1 << 19;

export async function* fractionSlabs(work: FieldWork): AsyncGenerator<FieldSlab> {
  const { memory, task } = work;
  const { dims } = work.header;
  const [nx, ny] = dims;
  const wasm = await loadWasm();
  const solid = await work.findSolid();
  work.prepared(0.5);
  const shares = await Shares.of(solid, dims, task);
  const rows = Math.min(ny, Math.floor(TILE_COLUMNS / nx));
  const plan = { mesh: await storeFaces(wasm, solid.faces, task), width: nx, rows };

  const whole = twoValuedSlices(solid.centres, dims, 0, 1, task);
  const covered = workOnTiles('fraction', startCovering, wasm, plan, tilesOf(dims, memory.depth, rows), task);
  work.findings.isEmpty = solid.centres.count === 0;
  yield* writeTiles(whole, covered, work, async (slab, { z1 }, slices) => {
    for (const [i, cells] of slices.entries()) {
      const z = z1 - slices.length + i;
      const slice = z < 0 ? undefined : slab.data.subarray((z - slab.z) * nx * ny);
      if (shares.write(cells, z, slice) > 0) work.findings.isEmpty = false;
      await task.pause();
    }
  });
}
