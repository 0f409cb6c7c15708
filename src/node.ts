export { VoxelError } from './error.js';
export { Volume } from './volume/volume.js';
