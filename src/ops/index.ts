// All that the public operations load on first use.
export { fillCavities } from './cavities.js';
export { asTask, checkVolume, checkVoxels, combine, moveSurface } from './inputs.js';
export { components, countPieces, largestPiece } from './pieces.js';
