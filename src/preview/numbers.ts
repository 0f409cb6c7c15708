// The colours that a field, or the scan that a grid was taken from, give to a model.
import type { Task } from '../core/task.js';
import { perAxis } from '../core/vector.js';
import type { VoxelColors } from '../volume/colors.js';
import { Field } from '../volume/field.js';
import { countedVolume } from '../volume/volume.js';
import { colorScaleOf, type ColorScale } from './color-scale.js';
import type { ColorAt, PreviewModel } from './model.js';
import { medianSlices, type GreyWindow } from './scan.js';
import type { Stance } from './stance.js';

/** What is known of a grid beside its header. */
export interface Setting {
  stance?: Stance;
  /** Gives what the grid was taken from. If that is a scan, it lies behind the slices of a mask. */
  like?: () => Promise<object>;
  /** That of a scan, whether it is the field or lies behind it. */
  window?: GreyWindow;
}

/** `field` is the one whose voxels the model has. */
export async function withNumbers(
  plain: PreviewModel,
  field: Field | undefined,
  { like, window }: Setting,
  task: Task,
): Promise<PreviewModel> {
  const { volume } = plain;
  const model = { ...plain };
  const isMask = !field || field.kind === 'label' || field.kind === 'fraction';
  if (isMask && (like || model.stance.isPatient)) model.middle = await medianSlices(volume, task);
  if (isMask && like) {
    let backdrop: Promise<ColorAt | undefined> | undefined;
    model.backdrop = () => (backdrop ??= backdropOf(like, model, window, task));
  }
  if (!field) return model;

  const scale = await colorScaleOf(field, task, window);
  model.legend = scale.legend;
  model.fieldColor = (x, y, z) => scale.colorOf(field.get(x, y, z));
  if (field.kind !== 'label' && field.kind !== 'thickness') return model;
  const painted = countedVolume({ ...volume, colors: await outerColors(field, scale, task) }, volume.count);
  return { ...model, volume: painted, cutColor: model.fieldColor };
}

/** The scan's grey at each voxel of a model, which has the scan's grid or keeps only every so many of its voxels. */
async function backdropOf(
  like: () => Promise<object>,
  { volume }: PreviewModel,
  window: Setting['window'],
  task: Task,
) {
  // A scan that cannot be held whole still gave its grid, so the mask is then shown alone.
  const scan = await like().catch(() => undefined);
  if (!(scan instanceof Field) || scan.kind !== 'values') return undefined;
  const { colorOf } = await colorScaleOf(scan, task, window);
  const [i, j, k] = perAxis((a) => Math.round(volume.voxelSize[a] / scan.voxelSize[a]));
  return (x: number, y: number, z: number) => colorOf(scan.get(x * i, y * j, z * k));
}

/** The colours of the labelled voxels that have an empty or off-grid face neighbour. */
async function outerColors({ dims: [nx, ny, nz], data }: Field, scale: ColorScale, task: Task): Promise<VoxelColors> {
  const slice = nx * ny;
  const outer: number[] = [];
  await task.inSteps(ny * nz, 256, (from, to) => {
    for (let row = from; row < to; row++) {
      const onBorder = row < ny || row >= ny * (nz - 1) || row % ny === 0 || row % ny === ny - 1;
      for (let x = 0, i = row * nx; x < nx; x++, i++) {
        if (!data[i]) continue;
        const within = !onBorder && x > 0 && x < nx - 1 && data[i - 1] && data[i + 1];
        if (!(within && data[i - nx] && data[i + nx] && data[i - slice] && data[i + slice])) outer.push(i);
      }
    }
  });
  return { index: Float64Array.from(outer), rgb: Uint32Array.from(outer, (i) => scale.colorOf(data[i]) ?? 0) };
}
