// The table of operations. Each is a row here, and a file that holds its work on bits and on distances.
import type { Task } from '../core/task.js';
import type { Engine } from '../grid/engine.js';
import type { FieldStream } from '../volume/field-stream.js';
import type { Findings } from '../volume/stream.js';
import type { Volume } from '../volume/volume.js';

/** Work on a solid, done in the order given here. Lengths are in mesh units. */
export interface Operations {
  /** Grows the solid by this distance, or shrinks it if the distance is negative. */
  offset?: number;
  /** Fills the empty space that has no path to the grid's border. */
  fillCavities?: boolean;
  /** Keeps only the largest piece. */
  largest?: boolean;
  /** Keeps only a wall of this thickness. */
  hollow?: number;
}

interface Row {
  /** The options that ask for it. */
  askedBy: (keyof Operations)[];
  /** Whether it must see a whole field before it gives the first slab. */
  needsWhole?: true;
  load(): Promise<Operation>;
}

/** In the order in which they are done. */
const OPERATIONS: Row[] = [
  { askedBy: ['offset'], load: () => import('./offset.js') },
  { askedBy: ['fillCavities'], needsWhole: true, load: () => import('./fill-cavities.js') },
  { askedBy: ['largest'], needsWhole: true, load: () => import('./largest.js') },
  { askedBy: ['hollow'], needsWhole: true, load: () => import('./hollow.js') },
];

export const askedOperations = (options: Operations) =>
  OPERATIONS.filter(({ askedBy }) => askedBy.some((name) => options[name]));

export const hasOperations = (options: Operations) => askedOperations(options).length > 0;

/** What an operation's file exports. */
export interface Operation {
  onBits(volume: Volume, work: Work): Promise<Volume>;
  onDistances(distances: Distances, work: DistanceWork): Promise<Distances>;
}

export interface Work {
  options: Operations;
  engine: Engine;
  task: Task;
  /** Whether the voxels come straight from a mesh. They are then hollowed without specks. */
  isOfMesh: boolean;
}

export interface DistanceWork extends Work {
  /** The band that the result should have, in mesh units. */
  band: number;
  /** Whether the result's numbers must be distances throughout its band. Meshing reads only those at the surface. */
  needsDistances: boolean;
}

/** A distance field between two operations. Its surface is always right, and its other numbers may not be. */
export interface Distances {
  field: FieldStream & Findings;
  /** Whether it plays from memory. If not, each play measures it anew. */
  isHeld?: boolean;
  /** Its solid voxels, if they are known. */
  solid?: Volume;
  /** Numbers inside the solid are distances to a surface that has gone, so no wall can be measured on them. */
  isStaleInside?: boolean;
  /** Voxels have changed sides, and the numbers around them have not been measured again. */
  isStale?: boolean;
}
