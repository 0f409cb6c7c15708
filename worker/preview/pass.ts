import type { Shot } from '../../src/preview/shot.js';

/** Voxels or triangles that lie on the GPU, ready to be drawn. */
export interface Pass {
  /** False if the GPU had no room for it. */
  whole: boolean;
  /** Fills the samples of the bound framebuffer. `uniforms` are those of the shot. */
  draw(uniforms: Uniforms): void;
  dispose(): void;
}

/** A shot, with its lists of vectors as matrices. */
export type Uniforms = Omit<Shot, 'axes' | 'steps'> & { axes: number[]; steps: number[] };
