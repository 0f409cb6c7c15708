// A mesh as the solid that it stands for: a union of objects, each of which may have something cut out of it.
import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { isCut, partRanges, type PartRange } from '../mesh/parts.js';

export interface CutObject {
  plain: Triangles;
  cut?: Triangles;
}

/** Each object that has a cut, and then all other parts together. */
export async function objectsOf(mesh: IndexedMesh, task: Task): Promise<CutObject[]> {
  if (!mesh.parts?.some(isCut)) return [{ plain: mesh }];
  const parts = partRanges(mesh).filter(({ triangles }) => triangles > 0);
  const cutObjects = new Map(parts.filter(isCut).map(({ object }) => [object, [] as PartRange[]]));
  const uncut: PartRange[] = [];
  for (const part of parts) (cutObjects.get(part.object) ?? uncut).push(part);

  const objects: CutObject[] = [];
  for (const group of [...cutObjects.values(), uncut]) {
    const [plain, cuts] = [group.filter((part) => !part.subtract), group.filter(isCut)];
    if (plain.length === 0) continue;
    objects.push({
      plain: await trianglesOf(mesh, plain, task),
      cut: cuts.length > 0 ? await trianglesOf(mesh, cuts, task) : undefined,
    });
  }
  return objects;
}

/** With vertices of their own, so that a small part does not pay for those of the whole mesh. */
export async function trianglesOf(mesh: Triangles, parts: PartRange[], task: Task): Promise<Triangles> {
  const indices = new Uint32Array(3 * parts.reduce((sum, part) => sum + part.triangles, 0));
  const positions = new Float64Array(3 * indices.length);
  let vertex = 0;
  for (const part of parts) {
    await task.inSteps(part.triangles * 3, 1 << 18, (from, to) => {
      for (let corner = part.from * 3 + from; corner < part.from * 3 + to; corner++, vertex++) {
        indices[vertex] = vertex;
        for (let a = 0; a < 3; a++) positions[vertex * 3 + a] = mesh.positions[mesh.indices[corner] * 3 + a];
      }
    });
  }
  return { positions, indices };
}
