// The meshes and the plain loop would each hold the page's thread for seconds.
import { expose } from 'comlink';
import type { IndexedMesh, Mesh } from 'voxel-view';
import { MESHES, withIndices } from '../../bench/meshes.js';
import { plainLoop } from '../../bench/yardstick.js';

let indexed: IndexedMesh;

const yardstick = {
  make(name: keyof typeof MESHES): Mesh {
    const mesh: Mesh = MESHES[name]();
    indexed = withIndices({ positions: mesh.positions, indices: mesh.indices });
    return mesh;
  },
  /** Fills the mesh that was made last. */
  loop: (size: number): void => void plainLoop(indexed, size),
};

export type Yardstick = typeof yardstick;

expose(yardstick);
