import type { Task } from '../core/task.js';
import type { Triangles, Warning } from '../core/types.js';
import type { Engine } from '../grid/engine.js';
import type { Solid } from '../solid/solid.js';
import type { Spans } from '../solid/spans.js';
import type { MeshField } from '../volume/field.js';
import type { FieldHeader, FieldSlab } from '../volume/field-stream.js';
import type { VolumeStats } from '../volume/voxel-grid.js';
import type { JobOptions } from '../voxelize/job.js';
import type { PlacedMesh } from '../voxelize/place.js';
import type { SlabMemory } from './slabs.js';

export interface FieldJobOptions extends JobOptions {
  field: MeshField;
  /** Clamps distances at this many times a voxel's longest edge. */
  band?: number;
  /** Puts a skin of about a voxel around the thin parts that `keepThin` keeps, so that a mesh of the distances has them. */
  thickensThin?: boolean;
  /** Before the first slab of distances, hears of the solid's faces, and of the voxels that only the skin makes negative. */
  onSolid?(faces: Triangles, thin: Spans | undefined): void;
}

/** What the maker of each kind of field is given. */
export interface FieldWork {
  placed: PlacedMesh;
  header: FieldHeader;
  options: FieldJobOptions;
  memory: SlabMemory;
  task: Task;
  engine: Engine;
  /** The maker adds to these, up to its last slab. */
  findings: { warnings: Warning[]; fill?: VolumeStats['fill']; isEmpty: boolean };
  /** The solid of the whole mesh on the field's grid. Its warnings and its fill go into `findings`. */
  findSolid(): Promise<Solid>;
  /** Reports how much of the work before the first slab is done, where that is most of it. */
  prepared(share: number): void;
}

export type MakeSlabs = (work: FieldWork) => AsyncGenerator<FieldSlab>;

/** What a distance holds outside its band: a float32 that is neither 0 nor infinite. */
export const clampOf = (band: number) => Math.max(2 ** -126, Math.min(band, 2 ** 127));
