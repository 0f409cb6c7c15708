import type { IndexedMesh } from '../mesh/mesh.js';
import type { Task } from '../core/task.js';
import { perAxis } from '../core/vector.js';
import type { Volume } from '../volume/volume.js';
import type { Stage } from './camera.js';
import { buildCells, type Cells, measureGaps } from './cells.js';
import type { Legend } from './color-scale.js';
import { frameCells } from './frame.js';
import { type Stance, stanceOf } from './stance.js';

/** 0xRRGGBB of a voxel, if it has a colour. */
export type ColorAt = (x: number, y: number, z: number) => number | undefined;

/** What is drawn, with all that can be worked out before the view is known. */
export interface PreviewModel extends Stage {
  volume: Volume;
  cells: Cells;
  /** Gives the mesh, with the normals that drawing it needs. */
  shadedMesh?: () => Promise<IndexedMesh>;
  /** Where a field is shown, the colour of each voxel in the slice view, and what the colours mean. */
  fieldColor?: ColorAt;
  legend?: Legend;
  /** Gives the scan that lies behind the slices, if there is one. */
  backdrop?: () => Promise<ColorAt | undefined>;
  /** The colours on a cut face, where the voxels inside have their own. */
  cutColor?: ColorAt;
}

export async function prepareModel(
  volume: Volume,
  task: Task,
  mesh?: IndexedMesh,
  stance?: Stance,
): Promise<PreviewModel> {
  const model = await frameModel(volume, task, stance);
  await measureGaps(model.cells, task);
  if (!mesh) return model;
  let shaded: Promise<IndexedMesh> | undefined;
  const shade = async () => (await import('./normals.js')).withNormals(mesh, task);
  return { ...model, shadedMesh: () => (shaded ??= shade()) };
}

/** A model through which no ray can be marched yet. */
export async function frameModel(volume: Volume, task: Task, stance = stanceOf(volume)): Promise<PreviewModel> {
  const cells = await buildCells(volume, task);
  const middle = perAxis((a) => volume.dims[a] >> 1);
  return { volume, cells, stance, middle, frame: frameCells(volume, cells, stance) };
}
