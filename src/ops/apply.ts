// Carries out the operations that the options ask for, in the table's order.
import type { Volume } from '../volume/volume.js';
import { measureAgain, type FieldResult } from './distance-field.js';
import { askedOperations, type Distances, type DistanceWork, type SurfaceHints, type Work } from './operations.js';

export async function operateOnBits(volume: Volume, work: Work): Promise<Volume> {
  for (const { load } of askedOperations(work.options)) volume = await (await load()).onBits(volume, work);
  return volume;
}

export async function operateOnDistances(field: FieldResult, work: DistanceWork): Promise<FieldResult & SurfaceHints> {
  let distances: Distances = { field, isHeld: !work.isOfMesh };
  for (const { load } of askedOperations(work.options)) distances = await (await load()).onDistances(distances, work);
  const { cutters, sides, isStale } = distances;
  if (isStale && work.needsDistances) return measureAgain(distances.field, work.band, work.task);
  // A stream updates its own findings as it plays, so it cannot be copied.
  return Object.assign(distances.field, { cutters, sides });
}
