// three.js's Matrix4 and Box3 are taken as they are, by their shape, so that three.js need not be imported.
import { copyIfList } from '../../core/checks.js';

export interface Matrix4Like {
  /** Column by column. */
  elements: ArrayLike<number>;
}

export interface Box3Like {
  min: { x: number; y: number; z: number };
  max: { x: number; y: number; z: number };
}

/** The numbers of a list, a Matrix4 or a Box3, as a new array. Anything else stays as it is. */
export function numbersIn(value: unknown): unknown {
  const { elements, min, max } = Object(value) as Partial<Matrix4Like & Box3Like>;
  return min && max ? [min.x, min.y, min.z, max.x, max.y, max.z] : copyIfList(elements ?? value);
}
