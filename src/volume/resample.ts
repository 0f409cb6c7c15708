// Brings voxels onto another grid, at the same place in the world: bits and labels by the nearest voxel, and other
// numbers linearly. As in ITK, a grid ends half a voxel past its last centre, and a tie goes to the higher index.
import type { Task } from '../core/task.js';
import type { Vec3, Warning } from '../core/types.js';
import { millimetresIn } from '../core/units.js';
import { perAxis } from '../core/vector.js';
import { isMeasurement } from './as-bits.js';
import { checkHeldWhole, wordCount, wordIndex } from './bits.js';
import { checkFieldHeldWhole, Field, isDistance, type FieldData } from './field.js';
import { formWarnings } from './nifti-forms.js';
import { arrayLike } from './number-types.js';
import { indicesOf, inSpace, stepsOf } from './orientation.js';
import { Volume } from './volume.js';
import { headerOf, type GridHeader } from './voxel-grid.js';

/** In voxels. Files round their grids, often to float32, and that must not decide a tie or blur a copy. */
const ROUNDING = 1e-4;

/** From the indices of one grid to those of another: where voxel (0, 0, 0) lies, and the step along each axis. */
interface IndexMap {
  first: Vec3;
  steps: Vec3[];
}

/**
 * Outside the given voxels there is 0, or for distances the last one, plus the way to it. With `mayBeLabels`, `values`
 * are numbers of which nobody has said what they are.
 */
export async function resample(
  voxels: Volume | Field,
  like: GridHeader,
  task: Task,
  { mayBeLabels = true } = {},
): Promise<Volume | Field> {
  const grid = headerOf({ ...like, unit: like.unit ?? voxels.unit, transform: voxels.transform });
  const map = indexMap(grid, voxels);
  const warnings = [...voxels.warnings, ...formWarnings(like.nifti), ...(await warningsOf(voxels, grid, task))];
  const found = { ...grid, warnings, stats: voxels.stats };
  const keepsCentres = [map.first, ...map.steps].flat().every((n) => Math.abs(n - Math.round(n)) < ROUNDING);
  if (voxels instanceof Volume) {
    const isSame = `${[map.first, map.steps].flat(2).map(Math.round)}` === '0,0,0,1,0,0,0,1,0,0,0,1';
    if (keepsCentres && isSame && `${voxels.dims}` === `${grid.dims}`) {
      return new Volume({ ...found, data: voxels.data, colors: voxels.colors });
    }
    return new Volume({ ...found, ...(await nearestBits(voxels, grid.dims, map, task)) });
  }

  const { kind, type, labels, names, band } = voxels;
  checkFieldHeldWhole(kind, grid.dims);
  const isLength = isDistance(kind);
  const isLabels = kind === 'label' || (kind === 'values' && mayBeLabels && (await looksLikeLabels(voxels, task)));
  if (isLabels || (keepsCentres && !isLength)) {
    return new Field({ ...found, kind, type, labels, names, data: await nearestNumbers(voxels, grid.dims, map, task) });
  }
  const scale = isLength ? unitRatio(voxels, grid) : 1;
  const data = await linearNumbers(voxels, grid.dims, map, { isLength, scale }, task);
  return new Field({ ...found, kind, data, band: band && band * scale });
}

/**
 * Most segmentations do not say that they are one, and between two labels there is no third. So numbers that are whole
 * and not negative count as labels if most of those but 0 have the same number in their next neighbours, as no scan's do.
 */
async function looksLikeLabels({ data, dims }: Field, task: Task): Promise<boolean> {
  const [alongX, alongY, alongZ] = [1, dims[0], dims[0] * dims[1]].map((stride, axis) => (dims[axis] > 1 ? stride : 0));
  let [even, uneven, isWhole] = [0, 0, true];
  await task.inSteps(data.length, 1 << 20, (from, to) => {
    for (let i = from; i < to && isWhole; i++) {
      if (!data[i]) continue;
      isWhole = !isMeasurement(data[i]);
      if (data[i] === data[i + alongX] && data[i] === data[i + alongY] && data[i] === data[i + alongZ]) even++;
      else uneven++;
    }
  });
  return isWhole && even > uneven;
}

/** The length of one grid's unit in that of another. A grid that names none is taken to have the other's. */
const unitRatio = (from: GridHeader, to: GridHeader) =>
  (millimetresIn(from.unit) ?? NaN) / (millimetresIn(to.unit) ?? NaN) || 1;

function indexMap(from: GridHeader, to: GridHeader): IndexMap {
  const grid = inSpace(from, to.space);
  const scale = unitRatio(from, to);
  const indexAt = (step: Vec3) =>
    indicesOf(
      to,
      perAxis((a) => scale * (grid.affine[12 + a] + step[a])),
    );
  const first = indexAt([0, 0, 0]);
  return { first, steps: stepsOf(grid).map((step) => indexAt(step).map((index, a) => index - first[a]) as Vec3) };
}

/** Calls `visit` for each row of a grid, with the place of the row's first voxel under `map`. */
async function eachRow(
  [nx, ny, nz]: Vec3,
  { first, steps }: IndexMap,
  task: Task,
  visit: (start: Vec3, y: number, z: number) => void,
): Promise<void> {
  await task.inSteps(ny * nz, Math.ceil((1 << 18) / nx), (from, to) => {
    for (let row = from; row < to; row++) {
      const [y, z] = [row % ny, Math.floor(row / ny)];
      visit(
        perAxis((a) => first[a] + y * steps[1][a] + z * steps[2][a]),
        y,
        z,
      );
    }
  });
}

