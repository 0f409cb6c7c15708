// The wall that is left of a solid when its core is taken out: on bits, and on distances.
import type { Task } from '../core/task.js';
import type { Warning } from '../core/types.js';
import { say, worded } from '../core/wording.js';
import type { FieldData } from '../volume/field.js';
import { countedVolume, type Volume } from '../volume/volume.js';
import { headerOf, type GridHeader } from '../volume/voxel-grid.js';
import { fromSlices, longestEdge, reachingPast, slicesOf, windowsOf, type FieldResult } from './distance-field.js';
import { checkNotSheared } from './offset.js';
import { bitsWithout, rounded, STEP, withBits } from './result.js';
import { ROUNDING } from './row-envelope.js';
import { growOrShrink } from './within-distance.js';

/** A voxel that a wall is thickened by lies at least this share of a voxel inside it. */
const MARGIN = 1 / 64;

export const isUnderVoxel = (wall: number, grid: GridHeader) => wall * ROUNDING < longestEdge(grid);

/**
 * Whether a wall can pass between two centres that share a face or an edge, which makes a sieve of it. Such a wall is
 * thickened where it must be: no voxel is emptied unless those 18 neighbours are solid.
 */
function mayLeak(wall: number, { voxelSize }: GridHeader): boolean {
  const [, middle, longest] = voxelSize.toSorted((a, b) => a - b);
  return wall < Math.sqrt(middle ** 2 + longest ** 2) + MARGIN * longest;
}

export function thinWall(wall: number, grid: GridHeader, outcome = 'was made about that thick'): Warning {
  const problem = `A wall of ${wall} is thinner than a voxel of ${rounded(longestEdge(grid))}`;
  return { code: 'thin-wall', message: `${problem}, so it ${outcome}. Use a thicker wall or smaller voxels.` };
}

export const notHollowed = (wall: number): Warning => ({
  code: 'not-hollowed',
  ...worded(say`A wall of ${wall} leaves no cavity, so the model is still solid. Give {hollow} a thinner wall.`),
});

/** The function `hollow` on bits: exactly the set voxels that are at most `wall` from an empty one. */
export async function hollowVolume(volume: Volume, wall: number, task: Task): Promise<Volume> {
  checkNotSheared(volume);
  const data = await bitsWithout(volume.data, await growOrShrink(volume, wall, true, task), task);
  const warnings = isUnderVoxel(wall, volume) ? [thinWall(wall, volume, 'has holes')] : [];
  const shell = await withBits(volume, data, task, { warnings });
  if (volume.count > 0 && shell.count === volume.count) shell.warnings.push(notHollowed(wall));
  return shell;
}

/** The voxels within a wall that is whole. */
export async function coreOfVolume(volume: Volume, wall: number, task: Task): Promise<Uint32Array> {
  checkNotSheared(volume);
  const core = await growOrShrink(volume, wall, true, task);
  if (!mayLeak(wall, volume)) return core;
  const ofCubes = countedVolume({ ...headerOf({ dims: volume.dims }), data: volume.data }, volume.count);
  const covered = await growOrShrink(ofCubes, Math.SQRT2, true, task);
  await task.inSteps(core.length, STEP, (from, to) => {
    for (let i = from; i < to; i++) core[i] &= covered[i];
  });
  return core;
}

/** The wall of a field, which is whole; or with `core`, the solid within that wall. */
export async function hollowField(given: FieldResult, wall: number, task: Task, part: 'wall' | 'core' = 'wall') {
  const { source, band } = await reachingPast(given, wall, task);
  const { header } = source;
  const margin = MARGIN * longestEdge(header);
  return fromSlices(source, band, task, async function* (to, warn) {
    if (isUnderVoxel(wall, header)) warn(thinWall(wall, header));
    let [z, hasSolid, hasCore] = [0, false, false];
    for await (const { here, highest } of withNeighbours(source, mayLeak(wall, header), task)) {
      const found = hollowSlice(here, highest, to, { wall, margin, band, part });
      hasSolid ||= found.hasSolid;
      hasCore ||= found.hasCore;
      if (++z === header.dims[2] && hasSolid && !hasCore) warn(notHollowed(wall));
      yield;
    }
  });
}

interface Hollowing {
  wall: number;
  margin: number;
  band: number;
  part: 'wall' | 'core';
}

function hollowSlice(from: FieldData, highest: Float32Array | undefined, to: Float32Array, settings: Hollowing) {
  const { wall, margin, band } = settings;
  const isWall = settings.part === 'wall';
  let hasSolid = false;
  let hasCore = false;
  // Comparisons are much quicker than `Math.max`, which must tell 0 from −0.
  for (let i = 0; i < to.length; i++) {
    const outer = from[i];
    let core = outer + wall;
    if (highest && highest[i] + margin > core) core = highest[i] + margin;
    if (outer < 0) hasSolid = true;
    if (core <= 0) hasCore = true;
    // A centre right on the core's surface is outside the wall, and so it is inside the core.
    const value = isWall ? (outer >= -core ? outer : -core) : core || -MARGIN * wall;
    to[i] = value > band ? band : value < -band ? -band : value;
  }
  return { hasSolid, hasCore };
}

/** Plays a field's slices, each if it `isNeeded` with the highest distance among each voxel's 18 neighbours. */
async function* withNeighbours(field: FieldResult, isNeeded: boolean, task: Task) {
  const { dims, voxelSize } = field.header;
  const [nx, ny] = dims;
  if (!isNeeded) {
    for await (const here of slicesOf(field)) yield { here, highest: undefined };
    return;
  }
  const highest = new Float32Array(nx * ny);
  for await (const [below, here, above] of windowsOf(field)) {
    const inColumn = (i: number) => Math.max(below[i], here[i], above[i]);
    await task.inSteps(ny, Math.ceil(STEP / nx), (from, to) => {
      for (let y = from; y < to; y++) {
        const [back, front] = [y > 0 ? -nx : 0, y < ny - 1 ? nx : 0];
        // Beyond the grid, the surface is taken to run along the border.
        const pastRow = Math.max(back && front ? 0 : voxelSize[1], below !== here && above !== here ? 0 : voxelSize[2]);
        for (let x = 0, i = y * nx; x < nx; x++, i++) {
          const left = x > 0 ? i - 1 : i;
          const right = x < nx - 1 ? i + 1 : i;
          highest[i] = Math.max(
            here[i] + Math.max(pastRow, right - left === 2 ? 0 : voxelSize[0]),
            Math.max(inColumn(i), inColumn(left), inColumn(right), inColumn(i + back), inColumn(i + front)),
            Math.max(here[left + back], here[left + front], here[right + back], here[right + front]),
          );
        }
      }
    });
    yield { here, highest };
  }
}
