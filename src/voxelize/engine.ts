import type { Lattice } from '../grid/lattice.js';
import type { Window } from '../grid/window.js';
import type { Fill, Surface } from '../options.js';
import type { Task } from '../task.js';
import type { Vec3 } from '../types.js';

/** The rules that an engine draws. `auto`, `shell` and unions are made of these. */
export type FillRule = Exclude<Fill, 'auto'>;
export type SurfaceRule = Exclude<Surface, 'shell'>;
export type EngineRule = FillRule | SurfaceRule;

export interface Work {
  lattice: Lattice;
  /** The volume's. */
  dims: Vec3;
  /** The voxels to decide; all others stay empty. It is never empty, and no crossing lies on an upper face of it but the grid's. */
  window: Window;
  task: Task;
}

/** One rule on one mesh. */
export interface Pass {
  /**
   * Sets the voxels of `layer` in `data`, which has the shape (ny, nx, 4), and tells how many were not set before.
   * It is called for each layer of the window, bottom to top. A fill gets empty `data`.
   */
  draw(layer: Window, data: Int32Array): Promise<number>;
  dispose?(): void;
}

export interface Engine {
  name: 'gpu' | 'cpu';
  renderer?: string;
  start(rule: EngineRule, work: Work): Promise<Pass>;
}
