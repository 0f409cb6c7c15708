// The attribute `camera`, and moves of the camera. Lengths are in units of the picture's shorter side, right and down.
import { toNumbers } from '../pipeline/options/text.js';
import { quote, VoxelError } from '../core/error.js';
import { clamp } from '../core/vector.js';
import { type Camera, HOME_CAMERA } from '../preview/view.js';
import { MODEL_SHARE } from './measure.js';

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
  const [azimuth, elevation, zoom = 1] = numbers;
  if (numbers.length > 3 || !numbers.every(Number.isFinite) || zoom <= 0) {
    const expected = 'an azimuth and an elevation in degrees, and a zoom above 0, as in "30 20 1.5"';
    throw new VoxelError('bad-option', `camera must be ${expected}, not ${quote(value)}`);
  }
  return {
    yaw: azimuth === undefined ? HOME_CAMERA.yaw : azimuth * DEGREE,
    pitch: elevation === undefined ? HOME_CAMERA.pitch : withinPoles(elevation * DEGREE),
    zoom: clamp(zoom, MIN_ZOOM, MAX_ZOOM),
    pan: [0, 0],
  };
}

export function cameraText({ yaw, pitch, zoom }: Camera): string {
  const azimuth = Math.atan2(Math.sin(yaw), Math.cos(yaw));
  return [azimuth / DEGREE, pitch / DEGREE, zoom].map((number) => Number(number.toFixed(2))).join(' ');
}

export function orbit(camera: Camera, [dx, dy]: Point): Camera {
  return { ...camera, yaw: camera.yaw - dx * TURN, pitch: withinPoles(camera.pitch + dy * TURN) };
}

export function pan(camera: Camera, [dx, dy]: Point): Camera {
  const [right, up] = camera.pan;
  return { ...camera, pan: [right + dx / camera.zoom, up - dy / camera.zoom] };
}

/** What lies at `[x, y]`, counted from the picture's centre, stays there. */
export function zoom(camera: Camera, factor: number, [x, y]: Point = [0, 0]): Camera {
  const zoomed = { ...camera, zoom: clamp(camera.zoom * factor, MIN_ZOOM, MAX_ZOOM) };
  const shrink = 1 - zoomed.zoom / camera.zoom;
  return pan(zoomed, [x * shrink, y * shrink]);
}

/** Limits the pan: a small model's centre stays in the picture, and the picture's centre stays on a large model. */
export function keepInSight(camera: Camera, width: number, height: number): Camera {
  const limited = (shift: number, side: number) => {
    const limit = ((MODEL_SHARE / 2) * (side / Math.min(width, height) || 1)) / Math.min(1, camera.zoom);
    return clamp(shift, -limit, limit);
  };
  return { ...camera, pan: [limited(camera.pan[0], width), limited(camera.pan[1], height)] };
}
