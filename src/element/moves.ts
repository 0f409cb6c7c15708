// Moves of the camera. Lengths are in units of the picture's shorter side, to the right and down.
import type { Camera } from '../preview/view.js';

export type Point = [x: number, y: number];

const MIN_ZOOM = 0.25;
const MAX_ZOOM = 256;
/** Radians turned by a drag across the picture. */
const TURN = 1.25 * Math.PI;

export const clamp = (value: number, low: number, high: number) => Math.min(high, Math.max(low, value));

export function orbit(camera: Camera, [dx, dy]: Point): Camera {
  return { ...camera, yaw: camera.yaw - dx * TURN, pitch: clamp(camera.pitch + dy * TURN, -Math.PI / 2, Math.PI / 2) };
}

/** The model follows the pointer, but never so far that it is lost. */
export function pan(camera: Camera, [dx, dy]: Point): Camera {
  const [right, up] = camera.pan;
  return { ...camera, pan: [clamp(right + dx / camera.zoom, -2, 2), clamp(up - dy / camera.zoom, -2, 2)] };
}

/** What lies at `[x, y]`, counted from the picture's centre, stays there. */
export function zoom(camera: Camera, factor: number, [x, y]: Point = [0, 0]): Camera {
  const zoomed = { ...camera, zoom: clamp(camera.zoom * factor, MIN_ZOOM, MAX_ZOOM) };
  const shrink = 1 - zoomed.zoom / camera.zoom;
  return pan(zoomed, [x * shrink, y * shrink]);
}
