import type { RenderPlan } from '../../src/preview/render-plan.js';
import type { Area, Target } from './target.js';

/** Voxels or triangles that lie on the GPU, ready to be drawn. */
export interface Drawable {
  /** Fills the samples of a target, which it reaches only within `area`. `uniforms` are those of the plan. */
  draw(target: Target, uniforms: Uniforms, area: Area): Promise<void>;
  dispose(): void;
}

/** A plan, with its lists of vectors as matrices. */
export type Uniforms = Omit<RenderPlan, 'axes' | 'steps'> & { axes: number[]; steps: number[] };
