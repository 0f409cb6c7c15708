// The operation `largest`.
import type { Operation } from './operations.js';
import { largestPiece } from './pieces.js';
import { changeRegions } from './regions.js';

export const onBits: Operation['onBits'] = (volume, { task }) => largestPiece(volume, task);

export const onDistances: Operation['onDistances'] = (distances, work) =>
  changeRegions(distances, (solid) => onBits(solid, work), work.task);
