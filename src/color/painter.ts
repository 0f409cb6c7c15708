import type { IndexedMesh } from '../mesh/mesh.js';
import type { Task } from '../task.js';
import { countBits, LAYER_SLICES, setVoxels } from '../volume/bits.js';
import type { VoxelColors } from '../volume/colors.js';
import type { VolumeHeader } from '../volume/stream.js';
import { ClosestPoint } from './closest.js';
import { hasColor, surfaceColor } from './surface.js';
import { buildTree } from './tree.js';

export interface Painter {
  /** The colours of the voxels set in `mask`, one layer's bits, with z counted from the layer's first slice. */
  paint(mask: Uint32Array, layerIndex: number): Promise<VoxelColors>;
}

/** Distances that differ by less than this many voxels are a tie. */
const TIE = 1e-10;

/** Gives voxels the colour of the mesh's point closest to their centre. Undefined: the mesh has no colour. */
export async function createPainter(mesh: IndexedMesh, header: VolumeHeader, task: Task): Promise<Painter | undefined> {
  if (!hasColor(mesh)) return undefined;
  const { dims, origin, voxelSize } = header;
  const [nx, ny] = dims;
  const closest = new ClosestPoint(mesh, await buildTree(mesh, task), TIE * Math.max(...voxelSize));
  const colorAt = surfaceColor(mesh);
  const centre = (axis: number, voxel: number) => origin[axis] + (voxel + 0.5) * voxelSize[axis];

  return {
    async paint(mask, layerIndex) {
      const index = new Float64Array(countBits(mask));
      const rgb = new Uint32Array(index.length);
      const voxels = setVoxels([nx, ny, LAYER_SLICES], mask);
      // Steps are short, since a voxel deep in a round mesh is about as near to every triangle.
      await task.inSteps(index.length, 32, (from, to) => {
        for (let i = from; i < to; i++) {
          const [x, y, z] = voxels.next().value as number[];
          closest.find(centre(0, x), centre(1, y), centre(2, layerIndex * LAYER_SLICES + z));
          index[i] = x + nx * (y + ny * z);
          rgb[i] = colorAt(closest.triangle, closest.u, closest.v);
        }
      });
      return { index, rgb };
    },
  };
}
