// Options that give the voxels colours.
import { FLAG } from '../../core/checks.js';
import { READING_MESHES, type Rows } from './row.js';

export interface ColorOptions {
  /** Read colours, materials and textures, and give each outer voxel its colour. */
  color?: boolean;
}

export const COLOR_ROWS = {
  color: {
    rule: FLAG,
    takenBy: READING_MESHES,
    text: 'flag',
    group: 'color',
    summary: "Gives each outer voxel the mesh's colour.",
  },
} satisfies Rows<ColorOptions>;
