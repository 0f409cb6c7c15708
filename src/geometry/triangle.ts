import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';

/** Writes a triangle's unit normal at `at`, and gives twice its area. One of no area has the normal 0. */
export function normalOf(
  positions: Triangles['positions'],
  indices: Uint32Array,
  triangle: number,
  normal: Float32Array | Float64Array,
  at = 0,
): number {
  const a = indices[triangle * 3] * 3;
  const b = indices[triangle * 3 + 1] * 3;
  const c = indices[triangle * 3 + 2] * 3;
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const length = Math.sqrt(x * x + y * y + z * z);
  const inverse = length > 0 ? 1 / length : 0;
  normal[at] = x * inverse;
  normal[at + 1] = y * inverse;
  normal[at + 2] = z * inverse;
  return length;
}

export async function areaOf({ positions, indices }: Triangles, task: Task): Promise<number> {
  let area = 0;
  await task.inSteps(indices.length / 3, 1 << 17, (from, to) => (area = addAreas(area, positions, indices, from, to)));
  return area;
}

function addAreas(
  area: number,
  positions: Triangles['positions'],
  indices: Uint32Array,
  from: number,
  to: number,
): number {
  const normal = new Float64Array(3);
  for (let triangle = from; triangle < to; triangle++) area += normalOf(positions, indices, triangle, normal) / 2;
  return area;
}

/** Six times the signed volume between a triangle and a vertex. Over a closed mesh that faces outward, the sum is positive. */
export function coneVolume(
  positions: Triangles['positions'],
  indices: Uint32Array,
  triangle: number,
  tip: number,
): number {
  const a = indices[triangle * 3] * 3;
  const b = indices[triangle * 3 + 1] * 3;
  const c = indices[triangle * 3 + 2] * 3;
  let volume = 0;
  for (let i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
    const shadow =
      (positions[b + j] - positions[a + j]) * (positions[c + k] - positions[a + k]) -
      (positions[b + k] - positions[a + k]) * (positions[c + j] - positions[a + j]);
    volume += shadow * (positions[a + i] - positions[tip * 3 + i]);
  }
  return volume;
}

/** The same for all of a mesh's triangles, and its first vertex. */
export async function meshConeVolume({ positions, indices }: Triangles, task: Task): Promise<number> {
  let volume = 0;
  await task.inSteps(indices.length / 3, 1 << 17, (from, to) => (volume += addCones(positions, indices, from, to)));
  return volume;
}

function addCones(positions: Triangles['positions'], indices: Uint32Array, from: number, to: number): number {
  let volume = 0;
  for (let triangle = from; triangle < to; triangle++) volume += coneVolume(positions, indices, triangle, indices[0]);
  return volume;
}

/** The same triangles, facing the other way. */
export async function reversed(indices: Uint32Array, task: Task): Promise<Uint32Array> {
  const turned = indices.slice();
  await task.inSteps(indices.length, 3 << 18, (from, to) => {
    for (let i = from; i < to; i += 3) {
      turned[i + 1] = indices[i + 2];
      turned[i + 2] = indices[i + 1];
    }
  });
  return turned;
}

/** The indices of some triangles. */
export function cornersOf(indices: Uint32Array, triangles: ArrayLike<number>): Uint32Array {
  const corners = new Uint32Array(3 * triangles.length);
  for (let i = 0; i < corners.length; i++) corners[i] = indices[3 * triangles[(i / 3) | 0] + (i % 3)];
  return corners;
}
