// The fill `winding`, on any engine. With its holes capped, a mesh is closed, and its winding number is the whole number
// that `nonzero` counts. The mesh's own is that less the cap's. So the engine draws `nonzero` for the mesh, the cap, and
// corrections that take the cap's rounded winding number away again.
import { concatenate } from '../../core/concatenate.js';
import { ThreadTeam } from '../../core/threads/team.js';
import type { Vec3 } from '../../core/types.js';
import { perAxis } from '../../core/vector.js';
import type { Engine, Pass, Work } from '../../grid/engine.js';
import { toLattice, type Snapped } from '../../grid/lattice.js';
import { cutAlong, sideOf, withRange } from '../../grid/window.js';
import { LAYER_SLICES } from '../../volume/bits.js';
import { capHoles } from '../mend/cap-holes.js';
import { weld } from '../mend/topology.js';
import { correctionsKernel, triangleCount, withCorrections } from './corrections.js';
import { buildSources } from './sources.js';

/** Corrections are found for layer after layer, until there are this many to draw. */
const BATCH = 1 << 20;
/** Threads share a layer in up to this many strips of rows. The strips are the same for any number of threads. */
const STRIPS = 8;
const FEWEST_ROWS = 16;

export async function windingPass(mesh: Snapped, voxelSize: Vec3, engine: Engine, work: Omit<Work, 'lattice'>) {
  const { window, task } = work;
  const { indices: cap } = await capHoles(mesh, await weld(mesh, task), task);
  const indices = concatenate(Uint32Array, [mesh.indices, cap]);
  const closed = await toLattice({ ...mesh, indices }, work.dims, task);
  const scale = perAxis((axis) => voxelSize[axis] / Math.max(...voxelSize));
  const sources = await buildSources({ steps: mesh.steps, indices: cap }, scale, task);
  if (!sources) return engine.start('nonzero', { ...work, lattice: closed });

  const team = new ThreadTeam('corrections', correctionsKernel, { sources, scale }, task);
  const stripRows = Math.max(FEWEST_ROWS, 2 ** Math.ceil(Math.log2(sideOf(window, 1) / STRIPS)));
  const strips = cutAlong(window, 2, LAYER_SLICES).flatMap((layer) => cutAlong(layer, 1, stripRows));
  const results = team.map(strips, 2 * STRIPS);
  let nextStrip = 0;
  let batch: Pass | undefined;
  let batchTop = 0;

  async function startBatch(bottom: number): Promise<Pass> {
    const found: Int32Array[] = [];
    for (let triangles = 0; nextStrip < strips.length && (triangles < BATCH || strips[nextStrip][2] < batchTop);) {
      const runs = (await results.next()).value as Int32Array;
      found.push(runs);
      triangles += triangleCount(runs);
      batchTop = strips[nextStrip++][5];
    }
    if (nextStrip === strips.length) team.close();
    const lattice = withCorrections(closed, found);
    return engine.start('nonzero', { ...work, lattice, window: withRange(window, 2, bottom, batchTop) });
  }

  return {
    async draw(layer, data) {
      if (!batch || layer[2] >= batchTop) {
        batch?.dispose?.();
        batch = undefined;
        batch = await startBatch(layer[2]);
      }
      return batch.draw(layer, data);
    },
    dispose() {
      team.close();
      batch?.dispose?.();
    },
  } satisfies Pass;
}
