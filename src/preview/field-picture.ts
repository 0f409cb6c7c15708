import type { Task } from '../core/task.js';
import type { RgbaImage, Vec3 } from '../core/types.js';
import { perAxis, triple } from '../core/vector.js';
import type { FieldHeader, FieldSlab } from '../volume/field-stream.js';
import { Field } from '../volume/field.js';
import type { Setting } from './numbers.js';
import { firstSlice } from './slice-plan.js';
import { stanceOf } from './stance.js';
import { renderStill } from './still.js';

/** The most voxels that are kept on a side of a field that is drawn as voxels, and of a slice. The cube of the first is the most in all. */
const LONGEST_SIDE = 384;
const LONGEST_IN_SLICE = 768;

/** A still picture of a field whose slabs pass by. */
export class FieldPicture {
  /** A large field keeps only every so many voxels on each axis. */
  readonly #strides: Vec3;
  readonly #fullDims: Vec3;
  readonly #kept: Field;

  constructor(header: FieldHeader) {
    const strides = (this.#strides = stridesOf(header));
    this.#fullDims = header.dims;
    const dims = perAxis((a) => Math.ceil(header.dims[a] / strides[a]));
    const data = new (header.kind === 'label' ? Int32Array : Float32Array)(dims[0] * dims[1] * dims[2]);
    this.#kept = new Field({ ...header, dims, data, voxelSize: perAxis((a) => header.voxelSize[a] * strides[a]) });
  }

  async add({ z: bottom, depth, data }: FieldSlab, task: Task): Promise<void> {
    const [i, j, k] = this.#strides;
    const [nx, ny] = this.#fullDims;
    const [width, height] = this.#kept.dims;
    for (let z = Math.ceil(bottom / k); z * k < bottom + depth; z++) {
      for (let y = 0; y < height; y++) {
        const [from, to] = [((z * k - bottom) * ny + y * j) * nx, (z * height + y) * width];
        for (let x = 0; x < width; x++) this.#kept.data[to + x] = data[from + x * i];
      }
      await task.pause();
    }
  }

  /** A square picture of `pixels` a side. */
  render(pixels: number, task: Task, setting: Setting = {}): Promise<RgbaImage> {
    return renderStill(this.#kept.toVolume(), this.#kept, setting, pixels, task);
  }
}

/** A slice stays sharp, at the cost of the slices beside it. */
function stridesOf(header: FieldHeader): Vec3 {
  const { dims, kind } = header;
  const stance = stanceOf(header);
  if (kind === 'thickness' || (kind === 'label' && !stance.isPatient))
    return triple(Math.ceil(Math.max(...dims) / LONGEST_SIDE));
  const { axis } = firstSlice({ stance, middle: [0, 0, 0] });
  const [width, height] = dims.filter((_, a) => a !== axis);
  const within = Math.ceil(Math.max(width, height) / LONGEST_IN_SLICE);
  const between = Math.ceil((width * height * dims[axis]) / within ** 2 / LONGEST_SIDE ** 3);
  return perAxis((a) => (a === axis ? between : within));
}
