import type { Task } from '../core/task.js';
import type { Warning } from '../core/types.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { streamField } from '../volume/field-stream.js';
import type { Field, FieldKind } from '../volume/field.js';
import { Volume } from '../volume/volume.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { blocksMesh } from './blocks.js';
import { meshLabels } from './labels.js';
import { smoothField } from './smooth-field.js';
import { smoothValues } from './smooth-values.js';
import { smoothVolume } from './smooth-volume.js';
import { solidOf, voxelsOver } from './solid.js';

export type MeshStyle = 'blocks' | 'smooth';

export interface MeshOptions {
  style?: MeshStyle;
  tolerance?: number;
  threshold?: number;
}

const EMPTY: Warning = { code: 'empty', message: 'No voxel is set, so the mesh has no triangles.' };

/** Whether a field's numbers tell where the surface lies between two centres. Labels and unknown values do not. */
export const locatesSurface = (kind: FieldKind) => kind === 'distance' || kind === 'fraction';

/** The one that was asked for, or else a tenth of a voxel. */
export const toleranceOn = ({ voxelSize }: GridHeader, { tolerance }: MeshOptions) =>
  tolerance ?? Math.min(...voxelSize) / 10;

export async function toMesh(input: Volume | Field, options: MeshOptions, task: Task): Promise<IndexedMesh> {
  const style = options.style ?? (input instanceof Volume ? 'blocks' : 'smooth');
  const tolerance = toleranceOn(input, options);
  const { threshold } = options;
  const ofVolume = (volume: Volume, task: Task) =>
    style === 'blocks' ? blocksMesh(volume, task) : smoothVolume(volume, task, { tolerance });
  let mesh: IndexedMesh;
  if (input instanceof Volume) mesh = await ofVolume(input, task);
  else if (threshold !== undefined) {
    const solid = await voxelsOver(input, threshold, task);
    const hasGreys = style === 'smooth' && input.kind !== 'label';
    mesh = await (hasGreys ? smoothValues(solid, input, threshold, task, { tolerance }) : ofVolume(solid, task));
  } else if (input.kind === 'label') mesh = await meshLabels(input, ofVolume, task);
  else if (style === 'smooth' && locatesSurface(input.kind))
    mesh = await smoothField(streamField(input), task, { tolerance });
  else mesh = await ofVolume(await solidOf(streamField(input), task), task);
  task.report(1);
  return onGrid(mesh, input);
}

/** Gives a mesh the up axis, unit and patient axes of its grid, which the writers need. */
export function onGrid(mesh: IndexedMesh, { up, unit, space }: GridHeader): IndexedMesh {
  const warnings = mesh.indices.length === 0 && { warnings: [EMPTY] };
  return { ...mesh, up, ...(unit && { unit }), ...(space !== 'lps' && { space }), ...warnings };
}
