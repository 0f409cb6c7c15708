import type { Worded } from './wording.js';

export type Vec3 = [x: number, y: number, z: number];

export type Box = [minX: number, minY: number, minZ: number, maxX: number, maxY: number, maxZ: number];

/** The axis that points up, for the camera and for .vox files. */
export type Up = 'y' | 'z';

/** A patient's axes: x, y and z run to the left, posterior and superior, or to the right, anterior and superior. */
export type Space = 'lps' | 'ras';

/** Something that did not stop the run, but may make its result other than was meant. */
export interface Warning extends Worded {
  code: string;
  /** From 0 to 1: for `open-mesh` the share of the surface that was made up, and for `thin-parts` that of the voxels. */
  share?: number;
}

export interface Progress {
  phase: 'load' | 'voxelize';
  /** From 0 to 1, within the phase. */
  fraction: number;
}

/** 8-bit sRGB pixels, r g b a, row by row. */
export interface RgbaImage {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/** 0, 1 or 2 for x, y or z. */
export type Axis = 0 | 1 | 2;

/** The geometry of a checked mesh: x y z for each vertex, and three vertices for each triangle. */
export interface Triangles {
  positions: Float32Array | Float64Array;
  indices: Uint32Array;
}

/** Which engine did the work. */
export interface EngineReport {
  engine: 'gpu' | 'cpu';
  /** The WebGL2 renderer, on the GPU engine. */
  renderer?: string;
  /** Why `auto` took the CPU although there is a GPU: it would be slower, failed, or gave wrong voxels in a test. */
  fallback?: string;
}
