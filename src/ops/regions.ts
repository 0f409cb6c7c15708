// Lets an operation that adds or drops whole regions of bits work on distances too.
import type { Task } from '../core/task.js';
import { solidOf } from '../meshing/solid.js';
import { collectField } from '../volume/field-stream.js';
import type { Volume } from '../volume/volume.js';
import { flipRegions, played, withWarnings, type FieldResult } from './distance-field.js';
import type { Distances } from './operations.js';

/** A field that is needed twice is held if it has no more voxels than this, which take 256 MiB, and else made twice. */
const MAX_HELD_VOXELS = 2 ** 26;

export const voxelsOf = ({ header: { dims } }: FieldResult) => dims[0] * dims[1] * dims[2];

export async function heldIfSmall(distances: Distances): Promise<Distances> {
  if (distances.isHeld || voxelsOf(distances.field) > MAX_HELD_VOXELS) return distances;
  return { ...distances, field: played(await collectField(distances.field)), isHeld: true };
}

/** `change` must only set voxels or only clear them. */
export async function changeRegions(
  given: Distances,
  change: (solid: Volume) => Promise<Volume>,
  task: Task,
): Promise<Distances> {
  const distances = await heldIfSmall(given);
  const before = distances.solid ?? (await solidOf(distances.field, task));
  const solid = await change(before);
  if (solid.count === before.count) return { ...distances, solid };
  return {
    ...distances,
    field: withWarnings(flipRegions(distances.field, before.data, solid.data, task), solid.warnings),
    solid,
    isStale: true,
    // A dropped piece leaves its trace only outside the solid.
    isStaleInside: distances.isStaleInside || solid.count > before.count,
  };
}
