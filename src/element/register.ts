import { VoxelView } from './voxel-view.js';

// A page may load two copies of the package.
if (!customElements.get('voxel-view')) customElements.define('voxel-view', VoxelView);
