import type { IndexedMesh } from '../mesh/mesh.js';
import { cone, cylinder } from './cylinder.js';
import { ringSphere } from './ring-sphere.js';
import { uvSphere } from './uv-sphere.js';

export { cone, cylinder, type CylinderOptions } from './cylinder.js';
export { interleave, type Interleaved } from './interleave.js';
export { ringSphere, type RingSphereOptions } from './ring-sphere.js';
export { uvSphere, type UvSphereOptions } from './uv-sphere.js';

/** The values of the `shape` attribute. */
export const SHAPES = {
  'uv-sphere': uvSphere,
  'ring-sphere': ringSphere,
  cone,
  cylinder,
} satisfies Record<string, () => IndexedMesh>;

export type ShapeName = keyof typeof SHAPES;
