export type Vec3 = [x: number, y: number, z: number];

export type Box = [minX: number, minY: number, minZ: number, maxX: number, maxY: number, maxZ: number];

/** The axis that points up, for the camera and for .vox files. */
export type Up = 'y' | 'z';

/** Something that did not stop the run, but may make its result other than was meant. */
export interface Warning {
  code: string;
  message: string;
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
