// Puts a mesh on a given grid, such as a scan's. The engines know only grids along the axes, so for a turned grid the
// mesh is moved into the grid's own frame. That keeps all lengths, unless the grid is sheared.
import type { Task } from '../core/task.js';
import type { Box, Space, Vec3, Warning } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { say, worded } from '../core/wording.js';
import { reversed } from '../geometry/triangle.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { formWarnings } from '../volume/nifti-forms.js';
import { directionsOf, inSpace } from '../volume/orientation.js';
import { isTurned } from '../volume/placement.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import type { PlacedMesh, PlaceOptions } from './place.js';

const STEP = 3 << 18;

export async function placeLike(
  given: IndexedMesh,
  like: GridHeader,
  options: PlaceOptions,
  task: Task,
): Promise<PlacedMesh> {
  const space = options.space ?? given.space ?? 'lps';
  const { mesh, used, grid, hits } = await placeInSpace(given, like, space, task);
  const warnings: Warning[] = [...(given.warnings ?? []), ...formWarnings(like.nifti)];
  if (!hits) {
    const other = space === 'lps' ? 'ras' : 'lps';
    if ((await placeInSpace(given, like, other, task)).hits) {
      const said = say`taken as ${space}, the mesh misses the grid, and as ${other} it would hit it; set {space} to ${other}`;
      warnings.push({ code: 'wrong-space', ...worded(said) });
    }
  }
  const header = { ...like, up: options.up ?? like.up, transform: options.placing };
  if (!header.transform) delete header.transform;
  return { mesh: { ...mesh, warnings }, used, grid, header };
}

/** Takes the mesh's coordinates to be in `space`. `hits` says whether the mesh's box meets the grid. */
async function placeInSpace(given: IndexedMesh, like: GridHeader, space: Space, task: Task) {
  const { dims, voxelSize } = like;
  const stays = space === like.space && !isTurned(like);
  const mesh = stays ? given : await moveIntoFrame(given, inSpace(like, space), task);
  const origin: Vec3 = stays ? like.origin : [0, 0, 0];
  const used: Box = await meshBounds(mesh, task);
  const hits = dims.every((count, a) => used[a + 3] > origin[a] && used[a] < origin[a] + count * voxelSize[a]);
  return { mesh, used, grid: { dims, origin, voxelSize, padding: 0 }, hits };
}

/** A copy of the mesh in coordinates that run along the grid's axes, from the outer corner of its first voxel. */
async function moveIntoFrame(mesh: IndexedMesh, grid: GridHeader, task: Task): Promise<IndexedMesh> {
  const { rows, determinant } = invert(directionsOf(grid));
  const [cx, cy, cz] = grid.affine.slice(12);
  const given = mesh.positions;
  const positions = new Float64Array(given.length);
  for (const [axis, [a, b, c]] of rows.entries()) {
    const half = grid.voxelSize[axis] / 2;
    await task.inSteps(given.length, STEP, (from, to) => {
      for (let i = from; i < to; i += 3) {
        positions[i + axis] = a * (given[i] - cx) + b * (given[i + 1] - cy) + c * (given[i + 2] - cz) + half;
      }
    });
  }
  // A mirror would turn the mesh inside out.
  const indices = determinant < 0 ? await reversed(mesh.indices, task) : mesh.indices;
  return { ...mesh, positions, indices, bounds: undefined, normals: undefined };
}

/** The rows of the inverse of a 3 × 3 matrix that is given by its columns. */
function invert(columns: Vec3[]): { rows: Vec3[]; determinant: number } {
  const crossed = columns.map((_, axis) => {
    const [u, v] = [columns[(axis + 1) % 3], columns[(axis + 2) % 3]];
    return perAxis((a) => u[(a + 1) % 3] * v[(a + 2) % 3] - u[(a + 2) % 3] * v[(a + 1) % 3]);
  });
  const determinant = columns[0].reduce((sum, value, a) => sum + value * crossed[0][a], 0);
  return { rows: crossed.map((row) => perAxis((a) => row[a] / determinant)), determinant };
}
