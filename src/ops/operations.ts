// The table of operations. Each is a row here, and a file that holds its work on bits and on distances.
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import type { Engine } from '../grid/engine.js';
import type { MeshSource } from '../io/source.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { FieldStream } from '../volume/field-stream.js';
import type { Findings } from '../volume/stream.js';
import type { Volume } from '../volume/volume.js';
import type { JobOptions } from '../voxelize/job.js';

/** Work on a solid, done in the order given here. Lengths are in mesh units. */
export interface Operations {
  /** Grows the solid by this distance, or shrinks it if the distance is negative. */
  offset?: number;
  /** Fills the empty space that has no path to the grid's border. */
  fillCavities?: boolean;
  /** Swaps solid and empty within the grid, as for a fluid. */
  invert?: boolean;
  /** Keeps only the largest piece. */
  largest?: boolean;
  /** Keeps only the piece that holds this point, in the coordinates of the result. */
  pieceAt?: Vec3;
  /** Keeps only a wall of this thickness. */
  hollow?: number;
  /** Bores holes of this diameter from each cavity to the outside: one at its lowest point, and one for air. */
  drain?: number;
  /** A mesh, or several, to cut out last. Each is placed as the input is. */
  subtract?: MeshSource | MeshSource[];
}

/** The same, with the meshes to subtract read and in their place. */
export type ReadOperations = Omit<Operations, 'subtract'> & { subtract?: IndexedMesh[] };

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
  { askedBy: ['invert'], load: () => import('./invert.js') },
  { askedBy: ['largest', 'pieceAt'], needsWhole: true, load: () => import('./one-piece.js') },
  { askedBy: ['hollow'], needsWhole: true, load: () => import('./hollow.js') },
  { askedBy: ['drain'], needsWhole: true, load: () => import('./drain.js') },
  { askedBy: ['subtract'], load: () => import('./subtract.js') },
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
  options: ReadOperations & Pick<JobOptions, 'fill' | 'space' | 'surface'> & { keepThin?: boolean };
  engine: Engine;
  task: Task;
  /** Whether the voxels come straight from a mesh. A field of them is measured anew each time it plays. */
  isOfMesh: boolean;
}

export interface DistanceWork extends Work {
  /** The band that the result should have, in mesh units. */
  band: number;
  /** Whether the result's numbers must be distances throughout its band. Meshing reads only those at the surface. */
  needsDistances: boolean;
}

/** What meshing needs to know beyond the numbers. */
export interface SurfaceHints {
  /** Meshes beside the input on which parts of the surface lie. */
  cutters?: IndexedMesh[];
  /** A wall too thin for one field to place both its sides, as the solid within its outer side and within its inner. */
  sides?: [outer: FieldStream, inner: FieldStream];
}

/** A distance field between two operations. Its surface is always right, and its other numbers may not be. */
export interface Distances extends SurfaceHints {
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
