import { Task } from '../core/task.js';
import type { Box } from '../core/types.js';
import { perAxis, triple } from '../core/vector.js';
import type { ChooseDeflection } from '../formats/mesh/reader.js';
import { DEFAULT_SIZE } from '../grid/grid.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { ResolvedOptions } from './job.js';
import { place } from './place.js';
import type { ReadOptions } from './read.js';

/** What a reader of exact surfaces chooses for the grid of these options. */
export async function deflectionFor(
  mesh: IndexedMesh,
  choose: ChooseDeflection,
  options: ReadOptions,
): Promise<number | undefined> {
  const chosenFor = async (given: ReadOptions) => choose(await voxelSizeOf(mesh, given as ResolvedOptions));
  const deflection = await chosenFor(options);
  options.onTessellate?.(async (other) => (await chosenFor(other)) === deflection);
  return deflection;
}

const longestSide = (box: Box) => Math.max(...perAxis((a) => box[a + 3] - box[a]));

/** About how long the shortest side of a voxel will be, in the units of a mesh that is not yet placed. */
async function voxelSizeOf(mesh: IndexedMesh, options: ResolvedOptions): Promise<number> {
  const { size = DEFAULT_SIZE, bounds, like, voxelSize = like?.voxelSize, signal } = options;
  const task = new Task('load', { signal });
  const placed = await meshBounds((await place(mesh, options)).input as IndexedMesh, task);
  const side = voxelSize ?? longestSide(Array.isArray(bounds) ? bounds : placed) / Math.max(...triple(size));
  return (Math.min(...triple(side)) * longestSide(await meshBounds(mesh, task))) / longestSide(placed);
}
