// The centres that one set of triangles holds. A closed mesh whose faces all bear out its winding is taken as it is, and
// the engine fills it. Any other is mended first, and if it is still open its centres are decided by a vote.
import type { Task } from '../core/task.js';
import type { Box, Triangles } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { meshConeVolume, reversed } from '../geometry/triangle.js';
import type { Engine, Fill } from '../grid/engine.js';
import { withPadding, type Grid } from '../grid/grid.js';
import { VOXEL_STEPS } from '../grid/lattice-units.js';
import { snapBox, snapMesh, type Snapped } from '../grid/lattice.js';
import type { VoxelWindow } from '../grid/window.js';
import { isSmoothAndThick } from './backing.js';
import { isClosed, isClosedAtTJunctions } from './closedness.js';
import { inVoxels, ROUNDING, type Faces } from './faces.js';
import { startRule, windowOf, type NamedFill } from './named-rules.js';
import { spansOfPass } from './span-layers.js';
import { Spans } from './spans.js';
import type { Body } from './stretches.js';
import { surveyBody, type Survey } from './survey.js';

export interface Setting {
  grid: Grid;
  fill: Fill;
  engine: Engine;
  task: Task;
  /** Bits need no faces of a plain body, and fields no thin parts. Absent: both are found. */
  isFor?: 'bits' | 'fields';
  /** Whether the survey keeps its lines' ends, which only the true surface needs. */
  keepsEnds?: boolean;
}

export interface FoundBody extends Body {
  /** Whether it is smooth and thick, so that a survey would find nothing. */
  isPlain?: boolean;
  hadOpenEdges?: boolean;
  /** The centres of what was cut out of it. */
  cuts?: Spans;
  /** If one was made on the way. */
  survey?: Survey;
  /** How many faces were turned outward, and how many were stored on both sides. */
  turned?: { inward: number; twoSided: number };
}

/** Faces lie on each other if they are nearer than this share of the mesh's size, as far as six digits in a file part them. */
const COINCIDENT = 1e-5;

export const NO_FACES: Faces = { positions: new Float64Array(), indices: new Uint32Array(), roles: new Uint8Array() };

/** `used` is the box of the mesh's vertices. Unless the caller `needsFaces`, a plain body comes without them. */
export async function findBody(mesh: Triangles, used: Box, setting: Setting, needsFaces = true): Promise<FoundBody> {
  const { grid, fill, engine, task } = setting;
  const { dims } = withPadding(grid);
  const reach = snapBox(used, grid);
  const snapped = await snapMesh(mesh, grid, reach, task);
  let points: Float64Array | undefined;
  const box = reach.map((steps) => steps / VOXEL_STEPS + grid.padding) as Box;
  const coincident = Math.min(ROUNDING, COINCIDENT * Math.max(...perAxis((a) => box[a + 3] - box[a])));
  const window = windowOf(grid, reach, fill);
  const filled = async (rule: NamedFill, triangles: Snapped) =>
    window
      ? spansOfPass(await startRule(rule, triangles, grid, window, engine, task), window, dims, task)
      : new Spans(NOWHERE);

  let asGiven: FoundBody | undefined;
  if ((await isClosed(snapped.indices, snapped.keys, task)) || (await isClosedAtTJunctions(snapped, task))) {
    const centres = await filled(fill === 'auto' ? 'nonzero' : fill, snapped);
    const isPlain = await isSmoothAndThick(snapped, centres, task);
    if (isPlain && !needsFaces) return { faces: NO_FACES, centres, closedBy: 'nonzero', isPlain };
    points = await inVoxels(mesh.positions, grid, task);
    const faces = { positions: points, indices: mesh.indices, roles: new Uint8Array(mesh.indices.length / 3) };
    asGiven = { faces, centres, closedBy: fill === 'parity' ? fill : 'nonzero', isPlain };
    if (isPlain) return asGiven;
    if ((await meshConeVolume(faces, task)) < 0) faces.indices = await reversed(mesh.indices, task);
    const survey = await surveyBody(asGiven, setting, fill === 'auto' ? coincident : undefined);
    if (!survey.isMiswound) return { ...asGiven, survey };
  }

  points ??= await inVoxels(mesh.positions, grid, task);
  const mended = await (await import('./mend/mend.js')).mend(snapped, points, box, coincident, task);
  const { faces, inward, outward, twoSided, hadOpenEdges } = mended;
  if (fill !== 'auto') return { faces, centres: await filled(fill, snapped) };
  const isWoundOneWay = twoSided === 0 && Math.min(inward, outward) === 0;
  if (asGiven && isWoundOneWay) return asGiven;
  const turned = twoSided + inward > 0 && !(mended.isClosed && isWoundOneWay) ? { inward, twoSided } : undefined;
  if (mended.isClosed)
    return { faces, centres: await filled('nonzero', mended.snapped), closedBy: 'nonzero', turned, hadOpenEdges };
  if (!window) return { faces, centres: new Spans(NOWHERE), turned };
  return { ...(await (await import('./open/open-body.js')).openBody(mended, box, window, task)), turned };
}

export const NOWHERE: VoxelWindow = [0, 0, 0, 0, 0, 0];
