// Union, intersection and difference: of bits a word of 32 voxels at a time, and of distances as their least or greatest.
import { quote, VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import type { VoxelColors } from '../volume/colors.js';
import { inSpace } from '../volume/orientation.js';
import type { Volume } from '../volume/volume.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { fromSlices, longestEdge, windowsOf, type FieldResult, type Window } from './distance-field.js';
import { STEP, withBits } from './result.js';

export type Combination = 'union' | 'intersect' | 'subtract';

/** Grids are the same if their corners agree to this share of a voxel. Files round a grid's place, some to float32. */
const GRID_TOLERANCE = 0.01;

/** In voxels. A gap between two faces, or a sliver that a flush cut leaves, does not exist if it is thinner. */
const CONTACT = 1 / 8;

/** Where both volumes have a colour for a voxel, that of `a` is kept. */
export async function combineVolumes(how: Combination, a: Volume, b: Volume, task: Task): Promise<Volume> {
  checkSameGrid(how, a, b);
  const [first, second] = [a.data, b.data];
  const data = new Uint32Array(first.length);
  await task.inSteps(data.length, STEP, (from, to) => {
    if (how === 'union') for (let i = from; i < to; i++) data[i] = first[i] | second[i];
    else if (how === 'intersect') for (let i = from; i < to; i++) data[i] = first[i] & second[i];
    else for (let i = from; i < to; i++) data[i] = first[i] & ~second[i];
  });
  const more = how === 'subtract' ? undefined : b.colors;
  const colors = a.colors && more ? await mergeColors(a.colors, more, task) : (a.colors ?? more);
  return withBits(a, data, task, { colors, warnings: b.warnings.filter(({ code }) => code !== 'empty') });
}

/** The surface is exact. Near an edge where the two surfaces meet, a distance may be less than the true one. */
export function combineFields(how: Combination, a: FieldResult, b: FieldResult, task: Task): FieldResult {
  checkSameGrid(how, a.header, b.header);
  const band = Math.min(a.header.band ?? Infinity, b.header.band ?? Infinity);
  // All three are intersections: of the insides, of the outsides, or of one inside and the other outside.
  const [signOfA, signOfB] = [how === 'union' ? -1 : 1, how === 'intersect' ? 1 : -1];
  const { dims, voxelSize } = a.header;
  const contact = CONTACT * longestEdge(a.header);

  function intersect(to: Float32Array, first: Window, second: Window): void {
    // Between two faces that look at each other, the sum of both depths is the gap's width. It is level across the gap.
    const widthAt = (slice: number, i: number) => -signOfA * first[slice][i] - signOfB * second[slice][i];
    const isLevel = (i: number, axis: number, slice: number, other: number) =>
      (first[slice] !== first[1] || other !== i) &&
      Math.abs(widthAt(1, i) - widthAt(slice, other)) < voxelSize[axis] / 2;
    const isGap = (i: number) =>
      widthAt(1, i) < contact &&
      (isLevel(i, 0, 1, i - 1) || isLevel(i, 0, 1, i + 1)) &&
      (isLevel(i, 1, 1, i - dims[0]) || isLevel(i, 1, 1, i + dims[0])) &&
      (isLevel(i, 2, 0, i) || isLevel(i, 2, 2, i));
    const [ofA, ofB] = [first[1], second[1]];
    for (let i = 0; i < to.length; i++) {
      const value = Math.max(signOfA * ofA[i], signOfB * ofB[i]);
      to[i] = signOfA * Math.max(-band, Math.min(band, value <= 0 && value > -contact && isGap(i) ? contact : value));
    }
  }

  return fromSlices(a, band, task, async function* (to, warn) {
    const others = windowsOf(b);
    try {
      for await (const first of windowsOf(a)) {
        intersect(to, first, (await others.next()).value as Window);
        b.warnings.filter(({ code }) => code !== 'empty').forEach(warn);
        yield;
      }
    } finally {
      await others.return();
    }
  });
}

/** Compares places in the patient, so one grid may be given in LPS and the other in RAS. */
function checkSameGrid(how: Combination, a: GridHeader, second: GridHeader): void {
  const b = inSpace(second, a.space);
  const refuse = (name: 'dims' | 'origin' | 'voxelSize' | 'affine' | 'unit') => {
    const converted = second.space !== a.space && (name === 'origin' || name === 'affine');
    const note = converted ? `, once the second is taken from ${second.space} to the first's space, ${a.space}` : '';
    const values = `${name}, ${quote(a[name])} and ${quote(b[name])}${note}`;
    const advice = 'voxelize the second with the option like set to the first';
    throw new VoxelError('bad-option', `${how} needs one grid, but the volumes differ in ${values}; ${advice}`);
  };
  const tolerance = GRID_TOLERANCE * Math.min(...a.voxelSize);
  const differ = (p: number, q: number, steps = 1) => Math.abs(p - q) * steps > tolerance;
  if (a.dims.some((n, axis) => n !== b.dims[axis])) refuse('dims');
  if (a.voxelSize.some((edge, axis) => differ(edge, b.voxelSize[axis], a.dims[axis]))) refuse('voxelSize');
  if (a.origin.some((corner, axis) => differ(corner, b.origin[axis]))) refuse('origin');
  if (a.affine.slice(0, 12).some((step, i) => differ(step, b.affine[i], a.dims[i >> 2]))) refuse('affine');
  if (a.unit && b.unit && a.unit !== b.unit) refuse('unit');
}

async function mergeColors(a: VoxelColors, b: VoxelColors, task: Task): Promise<VoxelColors> {
  const index = new Float64Array(a.index.length + b.index.length);
  const rgb = new Uint32Array(index.length);
  let [i, j, merged] = [0, 0, 0];
  await task.inSteps(index.length, STEP, (_, to) => {
    for (; i + j < to; merged++) {
      const nextOfA = i < a.index.length ? a.index[i] : Infinity;
      const nextOfB = j < b.index.length ? b.index[j] : Infinity;
      index[merged] = Math.min(nextOfA, nextOfB);
      if (nextOfB <= nextOfA) rgb[merged] = b.rgb[j++];
      if (nextOfA <= nextOfB) rgb[merged] = a.rgb[i++];
    }
  });
  return { index: index.subarray(0, merged), rgb: rgb.subarray(0, merged) };
}
