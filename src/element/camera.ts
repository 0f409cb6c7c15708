// The attribute `camera`, and moves of the camera. Lengths are in the pixels of a view, right and down.
import { quote, VoxelError } from '../core/error.js';
import type { Vec3 } from '../core/types.js';
import { clamp, perAxis } from '../core/vector.js';
import { toNumbers } from '../pipeline/options/text.js';
import { centreOf, FILL, inPicture, roomOf, type Stage, toMeshUnits, unproject } from '../preview/camera.js';
import { firstSlice, projectionOf } from '../preview/slice-plan.js';
import { type Camera, HOME_CAMERA, type View } from '../preview/view.js';

export type Point = [x: number, y: number];

const MIN_ZOOM = 0.25;
const MAX_ZOOM = 256;
const DEGREE = Math.PI / 180;
/** Radians turned by a drag across the picture. */
const TURN = 1.25 * Math.PI;

const withinPoles = (pitch: number) => clamp(pitch, -Math.PI / 2, Math.PI / 2);

/** Numbers that are left out keep their defaults. */
export function parseCamera(value: unknown): Camera {
  const numbers = [toNumbers(value) ?? []].flat() as number[];
  const [azimuth, elevation, zoom = 1, ...target] = numbers;
  if (![0, 3].includes(target.length) || !numbers.every(Number.isFinite) || zoom <= 0) {
    const expected = 'two angles in degrees, a zoom above 0, and perhaps a point, as in "30 20 1.5"';
    throw new VoxelError('bad-option', `camera must be ${expected}, not ${quote(value)}`);
  }
  return {
    yaw: azimuth === undefined ? HOME_CAMERA.yaw : azimuth * DEGREE,
    pitch: elevation === undefined ? HOME_CAMERA.pitch : withinPoles(elevation * DEGREE),
    zoom: clamp(zoom, MIN_ZOOM, MAX_ZOOM),
    target: target.length ? (target as Vec3) : undefined,
  };
}

export function cameraText({ yaw, pitch, zoom, target }: Camera): string {
  const azimuth = Math.atan2(Math.sin(yaw), Math.cos(yaw));
  const angles = [azimuth / DEGREE, pitch / DEGREE, zoom].map((number) => Number(number.toFixed(2)));
  return [...angles, ...(target ?? [])].join(' ');
}

/** The shorter side of the room that a view has for its model. */
export const sideOf = (view: View) => Math.min(roomOf(view).width, roomOf(view).height);

export function orbit(view: View, [dx, dy]: Point): Camera {
  const { camera } = view;
  const turn = TURN / sideOf(view);
  return { ...camera, yaw: camera.yaw - dx * turn, pitch: withinPoles(camera.pitch + dy * turn) };
}

/** The model follows, but is never lost: a small one's centre stays in the picture, and a large one under its centre. */
export function pan(stage: Stage, view: View, step: Point): Camera {
  const { camera } = view;
  if (!step[0] && !step[1]) return camera;
  const centre = centreOf(view);
  const unmoved = projectionOf(stage, { ...view, camera: { ...camera, target: undefined } });
  const projection = projectionOf(stage, view);
  const seen = inPicture(
    projection,
    perAxis((a) => unproject(unmoved, a, ...centre)),
  );
  const { width, height } = roomOf(view);
  const [x, y] = [width, height].map((side, k) => {
    const limit = (FILL / 2) * side * Math.max(1, camera.zoom);
    return seen[k] - clamp(seen[k] + step[k] - centre[k], -limit, limit);
  });
  const point = perAxis((a) => unproject(projection, a, x, y));
  if (view.mode === 'slice') {
    // The voxels and the mesh then show the same detail.
    const { axis, index } = view.slice ?? firstSlice(stage);
    point[axis] = Math.min(index + 0.5, stage.volume.dims[axis]);
  }
  // Enough decimals to tell a hundredth of a pixel, so that slow drags add up.
  const decimals = clamp(2 + Math.ceil(Math.log10(projection.voxel[0] / stage.volume.voxelSize[0])), 0, 100);
  const target = toMeshUnits(stage.volume, point).map((value) => Number(value.toFixed(decimals))) as Vec3;
  return { ...camera, target };
}

/** What lies at `around` stays there. */
export function zoom(stage: Stage, view: View, factor: number, around = centreOf(view)): Camera {
  const camera = { ...view.camera, zoom: clamp(view.camera.zoom * factor, MIN_ZOOM, MAX_ZOOM) };
  const shrink = 1 - camera.zoom / view.camera.zoom;
  const [x, y] = centreOf(view);
  return pan(stage, { ...view, camera }, [(around[0] - x) * shrink, (around[1] - y) * shrink]);
}
