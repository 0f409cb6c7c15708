import { clamp } from '../core/vector.js';

/** The numbers of the picture's look. The shaders get each as a constant of the same name. */
export const LIGHTING = {
  /** The direction of a wide lamp above the viewer's left shoulder, in the picture's axes. */
  LAMP_X: 0.42,
  LAMP_Y: 0.72,
  LAMP_Z: 0.55,
  /** The light on a surface is AMBIENT + facing × (DIFFUSE − ROLL_OFF × facing). */
  AMBIENT: 0.7,
  DIFFUSE: 0.42,
  ROLL_OFF: 0.12,
  /** Black is lifted and white held back, so that both keep their shape on any page. */
  BLACK_LEVEL: 12 / 255,
  CONTRAST: 0.93,
  /** Shade takes this much more from red, and less from blue, than from green. */
  SHADE_TINT: 0.1,
  /** Samples of one pixel that differ by more than this in depth lie on either side of an outline. */
  OUTLINE_DEPTH: 8,
  /** A neighbour on a steeper slope than this lies beyond an outline, and does not smooth the light. */
  STEEPEST_SLOPE: 6,
  /** How dark ambient occlusion can get. */
  OCCLUSION: 0.65,
  /** The sine of the least fold that occludes, and a squared distance that keeps near taps from being noisy. */
  OCCLUSION_BIAS: 0.1,
  OCCLUSION_SOFTENING: 16,
  /** How much a voxel's face is darkened by neighbours that rise beside it. */
  CORNER_SHADE: 0.45,
  /** A mesh has no lines to show its form, so it gets a sheen: how white the lamp's highlight is, and how tight. */
  SHEEN: 0.22,
  SHININESS: 24,
  /** A weaker lamp, low on the viewer's right, takes this share of the shade off a mesh that faces it. */
  FILL_LIGHT: 0.35,
  FILL_X: 0.75,
  FILL_Y: 0.4,
  FILL_Z: -0.53,
};

const { LAMP_X, LAMP_Y, LAMP_Z, AMBIENT, DIFFUSE, ROLL_OFF, SHEEN, SHININESS } = LIGHTING;
const { FILL_LIGHT, FILL_X, FILL_Y, FILL_Z } = LIGHTING;
/** A highlight lies where the normal is halfway between the lamp and the viewer. */
const HALFWAY_LENGTH = Math.hypot(LAMP_X, LAMP_Y, LAMP_Z + 1);

/** The light on a surface, from 0 to 1, by its normal in the picture's axes, which may have any length and sign. */
export function lightOf(x: number, y: number, z: number): number {
  const facing = ((z < 0 ? -1 : 1) * (LAMP_X * x + LAMP_Y * y + LAMP_Z * z)) / Math.sqrt(x * x + y * y + z * z);
  return AMBIENT + facing * (DIFFUSE - ROLL_OFF * facing);
}

/** The light on a mesh, by a unit normal that faces the viewer. */
export function meshLightOf(x: number, y: number, z: number): number {
  const light = lightOf(x, y, z);
  return light + (1 - light) * FILL_LIGHT * clamp(FILL_X * x + FILL_Y * y + FILL_Z * z) ** 2;
}

/** How far a mesh's colour turns to white there. */
export const sheenOf = (x: number, y: number, z: number) =>
  SHEEN * clamp(-(LAMP_X * x + LAMP_Y * y + (LAMP_Z + 1) * z) / HALFWAY_LENGTH) ** SHININESS;

/** The lines between voxels, by a voxel's edge in pixels. Thin ones are darker, until voxels are too small to show any. */
export const lineDarkness = (edge: number) => clamp(edge - 1.75) * clamp(0.36 - edge / 32, 0.16, 1);
export const lineWidth = (edge: number) => clamp(0.55 + edge / 12, 0, 1.25);

/** Each tap leaves a faint copy of an outline. Voxels hide those of a few, and a smooth surface needs many. */
export const TAP_COUNTS = { voxels: 16, mesh: 48 };

/** Where occlusion is looked for, as offsets x and y in samples: a golden-angle spiral, denser in the middle. */
export function occlusionTaps({ reach, tapCount }: { reach: number; tapCount: number }): Int32Array {
  return Int32Array.from({ length: 2 * tapCount }, (_, i) => {
    const tap = i >> 1;
    const offset = Math.round((i % 2 ? Math.sin : Math.cos)(tap * 1.2) * ((tap + 2) / (tapCount + 1)) ** 1.5 * reach);
    // Farther than any picture is wide, and yet no overflow.
    return clamp(offset, -(2 ** 20), 2 ** 20);
  });
}
