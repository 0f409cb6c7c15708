import type { Vec3 } from '../types.js';

export function vec3(component: (axis: number) => number): Vec3 {
  return [component(0), component(1), component(2)];
}

export function clamp(value: number, low = 0, high = 1): number {
  return value < low ? low : value > high ? high : value;
}
