import { fromMatrix4, transformPoints } from '../core/affine.js';
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import { say } from '../core/wording.js';
import type { IndexedMesh } from './mesh.js';

/** A copy of the mesh under a 4 × 4 column-major matrix, in float64. Its bounds and normals no longer hold, and go. */
export async function transformMesh(mesh: IndexedMesh, matrix: ArrayLike<number>, task: Task): Promise<IndexedMesh> {
  const affine = fromMatrix4(matrix);
  // The last row, which is 0 0 0 1 unless the matrix holds a perspective.
  const [wx, wy, wz, w1] = [matrix[3], matrix[7], matrix[11], matrix[15]];
  const given = mesh.positions;
  const positions = new Float64Array(given.length);
  await task.inSteps(given.length, 3 << 18, (from, to) => {
    transformPoints(affine, given, positions, from, to);
    for (let i = from; i < to; i += 3) {
      const w = wx * given[i] + wy * given[i + 1] + wz * given[i + 2] + w1;
      for (let at = i; at < i + 3; at++) {
        if (Number.isFinite((positions[at] /= w))) continue;
        throw new VoxelError(
          'bad-option',
          say`{transform} sends vertex ${i / 3} to ${positions[at]}; a matrix, column by column, usually ends in 1`,
        );
      }
    }
  });
  return { ...mesh, positions, bounds: undefined, normals: undefined };
}
