// The operation `drain`.
import { VoxelError } from '../core/error.js';
import type { Vec3, Warning } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { say, worded } from '../core/wording.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { solidOf } from '../meshing/solid.js';
import { pointAt } from '../volume/orientation.js';
import type { Volume } from '../volume/volume.js';
import { across, planBores, type Bore } from './bores.js';
import { findEmptyRegions } from './cavities.js';
import { withWarnings } from './distance-field.js';
import type { Operation, Work } from './operations.js';
import { changeRegions, heldIfSmall } from './regions.js';
import { rounded, withBits } from './result.js';
import { setRegions } from './runs.js';
import { cutBits, cutDistances } from './subtract.js';

/** A prism with this many sides is within 0.2% of its circle's area. */
const SIDES = 64;

export const onBits: Operation['onBits'] = async (volume, work) => {
  const { solid, drills } = await planDrains(volume, work);
  return cutBits(solid, drills, work);
};

export const onDistances: Operation['onDistances'] = async (given, work) => {
  const held = await heldIfSmall(given);
  const before = held.solid ?? (await solidOf(held.field, work.task));
  const { solid, drills } = await planDrains(before, work);
  const filled = await changeRegions({ ...held, solid: before }, async () => solid, work.task);
  const warned = { ...filled, field: withWarnings(filled.field, solid.warnings) };
  return drills.length > 0 ? cutDistances(warned, drills, work) : warned;
};

/** The mesh to cut out, if any, and the solid to cut it from, with warnings of what is not drained. */
async function planDrains(volume: Volume, { options: { drain: diameter = 0, hollow }, task }: Work) {
  // Any thinner, and a slanted hole would not hold together face to face.
  const thinnest = Math.hypot(...volume.voxelSize);
  if (diameter < thinnest) {
    const problem = `${diameter} is thinner than a voxel's diagonal of ${rounded(thinnest)}, so it would not be open`;
    throw new VoxelError('bad-option', say`{drain} ${problem}; use a wider drain or smaller voxels`);
  }
  const empty = await findEmptyRegions(volume, task);
  const { bores, drained } = await planBores(volume, empty, diameter / 2, task);
  const narrow = empty.cavities - drained.size;
  if (narrow > 0 && drained.size === 0) {
    const cavity = narrow === 1 ? 'the cavity' : `each of the ${narrow} cavities`;
    const advice = hollow ? say`use a narrower drain, or give {hollow} a thinner wall` : 'use a narrower drain';
    throw new VoxelError('bad-option', say`{drain} ${diameter} is wider than ${cavity}; ${advice}`);
  }

  const warnings: Warning[] = [];
  const notDrained = (problem: Parameters<typeof worded>[0]) =>
    warnings.push({ code: 'not-drained', ...worded(problem) });
  const data = volume.data.slice();
  if (empty.cavities === 0 && !hollow) notDrained(say`There is no cavity to drain. Add {hollow} to make one.`);
  // A pocket that hollowing left would trap resin or powder, and saves little.
  if (hollow) await setRegions(empty.regions, (region) => !empty.isOpen[region] && !drained.has(region), data, task);
  else if (narrow > 0)
    notDrained(say`${narrow} of the ${empty.cavities} cavities are narrower than the {drain}, and stay shut.`);
  const solid = await withBits(volume, data, task, { warnings });
  return { solid, drills: bores.length > 0 ? [drillsOf(bores, diameter / 2, volume)] : [] };
}

/** One mesh with a prism for each bore. */
function drillsOf(bores: Bore[], radius: number, grid: Volume): IndexedMesh {
  const inWorld = (point: Vec3) =>
    pointAt(
      grid,
      perAxis((a) => point[a] / grid.voxelSize[a]),
    );
  const positions: number[] = [];
  const indices: number[] = [];
  for (const bore of bores) {
    const [inner, outer] = [inWorld(bore.inner), inWorld(bore.outer)];
    const [u, v] = across(perAxis((a) => outer[a] - inner[a]));
    const first = positions.length / 3;
    for (let side = 0; side < SIDES; side++) {
      const [cos, sin] = [Math.cos, Math.sin].map((of) => radius * of((2 * Math.PI * side) / SIDES));
      for (const end of [inner, outer]) positions.push(...perAxis((a) => end[a] + cos * u[a] + sin * v[a]));
      const [here, next] = [first + 2 * side, first + 2 * ((side + 1) % SIDES)];
      indices.push(here, next, next + 1, here, next + 1, here + 1);
      if (here > first && next > first) indices.push(first, next, here, first + 1, here + 1, next + 1);
    }
  }
  return { positions: Float64Array.from(positions), indices: Uint32Array.from(indices), space: grid.space };
}
