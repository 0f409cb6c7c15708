// The one place that says what is inside. Bits, distances, fractions, labels and meshes all start from a `Solid`.
// docs/rules.md states the rule, and docs/engines.md the words that this folder uses.
import type { Task } from '../core/task.js';
import type { Box } from '../core/types.js';
import type { Fill } from '../grid/engine.js';
import { withPadding } from '../grid/grid.js';
import { VOXEL_STEPS } from '../grid/lattice-units.js';
import { snapBox } from '../grid/lattice.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { isCut } from '../mesh/parts.js';
import { findBody, NOWHERE, type FoundBody, type Setting } from './body.js';
import { combine } from './combine.js';
import { Doubts } from './doubts.js';
import type { NamedFill } from './named-rules.js';
import { Regions } from './regions.js';
import { findRods } from './rods/rods.js';
import { SpanList } from './span-list.js';
import type { Spans } from './spans.js';
import type { Body } from './stretches.js';
import { surveyBody, type Survey } from './survey.js';

type Kept = 'doubts' | 'ends' | 'overruled';

export interface Solid extends Pick<FoundBody, keyof Body | 'isPlain' | 'turned' | 'cuts'>, Pick<Survey, Kept> {
  /** The centres, and under `auto` the voxels that keep thin parts whole. */
  withThinParts: Spans;
  /** For each side of the grid, its place in voxels if the mesh reaches past it, and else NaN. */
  cutSides: number[];
  isClipped: boolean;
  /** For an open mesh, the share of the centres' surface that spans holes. */
  madeUp?: number;
}

/** `used` is the box of the mesh's vertices, without those of parts to subtract. */
export async function findSolid(mesh: IndexedMesh, used: Box, setting: Setting): Promise<Solid> {
  const { task } = setting;
  const { dims } = withPadding(setting.grid);
  const body = mesh.parts?.some(isCut)
    ? await (await import('./objects.js')).findCutBody(mesh, setting)
    : await findBody(mesh, used, setting, setting.isFor !== 'bits');
  const { faces, closedBy, turned, isPlain, cuts } = body;
  const reach = snapBox(used, setting.grid);
  const cutSides = reach.map((steps, i) =>
    i < 3 ? (steps < 0 ? 0 : NaN) : steps > dims[i - 3] * VOXEL_STEPS ? dims[i - 3] : NaN,
  );
  const found = { faces, closedBy, turned, isPlain, cuts, cutSides, isClipped: cutSides.some((side) => side >= 0) };
  const asFilled = { ...found, centres: body.centres, withThinParts: body.centres };
  if (isPlain) return { ...asFilled, doubts: new Doubts(dims), ends: [], overruled: new SpanList(NOWHERE) };

  const { doubts, ends, overruled, ...survey } = body.survey ?? (await surveyBody(body, setting));
  if (setting.fill !== 'auto') return { ...asFilled, doubts, ends, overruled };
  const [pinholes, specks] = [await survey.pinholes.toSpans(task), await survey.specks.toSpans(task)];
  const centres = await combine(body.centres.window, [body.centres, pinholes], [specks], task);
  const withThinParts =
    setting.isFor === 'fields'
      ? centres
      : await keepThinParts({ ...found, centres }, await survey.walls.toSpans(task), task);
  let madeUp = body.hadOpenEdges ? 0 : undefined;
  if (!closedBy) {
    const { countFaces } = await import('./voxel-faces.js');
    madeUp = Math.max(0, 1 - survey.realFaces / (await countFaces(body.centres, task))) || 0;
  }
  return { ...found, centres, withThinParts, doubts, ends, overruled, madeUp };
}

/** The centres with the voxels of walls and of rods, which hold together face to face with all that they touch. */
async function keepThinParts(body: FoundBody & { isClipped: boolean }, walls: Spans, task: Task): Promise<Spans> {
  const { centres, cuts } = body;
  const { window } = centres;
  const withWalls = await combine(window, [centres, walls], [], task);
  const rods = await (await findRods(body, withWalls, task)).toSpans(task);
  const all = await combine(window, [withWalls, await combine(window, [rods], cuts ? [cuts] : [], task)], [], task);
  // A closed body with no thin part is left as it is, also where a corner parts a centre from the others.
  if (all.count === centres.count && body.closedBy) return centres;
  const bridges = await (await Regions.of(all, task)).bridges(task);
  return combine(window, [all, bridges], [], task);
}

/** The fill that `stats` names. Under `auto`, an open mesh's rays stand for its winding number. */
export const fillOf = ({ madeUp }: Solid, asked: Fill = 'auto'): NamedFill =>
  asked !== 'auto' ? asked : madeUp === undefined ? 'nonzero' : 'winding';
