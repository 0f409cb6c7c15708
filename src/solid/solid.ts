// The one place that says what is inside. Bits, distances, fractions, labels and meshes all start from a `Solid`.
// docs/rules.md states the rule, and docs/engines.md the words that this folder uses.
import type { Task } from '../core/task.js';
import type { Box } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import type { Fill } from '../grid/engine.js';
import { withPadding } from '../grid/grid.js';
import { VOXEL_STEPS } from '../grid/lattice-units.js';
import { snapBox } from '../grid/lattice.js';
import type { VoxelWindow } from '../grid/window.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { findBody, NOWHERE, type FoundBody, type Setting } from './body.js';
import { combine } from './combine.js';
import { Doubts } from './doubts.js';
import type { Faces } from './faces.js';
import type { NamedFill } from './named-rules.js';
import { objectsOf } from './objects.js';
import { Regions } from './regions.js';
import { NarrowPoints } from './rods/narrow-points.js';
import { BuriedRods, findRods } from './rods/rods.js';
import { SpanList } from './span-list.js';
import { Spans, type StackVisitor } from './spans.js';
import type { Body } from './stretches.js';
import { surveyBody } from './survey.js';

export interface Solid extends Body {
  /** The centres, and under `auto` the voxels that keep thin parts whole. */
  withThinParts: Spans;
  doubts: Doubts;
  /** The voxels in which a gap passes between two centres. */
  slits: SpanList;
  /** For each side of the grid, its place in voxels if the mesh reaches past it, and else NaN. */
  cutSides: number[];
  isClipped: boolean;
  /** The faces that were turned outward, if any. */
  turned?: FoundBody['turned'];
  /** For an open mesh, the share of the centres' surface that spans holes. */
  madeUp?: number;
}

/** `used` is the box of the mesh's vertices, without those of parts to subtract. */
export async function findSolid(mesh: IndexedMesh, used: Box, setting: Setting): Promise<Solid> {
  const { task } = setting;
  const { dims } = withPadding(setting.grid);
  const objects: { plain: FoundBody; cut?: FoundBody }[] = [];
  for (const { plain, cut } of await objectsOf(mesh, task)) {
    objects.push({
      plain: await findBody(
        plain,
        plain === mesh ? used : await meshBounds(plain, task),
        setting,
        plain !== mesh || setting.isFor !== 'bits',
      ),
      cut: cut && (await findBody(cut, await meshBounds(cut, task), setting)),
    });
  }
  const body = objects.length === 1 && !objects[0].cut ? objects[0].plain : await unite(objects, task);
  const { faces, closedBy, turned } = body;
  const reach = snapBox(used, setting.grid);
  const cutSides = reach.map((steps, i) =>
    i < 3 ? (steps < 0 ? 0 : NaN) : steps > dims[i - 3] * VOXEL_STEPS ? dims[i - 3] : NaN,
  );
  const found = { faces, closedBy, turned, cutSides, isClipped: cutSides.some((side) => side >= 0) };
  if (body.isPlain)
    return {
      ...found,
      centres: body.centres,
      withThinParts: body.centres,
      doubts: new Doubts(dims),
      slits: new SpanList(NOWHERE),
    };

  const { doubts, slits, ...survey } = body.survey ?? (await surveyBody(body, dims, task));
  if (setting.fill !== 'auto') return { ...found, centres: body.centres, withThinParts: body.centres, doubts, slits };
  const { window } = body.centres;
  const centres = await combine(
    window,
    [body.centres, await survey.pinholes.toSpans(task)],
    [await survey.specks.toSpans(task)],
    task,
  );
  if (setting.isFor !== 'bits') await new NarrowPoints(faces, window).visit(new BuriedRods(centres, doubts), task);
  const cuts = new SpanList(window);
  for (const { cut } of objects) if (cut) await cuts.addAll(cut.centres, task);
  const withThinParts =
    setting.isFor === 'fields'
      ? centres
      : await keepThinParts({ ...found, centres }, await survey.walls.toSpans(task), await cuts.toSpans(task), task);
  let madeUp = body.hadOpenEdges ? 0 : undefined;
  if (!closedBy) madeUp = Math.max(0, 1 - survey.realFaces / (await countFaces(body.centres, task))) || 0;
  return { ...found, centres, withThinParts, doubts, slits, madeUp };
}

