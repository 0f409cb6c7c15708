import type { Lattice } from './lattice.js';
import type { VoxelWindow } from './window.js';
import type { Task } from '../core/task.js';
import type { EngineReport, Vec3 } from '../core/types.js';

export const FILLS = ['auto', 'nonzero', 'parity', 'vote', 'winding'] as const;
export const SURFACES = ['conservative', 'thin', 'shell', 'depth'] as const;
export const ENGINES = ['auto', 'gpu', 'cpu'] as const;

export type Fill = (typeof FILLS)[number];
export type Surface = (typeof SURFACES)[number];
export type EngineChoice = (typeof ENGINES)[number];

/** The rules that an engine draws. `auto`, `winding`, `shell` and unions are made of these. */
export type FillRule = Exclude<Fill, 'auto' | 'winding'>;
export type SurfaceRule = Exclude<Surface, 'shell'>;
export type EngineRule = FillRule | SurfaceRule;

export const isFill = (rule: EngineRule): boolean => rule === 'parity' || rule === 'nonzero' || rule === 'vote';

export interface Work {
  lattice: Lattice;
  /** The size of the whole volume. */
  dims: Vec3;
  /**
   * The voxels to decide, at least one; all others stay empty. The mesh reaches an upper face of the window only where
   * that is the grid's own, without its padding.
   */
  window: VoxelWindow;
  /** If the CPU engine has cut a strip from a window, that window. What is said above then holds for this. */
  whole?: VoxelWindow;
  task: Task;
}

/** One rule on one mesh. */
export interface Pass {
  /**
   * Sets the voxels of `layer` in `data`, which has the shape (ny, nx, 4), and tells how many were not set before.
   * It is called for each layer of the window, bottom to top. A fill gets empty `data`.
   */
  draw(layer: VoxelWindow, data: Int32Array): Promise<number>;
  /** Instead of all draws, a fill may tell where its columns change. */
  listChanges?(list: ChangeList): Promise<void>;
  dispose?(): void;
}

export interface ChangeList {
  /** At slice `z` of a column, a run of set voxels starts or ends. Columns count through the window, x fastest. */
  addChange(column: number, z: number, starts: boolean): void;
}

/** Draws the rules of one job. If it has to change from the GPU to the CPU on the way, its `report` changes too. */
export interface Engine {
  report: EngineReport;
  start(rule: EngineRule, work: Work): Promise<Pass>;
}
