import type { Task } from '../core/task.js';
import type { RgbaImage, Vec3 } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import type { FieldHeader, FieldSlab } from '../volume/field-stream.js';
import { Field } from '../volume/field.js';
import type { Setting } from './numbers.js';
import { renderStill } from './still.js';

/** The most voxels that are kept on a side. */
const LONGEST_SIDE = 384;

/** A still picture of a field whose slabs pass by. */
export class FieldPicture {
  /** A large field keeps only every so many voxels on each axis. */
  readonly #stride: number;
  readonly #fullDims: Vec3;
  readonly #kept: Field;

  constructor(header: FieldHeader) {
    const stride = (this.#stride = Math.ceil(Math.max(...header.dims) / LONGEST_SIDE));
    this.#fullDims = header.dims;
    const dims = perAxis((a) => Math.ceil(header.dims[a] / stride));
    const data = new (header.kind === 'label' ? Int32Array : Float32Array)(dims[0] * dims[1] * dims[2]);
    this.#kept = new Field({ ...header, dims, data, voxelSize: perAxis((a) => header.voxelSize[a] * stride) });
  }

  async add({ z: bottom, depth, data }: FieldSlab, task: Task): Promise<void> {
    const stride = this.#stride;
    const [nx, ny] = this.#fullDims;
    const [width, height] = this.#kept.dims;
    for (let z = Math.ceil(bottom / stride); z * stride < bottom + depth; z++) {
      for (let y = 0; y < height; y++) {
        const [from, to] = [((z * stride - bottom) * ny + y * stride) * nx, (z * height + y) * width];
        for (let x = 0; x < width; x++) this.#kept.data[to + x] = data[from + x * stride];
      }
      await task.pause();
    }
  }

  /** A square picture of `pixels` a side. */
  render(pixels: number, task: Task, setting: Setting = {}): Promise<RgbaImage> {
    return renderStill(this.#kept.toVolume(), this.#kept, setting, pixels, task);
  }
}
