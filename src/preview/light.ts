/**
 * The light on a surface, from 0 to 1, by its normal in the picture's axes: a wide lamp above the viewer's left
 * shoulder. The normal may have any length and face either way. light.glsl is its twin.
 */
export function lightOf(x: number, y: number, z: number): number {
  const facing = ((z < 0 ? -1 : 1) * (0.42 * x + 0.72 * y + 0.55 * z)) / Math.sqrt(x * x + y * y + z * z);
  return 0.7 + facing * (0.42 - 0.12 * facing);
}
