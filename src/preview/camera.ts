// The camera of every renderer. It is orthographic, so that lengths compare across the picture and all rays are parallel.
import type { Vec3 } from '../core/types.js';
import { cross, dot, perAxis } from '../core/vector.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import type { Frame } from './frame.js';
import type { Stance } from './stance.js';
import type { Rectangle, View } from './view.js';

/** All that a camera needs to know of a model. The page gets it too, to move the camera and to letter a slice. */
export interface Stage {
  volume: GridHeader;
  frame: Frame;
  stance: Stance;
  /** On each axis, the slice that is shown until another is chosen. */
  middle: Vec3;
}

/** Maps between voxel coordinates and the picture's: x right, y down and depth away, all in pixels. */
export interface Projection {
  /** The picture's three axes, as unit vectors along the grid's. */
  axes: Vec3[];
  /** The picture's top left corner, at the depth of the point that is looked at. */
  corner: Vec3;
  /** One pixel along each of the picture's axes, in voxels. */
  steps: Vec3[];
  /** A voxel's edges, in pixels. */
  voxel: Vec3;
}

/** The most of the picture's width or height that a model fills at zoom 1. */
export const FILL = 0.9;

/** In pixels. */
export function roomOf({ room = { left: 0, top: 0, width: 1, height: 1 }, width, height }: View): Rectangle {
  return { left: room.left * width, top: room.top * height, width: room.width * width, height: room.height * height };
}

/** The pixel at which the camera's target is seen. */
export function centreOf(view: View): [x: number, y: number] {
  const { left, top, width, height } = roomOf(view);
  return [left + width / 2, top + height / 2];
}

export function project({ volume, frame, stance }: Stage, view: View): Projection {
  const { voxelSize } = volume;
  const { yaw, pitch, zoom, target } = view.camera;
  const [sinYaw, cosYaw, sin, cos] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  // No component is 0, since rays divide by them.
  const axes = [
    [cosYaw, 0, -sinYaw],
    [sinYaw * sin, -cos, cosYaw * sin],
    [-sinYaw * cos, -sin, -cosYaw * cos],
  ].map((rightUpFront) => perAxis((a) => stance.signs[a] * rightUpFront[stance.axes.indexOf(a)] || 1e-16));
  const [width, height] = (['width', 'height'] as const).map((side) => Math.min(FILL * view[side], roomOf(view)[side]));
  const scale = (zoom * Math.min(width / frame.halfWidth, height / frame.halfHeight)) / 2;
  const voxel = perAxis((a) => voxelSize[a] * scale);
  const steps = axes.map((axis) => perAxis((a) => axis[a] / voxel[a]));
  const [x, y] = centreOf(view);
  const centre = target ? toVoxels(volume, target) : perAxis((a) => frame.centre[a] / voxelSize[a]);
  const corner = perAxis((a) => centre[a] - x * steps[0][a] - y * steps[1][a]);
  return { axes, corner, steps, voxel };
}

/** Where a point of the picture lies on one axis of the grid, at depth 0. */
export function unproject({ corner, steps }: Projection, axis: number, x: number, y: number): number {
  return corner[axis] + x * steps[0][axis] + y * steps[1][axis];
}

/** Where a point in voxel coordinates is seen: x, y and depth. */
export function inPicture({ axes, corner, voxel }: Projection, point: Vec3): Vec3 {
  const fromCorner = perAxis((a) => (point[a] - corner[a]) * voxel[a]);
  return perAxis((k) => dot(axes[k], fromCorner));
}

/** From voxel coordinates, in which the first voxel's centre is at ½, to the mesh's. */
export function toMeshUnits({ affine: m }: GridHeader, [x, y, z]: Vec3): Vec3 {
  return perAxis((a) => m[a] * (x - 0.5) + m[4 + a] * (y - 0.5) + m[8 + a] * (z - 0.5) + m[12 + a]);
}

/** The inverse of `toMeshUnits`, by Cramer's rule. */
export function toVoxels({ affine }: GridHeader, point: Vec3): Vec3 {
  const column = (axis: number) => perAxis((a) => affine[4 * (axis % 3) + a]);
  const fromFirst = perAxis((a) => point[a] - affine[12 + a]);
  return perAxis((axis) => {
    const normal = cross(column(axis + 1), column(axis + 2));
    return dot(normal, fromFirst) / dot(normal, column(axis)) + 0.5;
  });
}
