// The attributes `view` and `slice`.
import { unsetIfEmpty } from '../pipeline/options/text.js';
import { checkValue, oneOf } from '../core/checks.js';
import type { Slice, View } from '../preview/view.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import type { TagProperties } from './properties.js';

export const VIEWS = ['voxels', 'mesh', 'slice'] as const;
export const AXES = ['x', 'y', 'z'] as const;

/** What `view` and `slice` ask of the picture. */
export type Display = Pick<View, 'mode' | 'slice'>;

const SLICE = /^\s*([xyz])[\s,]*(\d+)\s*$/i;

export function parseDisplay({ view, slice }: TagProperties, usual: Display['mode'] = 'voxels'): Display {
  const mode = checkValue<Display['mode']>('view', oneOf(VIEWS), view || usual);
  if (unsetIfEmpty(slice) === undefined) return { mode };
  checkValue('slice', ['an axis and an index, as in "z 40"', (text) => SLICE.test(String(text))], slice);
  const [, axis, index] = SLICE.exec(String(slice).toLowerCase()) as string[];
  return { mode, slice: { axis: 'xyz'.indexOf(axis) as Slice['axis'], index: Number(index) } };
}

export const sliceText = ({ axis, index }: Slice) => `${AXES[axis]} ${index}`;

/** The slice of the grid `to` that holds a place along an axis, or its middle slice if the grid does not reach there. */
export function sliceAt(to: GridHeader, axis: Slice['axis'], place: number): Slice {
  const index = Math.floor((place - to.origin[axis]) / to.voxelSize[axis]);
  return { axis, index: index >= 0 && index < to.dims[axis] ? index : to.dims[axis] >> 1 };
}

/** Where the middle of a slice lies along its axis, in mesh units. */
export function placeOf({ origin, voxelSize }: GridHeader, { axis, index }: Slice): number {
  return origin[axis] + (index + 0.5) * voxelSize[axis];
}
