// A mesh as the solid that it stands for: a union of objects, each of which may have something cut out of it.
import { concatenate } from '../core/concatenate.js';
import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';
import { around } from '../grid/window.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { PartPicker } from '../mesh/part-picker.js';
import { isCut, partRanges, type PartRange } from '../mesh/parts.js';
import { findBody, NO_FACES, NOWHERE, type FoundBody, type Setting } from './body.js';
import { combine } from './combine.js';
import type { Faces } from './faces.js';
import { SpanList } from './span-list.js';

type CutObject = { plain: Triangles; cut?: Triangles };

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
    const own = await picker.pick(plain, task);
    objects.push({ plain: own, cut: cuts.length > 0 ? await picker.pick(cuts, task) : undefined });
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
  const window = windows.reduce(around, windows[0] ?? NOWHERE);
  const [remains, cuts] = [new SpanList(window), new SpanList(window)];
  for (const { plain, cut } of objects) {
    const own = await combine(plain.centres.window, [plain.centres], cut ? [cut.centres] : [], task);
    await own.eachSpan(remains, task);
    await cut?.centres.eachSpan(cuts, task);
  }

  const bodies = objects.flatMap(({ plain, cut }) => [plain, cut]);
  const faces = bodies.map((body) => body?.faces ?? NO_FACES);
  const turnings = objects.flatMap(({ plain }) => plain.turned ?? []);
  const total = (key: 'inward' | 'twoSided') => turnings.reduce((sum, turned) => sum + turned[key], 0);
  return {
    faces: await joinFaces(faces, task),
    centres: await remains.toSpans(task),
    cuts: await cuts.toSpans(task),
    closedBy: bodies.every((body) => !body || body.closedBy) ? (bodies[0]?.closedBy ?? 'nonzero') : undefined,
    turned: turnings.length > 0 ? { inward: total('inward'), twoSided: total('twoSided') } : undefined,
  };
}

/** The faces of body i are at place i of the list. */
async function joinFaces(list: Faces[], task: Task): Promise<Faces> {
  const all = (key: 'positions' | 'indices' | 'roles') => list.map((faces) => faces[key]);
  const [positions, indices] = [concatenate(Float64Array, all('positions')), concatenate(Uint32Array, all('indices'))];
  const bodies = new Uint32Array(indices.length / 3);
  let [vertex, triangle] = [0, 0];
  for (const [body, faces] of list.entries()) {
    bodies.fill(body, triangle, triangle + faces.roles.length);
    await task.inSteps(faces.indices.length, 1 << 20, (from, to) => {
      for (let i = from; i < to; i++) indices[3 * triangle + i] += vertex;
    });
    vertex += faces.positions.length / 3;
    triangle += faces.roles.length;
  }
  return { positions, indices, roles: concatenate(Uint8Array, all('roles')), bodies };
}
