// Puts a mesh where the options say: `transform`, `scale`, `rotate`, `normalize`, and then into the unit of `like`.
import { compose, IDENTITY, multiply, type Affine } from '../core/affine.js';
import { VoxelError } from '../core/error.js';
import { Task } from '../core/task.js';
import type { Box, Vec3 } from '../core/types.js';
import { millimetresIn } from '../core/units.js';
import { perAxis, triple } from '../core/vector.js';
import { say } from '../core/wording.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { transformMesh } from '../mesh/transform.js';
import type { ResolvedOptions } from './job.js';

/** 4 × 4, column by column. */
type Matrix = number[];

export async function moveMesh(given: IndexedMesh, options: ResolvedOptions) {
  const { transform, scale, rotate, normalize, like, signal } = options;
  const task = new Task('voxelize', { signal });
  let mesh = given;
  let placing: Matrix | undefined;
  async function move(matrix: Matrix) {
    mesh = await transformMesh(mesh, matrix, task);
    placing = placing ? product(matrix, placing) : matrix;
  }

  // Fitting would undo a scale of one number, so that one is the size to fit into.
  const fitsInto = normalize && typeof scale === 'number' ? scale : undefined;
  const stretch = fitsInto ? undefined : scale;
  if (transform) await move(Array.from(transform));
  if (stretch || rotate) await move(toMatrix(multiply(rotation(rotate ?? [0, 0, 0]), scaling(stretch ?? 1))));
  if (normalize) {
    await move(intoCube(await meshBounds(mesh, task), fitsInto ?? 1));
    // Its lengths are no longer those of its file.
    mesh = { ...mesh, unit: undefined };
  }
  const [from, to] = [mesh.unit, like?.unit].map((unit) => millimetresIn(unit));
  if (from && to && from !== to) {
    await move(toMatrix(scaling(from / to)));
    mesh = { ...mesh, unit: like?.unit };
  }
  return { input: mesh, placing: placing && endingInOne(placing) };
}

const scaling = (factors: number | Vec3) => compose(undefined, undefined, triple(factors));

/** About the fixed axes x, y and z in turn, anticlockwise as seen from each one's positive end. */
function rotation(degrees: Vec3): Affine {
  return degrees.reduce((turned: Affine, angle, axis) => {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    const radians = ((angle % 360) * Math.PI) / 180;
    // Quarter turns are exact, so that faces along the axes stay along them.
    const [cos, sin] = [Math.cos(radians), Math.sin(radians)].map((n) => (angle % 90 === 0 ? Math.round(n) : n));
    const turn = Array.from(IDENTITY);
    [turn[3 * u + u], turn[3 * u + v], turn[3 * v + u], turn[3 * v + v]] = [cos, sin, -sin, cos];
    return multiply(turn, turned);
  }, IDENTITY);
}

/** Centres a box, and brings the ends of its longest side to ±`reach`. */
function intoCube(box: Box, reach: number): Matrix {
  const radius = Math.max(...perAxis((a) => box[a + 3] / 2 - box[a] / 2));
  if (radius === 0) throw new VoxelError('bad-mesh', say`the mesh is one point, with no size for {normalize} to fit`);
  // The radius stands in w, since a division gives exactly ±1 where a product with its inverse may not.
  return toMatrix(compose(perAxis((a) => -(box[a] / 2 + box[a + 3] / 2)))).with(15, radius / reach);
}

const toMatrix = (m: Affine) => [0, 3, 6, 9].flatMap((at) => [m[at], m[at + 1], m[at + 2], at === 9 ? 1 : 0]);

/** `inner` first, then `outer`. */
function product(outer: Matrix, inner: Matrix): Matrix {
  return outer.map((_, i) => {
    const [row, column] = [i % 4, i - (i % 4)];
    return [0, 1, 2, 3].reduce((sum, k) => sum + outer[4 * k + row] * inner[column + k], 0);
  });
}

/** The same move as other programs expect it, with no division by w left to do. Adding 0 turns −0 into 0. */
const endingInOne = (matrix: Matrix) => matrix.map((entry) => entry / (matrix[15] || 1) + 0);
