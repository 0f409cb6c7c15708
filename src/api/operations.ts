import type { Task, TaskOptions } from '../core/task.js';
import type { Combination } from '../ops/combine.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';
import type { Runtime } from '../pipeline/runtime.js';

const loadOperations = () => import('../ops/index.js');

/** Loads the operations, and runs `work` with them as one task. */
async function operate<T>(
  options: TaskOptions,
  work: (ops: Awaited<ReturnType<typeof loadOperations>>, task: Task) => Promise<T>,
): Promise<T> {
  const ops = await loadOperations();
  return ops.asTask(options, (task) => work(ops, task));
}

export function combine(_: Runtime, options: TaskOptions & { how: Combination }, a: Volume | Field, b: Volume | Field) {
  return operate(options, (ops, task) => ops.combine(options.how, a, b, task));
}

export function offset(_: Runtime, options: TaskOptions & { distance: number }, input: Volume | Field) {
  return operate(options, (ops, task) => ops.moveSurface('offset', input, options.distance, task));
}

export function hollow(_: Runtime, options: TaskOptions & { wall: number }, input: Volume | Field) {
  return operate(options, (ops, task) => ops.moveSurface('hollow', input, options.wall, task));
}

export function fillCavities(_: Runtime, options: TaskOptions, volume: Volume) {
  return operate(options, (ops, task) => ops.fillCavities(ops.checkVolume('fillCavities', volume), task));
}

export function components(_: Runtime, options: TaskOptions, volume: Volume) {
  return operate(options, (ops, task) => ops.components(ops.checkVolume('components', volume), task));
}

export function largestPiece(_: Runtime, options: TaskOptions, volume: Volume) {
  return operate(options, (ops, task) => ops.largestPiece(ops.checkVolume('largestPiece', volume), task));
}

export function countPieces(_: Runtime, options: TaskOptions, volume: Volume) {
  return operate(options, (ops, task) => ops.countPieces(ops.checkVolume('countPieces', volume), task));
}
