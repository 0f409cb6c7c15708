import { run } from '#run';
import { checkOptions, type Given, type OperationOptions } from '../pipeline/options/index.js';
import { checkValue, FINITE, POSITIVE } from '../core/checks.js';
import type { TaskOptions } from '../core/task.js';
import type { MeshSource } from '../io/source.js';
import type { PieceCounts } from '../ops/pieces.js';
import type { Field, MadeField } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

/**
 * The voxels set in either of two volumes on one grid. Where both have a colour, that of `a` is kept. Two distance fields
 * give a distance field, which stays smooth.
 *
 * @example
 * const body = await voxelize('body.stl', { voxelSize: 0.5, padding: 20 });
 * const whole = await union(body, await voxelize('handle.stl', { like: body }));
 */
export async function union<T extends Volume | Field>(a: T, b: T, options?: TaskOptions): Promise<T> {
  return run('combine', { ...checkOptions('task', options), how: 'union' }, a, b) as Promise<T>;
}

/**
 * The voxels set in both of two volumes on one grid, or the solid within both of two distance fields.
 *
 * @example
 * const collides = (await intersect(a, b)).count > 0;
 */
export async function intersect<T extends Volume | Field>(a: T, b: T, options?: TaskOptions): Promise<T> {
  return run('combine', { ...checkOptions('task', options), how: 'intersect' }, a, b) as Promise<T>;
}

/**
 * The voxels of `a` that are not set in `b`, which has the same grid. Two distance fields give a distance field.
 *
 * @example
 * const drilled = await subtract(part, await voxelize('drill.stl', { like: part }));
 */
export async function subtract<T extends Volume | Field>(a: T, b: T, options?: TaskOptions): Promise<T> {
  return run('combine', { ...checkOptions('task', options), how: 'subtract' }, a, b) as Promise<T>;
}

/**
 * Grows a volume or a distance field by a distance in mesh units, or shrinks it if that is negative. The grid stays as
 * it is, so leave room with `padding`: the result warns `clipped` if there was too little.
 *
 * @example
 * const withClearance = await offset(await voxelize('peg.stl', { voxelSize: 0.1, padding: 3 }), 0.3);
 */
export async function offset<T extends Volume | Field>(input: T, distance: number, options?: TaskOptions): Promise<T> {
  const checked = { ...checkOptions('task', options), distance: checkValue<number>('distance', FINITE, distance) };
  return run('offset', checked, input) as Promise<T>;
}

/**
 * Keeps only a wall of a volume or a distance field: the input less `offset(input, -wall)`.
 *
 * @example
 * const shell = await hollow(await voxelize('statue.stl', { voxelSize: 0.2 }), 2);
 */
export async function hollow<T extends Volume | Field>(input: T, wall: number, options?: TaskOptions): Promise<T> {
  const checked = { ...checkOptions('task', options), wall: checkValue<number>('wall', POSITIVE, wall) };
  return run('hollow', checked, input) as Promise<T>;
}

/**
 * Sets the empty voxels that have no face-to-face path to the grid's border.
 *
 * @example
 * const trapped = (await fillCavities(volume)).count - volume.count;
 */
export async function fillCavities(volume: Volume, options?: TaskOptions): Promise<Volume> {
  return run('fillCavities', checkOptions('task', options), volume);
}

/**
 * Labels the pieces that are connected face to face: the largest with 1, the next with 2, and so on up to 65,535.
 *
 * @example
 * const labels = await components(volume);
 * const isInLargest = labels.get(10, 20, 30) === 1;
 */
export async function components(volume: Volume, options?: TaskOptions): Promise<Field> {
  return run('components', checkOptions('task', options), volume);
}

/**
 * Keeps only the piece that `components` labels 1, however many there are.
 *
 * @example
 * const withoutSpecks = await largestPiece(await loadVolume('scan.nrrd'));
 */
export async function largestPiece(volume: Volume, options?: TaskOptions): Promise<Volume> {
  return run('largestPiece', checkOptions('task', options), volume);
}

/**
 * Counts the pieces that `components` would label, and the cavities that `fillCavities` would fill.
 *
 * @example
 * const { pieces, cavities } = await countPieces(volume);
 */
export async function countPieces(volume: Volume, options?: TaskOptions): Promise<PieceCounts> {
  return run('countPieces', checkOptions('task', options), volume);
}

/**
 * Applies `offset`, `fillCavities`, `invert`, `largest` or `pieceAt`, `hollow`, `drain` and `subtract`, in that order, as
 * the command does. A mesh is voxelized first, with the padding and the band that they need. A distance field stays
 * smooth through them all, and labels stay labels.
 *
 * @example
 * const field = await applyOperations('statue.stl', { voxelSize: 0.2, field: 'distance', band: 2, hollow: 2 });
 * const bytes = await encodeMesh(await toMesh(field), '3mf');
 */
export function applyOperations(input: Field, options?: Given<OperationOptions>): Promise<Field>;
export function applyOperations(
  input: MeshSource,
  options: Given<OperationOptions> & { field: MadeField },
): Promise<Field>;
export function applyOperations(
  input: MeshSource | Volume,
  options?: Given<OperationOptions> & { field?: undefined },
): Promise<Volume>;
export function applyOperations(
  input: MeshSource | Volume | Field,
  options?: Given<OperationOptions>,
): Promise<Volume | Field>;
export async function applyOperations(input: MeshSource | Volume | Field, options?: Given<OperationOptions>) {
  return run('applyOperations', checkOptions('applyOperations', options), input);
}
