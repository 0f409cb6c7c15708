// Options that turn voxels into triangles.
import { oneOf } from '../../core/checks.js';
import { MESHING, type Rows } from './row.js';

export interface MeshingOptions {
  /** The kind of mesh. `convert` makes none without it. In `toMesh`, the default is `blocks` for a `Volume`, and `smooth` for a `Field`. */
  style?: 'blocks' | 'smooth';
}

export const MESH_ROWS = {
  style: {
    rule: oneOf(['blocks', 'smooth']),
    takenBy: MESHING,
    group: 'meshes',
    summary: 'The kind of mesh: `smooth`, or `blocks` with a face for each outer side of a voxel.',
  },
} satisfies Rows<MeshingOptions>;
