import { quote } from '../core/error.js';
import type { Task } from '../core/task.js';
import { badMesh, checkShape } from './check-shape.js';
import type { IndexedMesh, Mesh } from './mesh.js';

const STEP = 3 << 16;

/** Checks a mesh and brings it into typed arrays with indices. Arrays that fit already are shared, never changed. */
export async function checkMesh(mesh: Mesh, task: Task): Promise<IndexedMesh> {
  checkShape(mesh);
  if (mesh.materials || mesh.parts) (await import('./check-lists.js')).checkLists(mesh);
  const positions = await checkPositions(mesh.positions, task);
  const vertices = positions.length / 3;
  const indices = await (mesh.indices ? checkIndices(mesh.indices, vertices, task) : countUp(vertices, task));
  if (!mesh.materials) return { ...mesh, positions, indices };
  // A gap in the list is a material with no colour, as is a place beyond it.
  const materials = { ...mesh.materials, list: Array.from(mesh.materials.list, (material) => material ?? {}) };
  return { ...mesh, positions, indices, materials };
}

async function checkPositions(given: Mesh['positions'], task: Task): Promise<Float32Array | Float64Array> {
  const typed = given instanceof Float32Array || given instanceof Float64Array;
  const positions = typed ? given : new Float64Array(given.length);
  await task.inSteps(given.length, STEP, (from, to) => {
    const bad = typed ? firstNotFinite(given, from, to) : copyWhile(Number.isFinite, given, positions, from, to);
    if (bad < 0) return;
    throw badMesh(`vertex ${Math.floor(bad / 3)} is not finite: its ${'xyz'[bad % 3]} is ${quote(given[bad])}`);
  });
  return positions;
}

async function checkIndices(given: ArrayLike<number>, vertices: number, task: Task): Promise<Uint32Array> {
  const typed = given instanceof Uint32Array;
  const indices = typed ? given : new Uint32Array(given.length);
  const inRange = (index: number) => Number.isInteger(index) && index >= 0 && index < vertices;
  await task.inSteps(given.length, STEP, (from, to) => {
    const bad = typed ? firstNotBelow(vertices, given, from, to) : copyWhile(inRange, given, indices, from, to);
    if (bad < 0) return;
    throw badMesh(
      `triangle ${Math.floor(bad / 3)} has the index ${quote(given[bad])}, out of range for ${vertices} vertices`,
    );
  });
  return indices;
}

async function countUp(count: number, task: Task): Promise<Uint32Array> {
  const indices = new Uint32Array(count);
  await task.inSteps(count, STEP, (from, to) => {
    for (let i = from; i < to; i++) indices[i] = i;
  });
  return indices;
}

// These two go through sound values by threes, which is nearly twice as fast.

function firstNotFinite(values: Float32Array | Float64Array, from: number, to: number): number {
  let i = from;
  while (i < to && values[i] * 0 + values[i + 1] * 0 + values[i + 2] * 0 === 0) i += 3;
  return i < to ? i + values.subarray(i).findIndex((value) => !Number.isFinite(value)) : -1;
}

function firstNotBelow(limit: number, values: Uint32Array, from: number, to: number): number {
  const end = limit >>> 0;
  let i = from;
  while (i < to && values[i] < end && values[i + 1] < end && values[i + 2] < end) i += 3;
  return i < to ? i + values.subarray(i).findIndex((value) => value >= end) : -1;
}

/** Copies values that pass `test`, and returns the place of the first that does not, or −1. */
function copyWhile(
  test: (value: number) => boolean,
  source: ArrayLike<number>,
  target: Record<number, number>,
  from: number,
  to: number,
): number {
  for (let i = from; i < to; i++) {
    if (!test(source[i])) return i;
    target[i] = source[i];
  }
  return -1;
}
