import type { Box, Vec3, Warning } from '../core/types.js';

/** The size of a solid, in mesh units. An empty one has zeros throughout. */
export interface Measures {
  volume: number;
  /** Of its surface, with that of its cavities. */
  area: number;
  /** Its centre of mass. */
  centroid: Vec3;
  bounds: Box;
  /** The unit of length, where it is known. */
  unit?: string;
  /** Each part of a mesh, or each label, by itself. */
  parts?: PartMeasures[];
  /** What may be wrong with the solid, if anything. */
  warnings?: Warning[];
}

export interface PartMeasures extends Measures {
  name: string;
  /** Its number in a label field. */
  label: number;
}

export const nothing = (): Measures => ({ volume: 0, area: 0, centroid: [0, 0, 0], bounds: [0, 0, 0, 0, 0, 0] });
