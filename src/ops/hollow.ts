// The operation `hollow`. Its cavity is the core, less its specks, and with all that the core encloses: the wall around a
// void would else lie loose in it.
import type { Task } from '../core/task.js';
import type { Warning } from '../core/types.js';
import { solidOf } from '../meshing/solid.js';
import type { Volume } from '../volume/volume.js';
import { withoutCavities } from './cavities.js';
import {
  flipRegions,
  longestEdge,
  mapSlices,
  measureAgain,
  reachingPast,
  withWarnings,
  type FieldResult,
} from './distance-field.js';
import type { Distances, Operation } from './operations.js';
import { measurePieces } from './pieces.js';
import { heldIfSmall, voxelsOf } from './regions.js';
import { bitsWithout, piecesDropped, withBits } from './result.js';
import { findRegions, forEachRun } from './runs.js';
import { withoutSpecks } from './specks.js';
import { coreOfVolume, hollowField, isUnderVoxel, notHollowed, thinWall } from './wall.js';

/** The cavity is found in the bits of the whole grid, which a streamed field that is larger must do without. */
const MAX_SEARCHED_VOXELS = 2 ** 31;
/** In voxels. In a thinner wall, a centre next to one side may be nearer to the other, and misplace the first. */
const PLACED_BY_ONE_FIELD = 2;

export const onBits: Operation['onBits'] = async (volume, { options: { hollow: wall = 0 }, task }) => {
  const data = await coreOfVolume(volume, wall, task);
  const { cavity, encloses } = await cavityOf({ ...volume, data }, wall, task);
  const warnings = isUnderVoxel(wall, volume) ? [thinWall(wall, volume)] : [];
  if (encloses) warnings.push(...(await enclosedPieces(volume, cavity, task)));
  const shell = await withBits(volume, await bitsWithout(volume.data, cavity, task), task, { warnings });
  if (volume.count > 0 && shell.count === volume.count) shell.warnings.push(notHollowed(wall));
  return shell;
};

export const onDistances: Operation['onDistances'] = async (given, { options, band, needsDistances, task }) => {
  const { hollow: wall = 0 } = options;
  const { cutters } = given;
  const isStale = given.isStaleInside || (given.isStale && needsDistances);
  const measured = isStale ? await measureAgain(given.field, band + wall, task) : given.field;
  if (voxelsOf(measured) > MAX_SEARCHED_VOXELS) return { field: await hollowField(measured, wall, task), cutters };

  const { source } = await reachingPast(measured, wall, task);
  const { field, isHeld } = await heldIfSmall({ field: source, isHeld: given.isHeld && source === given.field });
  const core = await solidOf(await hollowField(field, wall, task, 'core'), task);
  const { cavity, encloses } = await cavityOf(core, wall, task);
  const shell: Distances = { field: await hollowField(field, wall, task), isHeld, cutters };
  if (cavity !== core.data) {
    const warnings = encloses ? await enclosedPieces(given.solid ?? (await solidOf(field, task)), cavity, task) : [];
    shell.field = withWarnings(flipRegions(shell.field, cavity, core.data, task), warnings);
    shell.isStale = true;
  }
  const isThin = !isUnderVoxel(wall, core) && wall < PLACED_BY_ONE_FIELD * longestEdge(core);
  if (isThin && !needsDistances && core.count > 0) shell.sides = await sidesOf(field, wall, task);
  return shell;
};

/** The cavity's bits, which are `core.data` itself if they are no others, and whether the core encloses anything. */
async function cavityOf(core: Pick<Volume, 'dims' | 'voxelSize' | 'data'>, wall: number, task: Task) {
  const data = await withoutSpecks(core, wall, task);
  const cavity = await withoutCavities({ dims: core.dims, data }, task);
  return { cavity, encloses: cavity !== data };
}

/** Warns of whole pieces of the solid that lay in a void, and so go with it. */
async function enclosedPieces(solid: Volume, cavity: Uint32Array, task: Task): Promise<Warning[]> {
  const left = await withBits(solid, await bitsWithout(solid.data, cavity, task), task);
  const pieces = await findRegions(solid, 'set', task);
  const sizes = await measurePieces(pieces, task);
  const [nx] = solid.dims;
  await forEachRun(pieces, task, (piece, column, start) => {
    if (left.get(column % nx, Math.floor(column / nx), start)) sizes[piece] = 0;
  });
  const lost = sizes.filter(Boolean);
  const voxels = lost.reduce((sum, size) => sum + size, 0);
  return voxels > 0 ? [piecesDropped(lost.length, voxels, solid, ', which would have lain loose in a cavity')] : [];
}

/** The solid within each side of the wall. Each is meshed by itself, so the wall needs no thickening to be whole. */
async function sidesOf(field: FieldResult, wall: number, task: Task): Promise<Distances['sides']> {
  const band = field.header.band ?? Infinity;
  const inner = mapSlices(field, band - wall, task, (from, to) => {
    for (let i = 0; i < to.length; i++) to[i] = from[i] + wall;
  });
  const core = await solidOf(inner, task);
  const { cavity } = await cavityOf(core, wall, task);
  const voids = await bitsWithout(cavity, (await solidOf(field, task)).data, task);
  return [flipRegions(field, new Uint32Array(voids.length), voids, task), flipRegions(inner, core.data, cavity, task)];
}
