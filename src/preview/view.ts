import type { Vec3 } from '../core/types.js';

/** Where the camera stands. */
export interface Camera {
  /** Radians around the up axis. Dragging right lowers it. */
  yaw: number;
  /** Radians above the horizon, within ±π/2. */
  pitch: number;
  /** At 1 the model just fits the picture; at 2 it looks twice as large. */
  zoom: number;
  /** The point that is looked at and turned around, in mesh units. Default: the middle of the model. */
  target?: Vec3;
}

export const HOME_CAMERA: Readonly<Camera> = { yaw: 0.6, pitch: 0.42, zoom: 1 };

/** A blue that reads on light and dark pages alike. */
export const DEFAULT_COLOR = 0x62a8ff;

export interface Slice {
  /** 0, 1 or 2 for x, y or z. */
  axis: 0 | 1 | 2;
  /** An index outside the grid counts as the nearest one inside. */
  index: number;
}

export interface Rectangle {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** One picture of a volume. The background is transparent. */
export interface View {
  mode: 'voxels' | 'mesh' | 'slice';
  /**
   * For `slice`, the slice shown; by default that of `firstSlice`. For `voxels`, all between this slice and the home
   * camera is cut away.
   */
  slice?: Slice;
  camera: Camera;
  /** In device pixels. */
  width: number;
  height: number;
  /** What controls leave free for the model, as shares of the picture's width and height. Default: all of it. */
  room?: Rectangle;
  /** 0xRRGGBB of voxels and triangles that have no colour of their own. */
  color?: number;
  /** A voxel to draw a ring around. */
  mark?: Vec3;
}
