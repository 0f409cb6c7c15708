// The operation `fillCavities`.
import type { Operation } from './operations.js';
import { fillCavities } from './cavities.js';
import { changeRegions } from './regions.js';

export const onBits: Operation['onBits'] = (volume, { task }) => fillCavities(volume, task);

export const onDistances: Operation['onDistances'] = (distances, work) =>
  changeRegions(distances, (solid) => onBits(solid, work), work.task);