const nearest = (index: number) => Math.floor(index + 0.5 + ROUNDING);

async function nearestBits(volume: Volume, dims: Vec3, map: IndexMap, task: Task) {
  checkHeldWhole(dims);
  const [nx, ny] = dims;
  const [du, dv, dw] = map.steps[0];
  const data = new Uint32Array(wordCount(dims));
  const [index, rgb]: number[][] = [[], []];
  await eachRow(dims, map, task, ([u0, v0, w0], y, z) => {
    for (let x = 0; x < nx; x++) {
      const [u, v, w] = [nearest(u0 + x * du), nearest(v0 + x * dv), nearest(w0 + x * dw)];
      if (!volume.get(u, v, w)) continue;
      data[wordIndex(nx, ny, x, y, z)] |= 1 << (z & 31);
      const color = volume.getColor(u, v, w);
      if (color === undefined) continue;
      index.push(x + nx * (y + ny * z));
      rgb.push(color);
    }
  });
  return { data, colors: volume.colors && { index: Float64Array.from(index), rgb: Uint32Array.from(rgb) } };
}

async function nearestNumbers(field: Field, dims: Vec3, map: IndexMap, task: Task): Promise<FieldData> {
  const [nx, ny, nz] = dims;
  const [du, dv, dw] = map.steps[0];
  const data = arrayLike(field.data, nx * ny * nz);
  await eachRow(dims, map, task, ([u0, v0, w0], y, z) => {
    for (let x = 0, at = nx * (y + ny * z); x < nx; x++) {
      data[at + x] = field.get(nearest(u0 + x * du), nearest(v0 + x * dv), nearest(w0 + x * dw));
    }
  });
  return data;
}

/** An end with no weight does not count, even if it is infinite or NaN. */
const mix = (low: number, high: number, share: number) => (share === 0 ? low : low * (1 - share) + high * share);

async function linearNumbers(
  { data: given, dims: [nu, nv, nw], voxelSize, band = Infinity }: Field,
  dims: Vec3,
  map: IndexMap,
  { isLength, scale }: { isLength: boolean; scale: number },
  task: Task,
): Promise<FieldData> {
  const [nx, ny, nz] = dims;
  const [du, dv, dw] = map.steps[0];
  const data = new (given instanceof Float64Array ? Float64Array : Float32Array)(nx * ny * nz);
  const alongRow = (at: number, share: number) => mix(given[at], given[share ? at + 1 : at], share);
  const inSlice = (at: number, u: number, v: number) => mix(alongRow(at, u), v && alongRow(at + nu, u), v);
  const isWithin = (index: number, count: number) => nearest(index) >= 0 && nearest(index) < count;
  await eachRow(dims, map, task, ([u0, v0, w0], y, z) => {
    for (let x = 0, at = nx * (y + ny * z); x < nx; x++) {
      const [u, v, w] = [u0 + x * du, v0 + x * dv, w0 + x * dw];
      const isInside = isWithin(u, nu) && isWithin(v, nv) && isWithin(w, nw);
      if (!isInside && !isLength) continue;
      const [cu, cv, cw] = [clamp(u, nu), clamp(v, nv), clamp(w, nw)];
      const [i, j, k] = [Math.floor(cu), Math.floor(cv), Math.floor(cw)];
      const corner = i + nu * (j + nv * k);
      const above = cw - k && inSlice(corner + nu * nv, cu - i, cv - j);
      let value = mix(inSlice(corner, cu - i, cv - j), above, cw - k);
      if (!isInside) {
        const [a, b, c] = [(u - cu) * voxelSize[0], (v - cv) * voxelSize[1], (w - cw) * voxelSize[2]];
        value = Math.min(band, Math.max(0, value) + Math.sqrt(a * a + b * b + c * c));
      }
      data[at + x] = scale * value;
    }
  });
  return data;
}

const clamp = (index: number, count: number) => Math.min(count - 1, Math.max(0, index));

/** Whether the new grid leaves out voxels of a mask or of labels, or all voxels of other numbers. */
async function warningsOf(voxels: Volume | Field, grid: GridHeader, task: Task): Promise<Warning[]> {
  const isMask = voxels instanceof Volume || voxels.kind === 'label';
  const map = indexMap(voxels, grid);
  const [du, dv, dw] = map.steps[0];
  const [nu, nv, nw] = grid.dims;
  let [kept, lost] = [0, 0];
  await eachRow(voxels.dims, map, task, ([u0, v0, w0], y, z) => {
    for (let x = 0; x < voxels.dims[0]; x++) {
      if (isMask && !voxels.get(x, y, z)) continue;
      const [u, v, w] = [nearest(u0 + x * du), nearest(v0 + x * dv), nearest(w0 + x * dw)];
      if (u >= 0 && v >= 0 && w >= 0 && u < nu && v < nv && w < nw) kept++;
      else lost++;
    }
  });
  if (lost === 0 || (kept > 0 && !isMask)) return [];
  const share = kept === 0 ? 'All' : `${+((100 * lost) / (kept + lost)).toPrecision(2)}%`;
  const message = `${share} of the voxels lie outside the new grid, and are left out. Check that both files are of one scan.`;
  return [{ code: 'clipped', message }];
}
