// What a scan needs to be seen: a window for its shades of grey, and a slice that meets its mask.
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { clamp, perAxis } from '../core/vector.js';
import { WORD_SLICES, wordIndex } from '../volume/bits.js';
import type { Volume } from '../volume/volume.js';

/** The values that are shown as black and as white. */
export type GreyWindow = [black: number, white: number];

/** The usual window for the soft tissue of a CT: 400 Hounsfield units wide, around 40. */
const SOFT_TISSUE: GreyWindow = [-160, 240];
/** A CT is known by its air, at about −1000, and its soft tissue. Each has over this share of the voxels, and bone fewer than the tissue. */
const AIR: GreyWindow = [-1100, -900];
const BONE: GreyWindow = [SOFT_TISSUE[1], Infinity];
const CT_SHARE = 0.02;
/** Any other window leaves out this share of the values at each end, so that a few outliers do not darken the rest. */
const OUTLIERS = 0.005;
const SAMPLES = 1 << 16;

/** A window that suits the values, judged by a sample of them. `range` is their least and greatest. */
export function windowOf(data: ArrayLike<number>, range: GreyWindow): GreyWindow {
  // Steps of the golden ratio keep the sample out of step with the grid's rows.
  const place = (i: number) => (data.length > SAMPLES ? Math.floor(((i * 0.6180339887) % 1) * data.length) : i);
  const sample = Float64Array.from({ length: Math.min(SAMPLES, data.length) }, (_, i) => data[place(i)])
    .filter(Number.isFinite)
    .sort();
  const [air, tissue, bone] = [AIR, SOFT_TISSUE, BONE].map(
    ([low, high]) => sample.filter((value) => value >= low && value <= high).length / sample.length,
  );
  if (air > CT_SHARE && tissue > Math.max(CT_SHARE, bone)) return SOFT_TISSUE;
  const outliers = Math.floor(OUTLIERS * sample.length);
  const [black, white] = [sample[outliers], sample[sample.length - 1 - outliers]];
  return black < white ? [black, white] : range;
}

/** 0xRRGGBB. Where the window has no width, all is mid grey. */
export function greyOf(value: number, [black, white]: GreyWindow): number {
  return 0x010101 * Math.round(255 * (black < white ? clamp((value - black) / (white - black)) : 0.5));
}

/** On each axis, the slice that has half of the voxels to each side. It holds some, while an organ may miss the grid's middle. */
export async function medianSlices({ dims, data, count }: Volume, task: Task): Promise<Vec3> {
  const [nx, ny, nz] = dims;
  const [alongX, alongY, alongZ] = dims.map((length) => new Uint32Array(length));
  for (let bottom = 0; bottom < nz; bottom += WORD_SLICES) {
    await task.inSteps(ny, 1, (y) => {
      for (let x = 0; x < nx; x++) {
        for (let bits = data[wordIndex(nx, ny, x, y, bottom)] | 0; bits !== 0; bits &= bits - 1) {
          alongX[x]++;
          alongY[y]++;
          alongZ[bottom + 31 - Math.clz32(bits & -bits)]++;
        }
      }
    });
  }
  return perAxis((a) => {
    let passed = 0;
    return count ? [alongX, alongY, alongZ][a].findIndex((voxels) => (passed += voxels) > count / 2) : dims[a] >> 1;
  });
}
