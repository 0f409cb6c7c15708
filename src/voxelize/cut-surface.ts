// The surface of a mesh with parts to subtract. Each object keeps its own where no cut reaches, and gains the cuts' where
// they touch what is left of it.
import type { Triangles } from '../core/types.js';
import type { SurfaceRule } from '../grid/engine.js';
import { withPadding } from '../grid/grid.js';
import { snapBox, snapMesh } from '../grid/lattice.js';
import type { VoxelWindow } from '../grid/window.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { findBody, NOWHERE, type Setting } from '../solid/body.js';
import { combine } from '../solid/combine.js';
import { startRule, windowOf } from '../solid/named-rules.js';
import { objectsOf } from '../solid/objects.js';
import { spansOfPass } from '../solid/span-layers.js';
import { SpanList } from '../solid/span-list.js';
import { Spans } from '../solid/spans.js';

export async function cutSurface(
  mesh: IndexedMesh,
  rule: SurfaceRule,
  window: VoxelWindow,
  setting: Setting,
): Promise<Spans> {
  const { grid, engine, task } = setting;
  async function surfaceOf(triangles: Triangles): Promise<Spans> {
    const reach = snapBox(await meshBounds(triangles, task), grid);
    const own = windowOf(grid, reach);
    if (!own) return new Spans(NOWHERE);
    const pass = await startRule(rule, await snapMesh(triangles, grid, reach, task), grid, own, engine, task);
    return spansOfPass(pass, own, withPadding(grid).dims, task);
  }
  const centresOf = async (triangles: Triangles) =>
    (await findBody(triangles, await meshBounds(triangles, task), setting)).centres;

  const all = new SpanList(window);
  for (const { plain, cut } of await objectsOf(mesh, task)) {
    const own = await surfaceOf(plain);
    if (!cut) {
      await own.eachSpan(all, task);
      continue;
    }
    const [cutCentres, walls] = [await centresOf(cut), await surfaceOf(cut)];
    await (await combine(own.window, [own], [cutCentres, walls], task)).eachSpan(all, task);
    const remains = await combine(own.window, [await centresOf(plain)], [cutCentres], task);
    const visitStack = (x: number, y: number, bottom: number, top: number) => {
      for (let z = bottom; z < top; z++) if (remains.countInCube(x - 1, y - 1, z - 1, 3) > 0) all.add(x, y, z);
    };
    await (await combine(own.window, [walls], [], task)).eachSpan({ visitStack }, task);
  }
  return all.toSpans(task);
}
