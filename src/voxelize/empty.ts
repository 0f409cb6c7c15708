// Why a result has no voxel.
import type { Task } from '../core/task.js';
import type { Warning } from '../core/types.js';
import { say, worded, type Wording } from '../core/wording.js';
import { areaOf, meshConeVolume } from '../geometry/triangle.js';
import { VOXEL_STEPS } from '../grid/lattice-units.js';
import { snapBox, snapMesh } from '../grid/lattice.js';
import { isCut } from '../mesh/parts.js';
import { isClosed } from '../solid/closedness.js';
import type { PlacedMesh, PlaceOptions } from './place.js';
import { rulesOf, type RuleOptions } from './plan.js';
import { adviceOnGrid } from './warnings.js';

/** A mesh whose mean thickness is under this share of its width encloses nothing but rounding. */
const FLAT = 1e-6;

export async function emptyWarning(
  placed: PlacedMesh,
  options: PlaceOptions & RuleOptions,
  hasCutOuts: boolean,
  task: Task,
): Promise<Warning> {
  return { code: 'empty', ...worded(say`No voxel is set: ${await causeOf(placed, options, hasCutOuts, task)}`) };
}

async function causeOf(
  { mesh, used, grid }: PlacedMesh,
  options: PlaceOptions & RuleOptions,
  hasCutOuts: boolean,
  task: Task,
): Promise<Wording> {
  const { fill, surface, keepThin } = rulesOf(options);
  const reach = snapBox(used, grid);
  if (grid.dims.some((n, a) => reach[a + 3] < 0 || reach[a] > n * VOXEL_STEPS))
    return say`the mesh lies outside the grid. ${adviceOnGrid(options)}`;
  if (mesh.parts?.some(isCut))
    return say`the parts to subtract cut away all that the voxels could hold. Check those parts, or use a larger {size}.`;
  if (grid.dims.some((n, a) => reach[a] < 0 || reach[a + 3] > n * VOXEL_STEPS)) {
    return say`part of the mesh lies outside the grid, and the rest fills no voxel. ${adviceOnGrid(options)}`;
  }
  if (hasCutOuts) return say`the texture is clear all over the surface. Leave {color} out to keep the whole surface.`;
  if (surface)
    return say`the surface passes between the voxels' centres. Use a larger {size}, or {surface: "conservative"}.`;

  const area = await areaOf(mesh, task);
  if (area === 0) return say`the mesh's triangles have no area. Use {surface: "conservative"} to get their lines.`;
  const keep =
    fill === 'auto' && !keepThin
      ? say`{keepThin: true}`
      : fill === 'auto'
        ? say`{surface: "conservative"}`
        : say`{fill: "auto"}`;
  if (Math.abs(await meshConeVolume(mesh, task)) < FLAT * area * Math.sqrt(area)) {
    const cancels =
      fill !== 'auto' && (await isClosed(mesh.indices, (await snapMesh(mesh, grid, reach, task)).keys, task));
    if (cancels) return say`under this fill, faces that are stored twice cancel each other. Use {fill: "auto"}.`;
    return say`the mesh is a sheet, which has no inside. Use ${keep} to get the sheet itself.`;
  }
  return say`the mesh is thinner than a voxel everywhere. Use a larger {size} or a smaller {voxelSize}, or ${keep}.`;
}
