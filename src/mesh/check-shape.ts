import { isBox } from '../core/checks.js';
import { quote, VoxelError } from '../core/error.js';
import { checkTriangleCount } from '../core/limits.js';
import type { Mesh } from './mesh.js';

export const badMesh = (message: string) => new VoxelError('bad-mesh', message);

/** The checks that read no array's content, and so are instant at any size. */
export function checkShape({ positions, indices, normals, uvs, colors, bounds, up, space }: Mesh): void {
  checkList('positions', positions);
  if (indices) checkList('indices', indices);
  const vertices = positions.length / 3;
  const triangles = (indices ? indices.length : vertices) / 3;
  if (triangles === 0) throw badMesh('the mesh has no triangles; a point cloud or a line drawing has no voxels');
  checkTriangleCount(Math.floor(triangles));
  if (triangles % 1) throw badMesh(`${vertices} vertices without indices are not whole triangles`);
  const perVertex = [
    ['normals', normals, 3],
    ['uvs', uvs, 2],
    ['colors', colors, 3],
  ] as const;
  for (const [name, values, width] of perVertex) {
    if (values && values.length !== vertices * width) {
      throw badMesh(`${name} has ${values.length} numbers, and ${vertices} vertices need ${vertices * width}`);
    }
  }
  if (bounds && !isBox(bounds)) {
    throw badMesh(`the mesh's bounds must be six numbers with each max above its min, not ${quote(bounds)}`);
  }
  if (up && up !== 'y' && up !== 'z') throw badMesh(`the mesh's up must be y or z, not ${quote(up)}`);
  if (space) expect(space === 'lps' || space === 'ras', "the mesh's space", 'lps or ras', space);
}

export const isList = (value: unknown) => Array.isArray(value) || ArrayBuffer.isView(value);

export function expect(holds: boolean, name: string, shape: string, value: unknown): void {
  if (!holds) throw badMesh(`${name} must be ${shape}, not ${quote(value)}`);
}

function checkList(name: string, list: ArrayLike<number>): void {
  expect(isList(list), name, 'an array of numbers', list);
  if (list.length > 0 && typeof list[0] !== 'number') {
    throw badMesh(`${name} must be one flat array of numbers, but starts with ${quote(list[0])}`);
  }
  if (list.length % 3) throw badMesh(`${name} has ${list.length} numbers, which is not a multiple of 3`);
}