/** The centres with the voxels of walls and of rods, which hold together face to face with all that they touch. */
async function keepThinParts(
  body: Body & { isClipped: boolean },
  walls: Spans,
  cuts: Spans,
  task: Task,
): Promise<Spans> {
  const { centres } = body;
  const { window } = centres;
  const withWalls = await combine(window, [centres, walls], [], task);
  const rods = await (await findRods(body, withWalls, task)).toSpans(task);
  const all = await combine(window, [withWalls, await combine(window, [rods], [cuts], task)], [], task);
  // A closed body with no thin part is left as it is, also where a corner parts a centre from the others.
  if (all.count === centres.count && body.closedBy) return centres;
  const bridges = await (await Regions.of(all, task)).bridges(task);
  return combine(window, [all, bridges], [], task);
}

/** The fill that `stats` names. Under `auto`, an open mesh's rays stand for its winding number. */
export const fillOf = ({ madeUp }: Solid, asked: Fill = 'auto'): NamedFill =>
  asked !== 'auto' ? asked : madeUp === undefined ? 'nonzero' : 'winding';

/** Each object's plain parts less its cuts, all united. */
async function unite(objects: { plain: FoundBody; cut?: FoundBody }[], task: Task): Promise<FoundBody> {
  const windows = objects.map(({ plain }) => plain.centres.window).filter((window) => window !== NOWHERE);
  const ends = (pick: (a: number, b: number) => number, end: number) =>
    perAxis((a) => windows.map((window) => window[end + a]).reduce((one, other) => pick(one, other)));
  const window: VoxelWindow = windows.length > 0 ? [...ends(Math.min, 0), ...ends(Math.max, 3)] : NOWHERE;
  const remains = new SpanList(window);
  for (const { plain, cut } of objects)
    await remains.addAll(await combine(plain.centres.window, [plain.centres], cut ? [cut.centres] : [], task), task);

  const bodies = objects.flatMap(({ plain, cut }) => [plain, cut]);
  const turnings = objects.flatMap(({ plain }) => plain.turned ?? []);
  const total = (key: 'inward' | 'twoSided') => turnings.reduce((sum, turned) => sum + turned[key], 0);
  return {
    faces: await joinFaces(
      bodies.map((body) => body?.faces),
      task,
    ),
    centres: await remains.toSpans(task),
    closedBy: bodies.every((body) => !body || body.closedBy) ? (bodies[0]?.closedBy ?? 'nonzero') : undefined,
    turned: turnings.length > 0 ? { inward: total('inward'), twoSided: total('twoSided') } : undefined,
  };
}

/** The faces of body i are at place i of the list. */
async function joinFaces(list: (Faces | undefined)[], task: Task): Promise<Faces> {
  const total = (key: 'positions' | 'roles') => list.reduce((sum, faces) => sum + (faces?.[key].length ?? 0), 0);
  const all = {
    positions: new Float64Array(total('positions')),
    indices: new Uint32Array(3 * total('roles')),
    roles: new Uint8Array(total('roles')),
    bodies: new Uint32Array(total('roles')),
  };
  let [vertex, triangle] = [0, 0];
  for (const [body, faces] of list.entries()) {
    if (!faces) continue;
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

/** The faces between set and empty voxels. */
async function countFaces(spans: Spans, task: Task): Promise<number> {
  const counter = new VoxelCounter();
  for (const axis of [0, 1] as const) await spans.eachFace(axis, counter, task);
  return counter.count + spans.flips.length;
}

class VoxelCounter implements StackVisitor {
  count = 0;

  visitStack(_x: number, _y: number, bottom: number, top: number): void {
    this.count += top - bottom;
  }
}
