// The meshes and the plain loop would each hold the page's thread for seconds.
import { expose } from 'comlink';
import type { IndexedMesh } from 'voxel-view';
import { MESHES } from '../../bench/meshes.js';
import { plainLoop } from '../../bench/yardstick.js';

let mesh: IndexedMesh;

const yardstick = {
  make: (name: keyof typeof MESHES): IndexedMesh => (mesh = MESHES[name]()),
  /** Fills the mesh that was made last. */
  loop: (size: number): void => void plainLoop(mesh, size),
};

export type Yardstick = typeof yardstick;

expose(yardstick);
