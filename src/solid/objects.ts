// A mesh as the solid that it stands for: a union of objects, each of which may have something cut out of it.
import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import type { VoxelWindow } from '../grid/window.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { PartPicker } from '../mesh/part-picker.js';
import { isCut, partRanges, type PartRange } from '../mesh/parts.js';
import { findBody, NOWHERE, type FoundBody, type Setting } from './body.js';
import { combine } from './combine.js';
import type { Faces } from './faces.js';
import { SpanList } from './span-list.js';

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

  const picker = new PartPicker(mesh);
  const objects: CutObject[] = [];
  for (const group of [...cutObjects.values(), uncut]) {
    const [plain, cuts] = [group.filter((part) => !part.subtract), group.filter(isCut)];
    if (plain.length === 0) continue;
    objects.push({
      plain: await picker.pick(plain, task),
      cut: cuts.length > 0 ? await picker.pick(cuts, task) : undefined,
    });
  }
  return objects;
}

/** Each object's plain parts less its cuts, all united. */
export async function findCutBody(mesh: IndexedMesh, setting: Setting): Promise<FoundBody> {
  const { task } = setting;
  const bodyOf = async (triangles: Triangles) => findBody(triangles, await meshBounds(triangles, task), setting);
  const objects: { plain: FoundBody; cut?: FoundBody }[] = [];
  for (const { plain, cut } of await objectsOf(mesh, task))
    objects.push({ plain: await bodyOf(plain), cut: cut && (await bodyOf(cut)) });
  if (objects.length === 1 && !objects[0].cut) return objects[0].plain;

  const windows = objects.map(({ plain }) => plain.centres.window).filter((window) => window !== NOWHERE);
  const ends = (pick: (a: number, b: number) => number, end: number) =>
    perAxis((a) => windows.map((window) => window[end + a]).reduce((one, other) => pick(one, other)));
  const window: VoxelWindow = windows.length > 0 ? [...ends(Math.min, 0), ...ends(Math.max, 3)] : NOWHERE;
  const [remains, cuts] = [new SpanList(window), new SpanList(window)];
  for (const { plain, cut } of objects) {
    await remains.addAll(await combine(plain.centres.window, [plain.centres], cut ? [cut.centres] : [], task), task);
    if (cut) await cuts.addAll(cut.centres, task);
  }

  const bodies = objects.flatMap(({ plain, cut }) => [plain, cut]);
  const turnings = objects.flatMap(({ plain }) => plain.turned ?? []);
  const total = (key: 'inward' | 'twoSided') => turnings.reduce((sum, turned) => sum + turned[key], 0);
  return {
    faces: await joinFaces(bodies, task),
    centres: await remains.toSpans(task),
    cuts: await cuts.toSpans(task),
    closedBy: bodies.every((body) => !body || body.closedBy) ? (bodies[0]?.closedBy ?? 'nonzero') : undefined,
    turned: turnings.length > 0 ? { inward: total('inward'), twoSided: total('twoSided') } : undefined,
  };
}

/** The faces of body i are at place i of the list. */
async function joinFaces(list: (FoundBody | undefined)[], task: Task): Promise<Faces> {
  const total = (key: 'positions' | 'roles') => list.reduce((sum, body) => sum + (body?.faces[key].length ?? 0), 0);
  const all = {
    positions: new Float64Array(total('positions')),
    indices: new Uint32Array(3 * total('roles')),
    roles: new Uint8Array(total('roles')),
    bodies: new Uint32Array(total('roles')),
  };
  let [vertex, triangle] = [0, 0];
  for (const [body, found] of list.entries()) {
    if (!found) continue;
    const { faces } = found;
    all.positions.set(faces.positions, 3 * vertex);
    all.roles.set(faces.roles, triangle);
    all.bodies.fill(body, triangle, triangle + faces.roles.length);
    await task.inSteps(faces.indices.length, 1 << 20, (from, to) => {
      for (let i = from; i < to; i++) all.indices[3 * triangle + i] = vertex + faces.indices[i];
    });
    vertex += faces.positions.length / 3;
    triangle += faces.roles.length;
  }
  return all;
}
