// The operation `hollow`.
import type { Task } from '../core/task.js';
import { solidOf } from '../meshing/solid.js';
import type { Volume } from '../volume/volume.js';
import { headerOf } from '../volume/voxel-grid.js';
import { flipRegions, mapSlices, measureAgain, reachingPast, type FieldResult } from './distance-field.js';
import { checkNotSheared } from './offset.js';
import type { Operation } from './operations.js';
import { heldIfSmall, voxelsOf } from './regions.js';
import { STEP, wallWarnings, withBits } from './result.js';
import { withoutSpecks } from './specks.js';
import { growOrShrink } from './within-distance.js';

/** Specks are looked for in the bits of the whole grid, which a streamed field that is larger must do without. */
const MAX_SEARCHED_VOXELS = 2 ** 31;

export const onBits: Operation['onBits'] = (volume, { options: { hollow = 0 }, task, isOfMesh }) =>
  hollowVolume(volume, hollow, task, isOfMesh);

export const onDistances: Operation['onDistances'] = async (given, work) => {
  const {
    options: { hollow: wall = 0 },
    band,
    needsDistances,
    isOfMesh,
    task,
  } = work;
  const isStale = given.isStaleInside || (given.isStale && needsDistances);
  const field = isStale ? await measureAgain(given.field, band + wall, task) : given.field;
  if (!isOfMesh || voxelsOf(field) > MAX_SEARCHED_VOXELS) return { field: await hollowField(field, wall, task) };

  const { source } = await reachingPast(field, wall, task);
  const { field: solid, isHeld } = await heldIfSmall({ field: source, isHeld: given.isHeld && source === given.field });
  const core = await solidOf(coreOf(solid, wall, task), task);
  const kept = await withoutSpecks(core, wall, task);
  const shell = await hollowField(solid, wall, task);
  if (kept === core.data) return { field: shell, isHeld };
  return { field: flipRegions(shell, kept, core.data, task), isHeld, isStale: true };
};

/** Keeps the set voxels that are at most `wall` from an empty one, and with `fillsSpecks` the specks of the core too. */
export async function hollowVolume(volume: Volume, wall: number, task: Task, fillsSpecks = false): Promise<Volume> {
  checkNotSheared(volume);
  const core = await growOrShrink(volume, wall, true, task);
  const data = fillsSpecks ? await withoutSpecks({ ...headerOf(volume), data: core }, wall, task) : core;
  await task.inSteps(data.length, STEP, (from, to) => {
    for (let i = from; i < to; i++) data[i] ^= volume.data[i];
  });
  return withBits(volume, data, task, { warnings: wallWarnings(wall, volume) });
}

/** Adds a second surface, `wall` inside the first. */
export async function hollowField(given: FieldResult, wall: number, task: Task): Promise<FieldResult> {
  const { source, band } = await reachingPast(given, wall, task);
  return mapSlices(source, band, task, (from, to, z, warn) => {
    if (z === 0) wallWarnings(wall, source.header).forEach(warn);
    for (let i = 0; i < to.length; i++) to[i] = Math.max(-band, Math.min(band, Math.max(from[i], -wall - from[i])));
  });
}

/** A field that is negative in the voxels that `hollowField` empties. The source must reach past the wall. */
function coreOf(source: FieldResult, wall: number, task: Task): FieldResult {
  return mapSlices(source, 1, task, (from, to) => {
    for (let i = 0; i < to.length; i++) to[i] = from[i] <= -wall ? -1 : 1;
  });
}
