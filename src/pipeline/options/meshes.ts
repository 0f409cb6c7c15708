// Options that turn voxels into triangles.
import { oneOf } from '../../core/checks.js';
import { MESHING, type Rows } from './row.js';

export interface MeshingOptions {
  /** The kind of mesh. `convert` makes none without it. In `toMesh`, the default is `blocks` for a `Volume`, and `smooth` for a `Field`. */
  style?: 'blocks' | 'smooth';
  /** How far a smooth mesh may move when it is simplified, in mesh units. Default: a tenth of a voxel. 0 keeps every triangle. */
  tolerance?: number;
}

export const MESH_ROWS = {
  style: {
    rule: oneOf(['blocks', 'smooth']),
    takenBy: MESHING,
    group: 'meshes',
    summary: 'The kind of mesh: `smooth`, or `blocks` with a face for each outer side of a voxel.',
  },
  tolerance: {
    rule: ['a length of 0 or more', (value) => Number.isFinite(value) && (value as number) >= 0],
    takenBy: MESHING,
    text: 'numbers',
    value: 'LENGTH',
    group: 'meshes',
    summary:
      'How far a smooth mesh may move when it is simplified. 0 keeps every triangle. Default: a tenth of a voxel.',
  },
} satisfies Rows<MeshingOptions>;
