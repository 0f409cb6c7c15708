import type { Task } from '../core/task.js';
import type { Box, Space, Up } from '../core/types.js';
import { planGrid, withPadding, type Grid, type GridOptions } from '../grid/grid.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { headerOf, type GridHeader } from '../volume/voxel-grid.js';

export interface PlaceOptions extends GridOptions {
  /** The matrix that has brought the mesh here from its file's coordinates, for the result's `transform`. */
  placing?: number[];
  /** Which axis is up, for the camera and .vox files. It turns no voxel. */
  up?: Up;
  /** A grid to take whole, instead of the other grid options. */
  like?: GridHeader;
  /** The patient axes of the mesh's coordinates, for `like`. */
  space?: Space;
}

/** A mesh and the grid that it is voxelized on, in the same coordinates. For a turned grid, those are its own. */
export interface PlacedMesh {
  mesh: IndexedMesh;
  /** The box of the vertices that its triangles use. */
  used: Box;
  grid: Grid;
  /** The grid as the result has it: with its padding, and at its place in the world. */
  header: GridHeader;
}

/** Finds the grid of a checked mesh, for checked options. It allocates nothing for the grid. */
export async function placeMesh(mesh: IndexedMesh, options: PlaceOptions, task: Task): Promise<PlacedMesh> {
  if (options.like) return (await import('./place-like.js')).placeLike(mesh, options.like, options, task);
  const used = await meshBounds(mesh, task);
  const grid = planGrid(options, used, mesh.bounds);
  const { up = mesh.up, placing: transform } = options;
  const header = headerOf({ ...withPadding(grid), space: mesh.space, up, unit: mesh.unit, transform });
  return { mesh, used, grid, header };
}
