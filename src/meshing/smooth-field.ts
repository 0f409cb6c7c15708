// The surface where a distance is 0, or a fraction 1/2.
import type { Task } from '../core/task.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { FieldData } from '../volume/field.js';
import type { FieldHeader, FieldStream } from '../volume/field-stream.js';
import { arrayLike } from '../volume/number-types.js';
import type { Samples } from './marching-cubes.js';
import { ExactCrossings } from './sharp/exact-crossings.js';
import { sharpen } from './sharp/sharpen.js';
import { Sources, type Source } from './sharp/source.js';
import { smoothMesh, type Shape, type SmoothOptions } from './smooth.js';
import { frameOf } from './surface.js';

export interface FieldMeshOptions extends SmoothOptions {
  /** What a distance field was measured to. The mesh gets their edges and corners. It is called once a slab has come. */
  sources?(): Source[];
  /** Whether a voxel is inside only by the skin around a thin part, which lies on no source. */
  isSkin?(x: number, y: number, z: number): boolean;
  /** Whether the outer surface is made of the sources' triangles, but for that skin. An offset one is not. */
  isAllOnSources?: boolean;
}

/** It holds two slices of the field at a time. */
export async function smoothField(
  stream: FieldStream,
  task: Task,
  options: FieldMeshOptions = {},
): Promise<IndexedMesh> {
  const { header } = stream;
  const area = header.dims[0] * header.dims[1];
  const samples = new FieldSamples(header);
  const shape: Shape = {
    samples,
    async *slices() {
      for await (const { z, depth, data } of stream.slabs()) {
        if (z === 0 && options.sources) await follow(options.sources());
        for (let i = 0; i < depth; i++) yield samples.setSlice(z + i, data.subarray(i * area, (i + 1) * area));
        // The next slab may overwrite this one.
        samples.keepSlice(z + depth - 1);
      }
    },
  };
  return smoothMesh(header, shape, options, task);

  async function follow(given: Source[]): Promise<void> {
    const frame = frameOf(header);
    const sources = await Sources.inFrame(given, frame, task);
    const field = {
      distanceAt: (x: number, y: number, z: number) => samples.get(x, y, z) / frame.unit,
      isSkin: options.isSkin,
      isAllOnSources: options.isAllOnSources,
    };
    const crossings = await ExactCrossings.of(sources, frame, field, task);
    samples.joinsDiagonals = true;
    samples.refine = (cubes, z, first) => crossings.refine(cubes, z, first);
    shape.finish = (surface, heights) => sharpen(surface, heights, sources, frame, task);
  }
}

class FieldSamples implements Samples {
  joinsDiagonals = false;
  refine: Samples['refine'];
  readonly #header: FieldHeader;
  readonly #isDistance: boolean;
  readonly #level: number;
  /** The even slice and the odd one. */
  readonly #slices: FieldData[] = [];
  #kept?: FieldData;
  /** The bits of the newer one's numbers, if they are float32. */
  #asWords?: Int32Array;

  constructor(header: FieldHeader) {
    this.#header = header;
    this.#isDistance = header.kind === 'distance';
    this.#level = this.#isDistance ? 0 : 0.5;
  }

  setSlice(z: number, values: FieldData): void {
    this.#slices[z & 1] = values;
    this.#asWords =
      values instanceof Float32Array ? new Int32Array(values.buffer, values.byteOffset, values.length) : undefined;
  }

  /** Copies a slice. */
  keepSlice(z: number): void {
    const slice = this.#slices[z & 1];
    (this.#kept ??= arrayLike(slice, slice.length)).set(slice);
    this.#slices[z & 1] = this.#kept;
  }

  /** NaN beyond the grid. */
  get(x: number, y: number, z: number): number {
    const { dims } = this.#header;
    const isInGrid = x >= 0 && y >= 0 && z >= 0 && x < dims[0] && y < dims[1] && z < dims[2];
    return isInGrid ? this.#slices[z & 1][y * dims[0] + x] : NaN;
  }

  markRow(y: number, z: number, bits: Int32Array, first: number): void {
    const nx = this.#header.dims[0];
    if (this.#isDistance) markNegative(this.#slices[z & 1], this.#asWords, y * nx, nx, bits, first);
    else markAbove(this.#level, this.#slices[z & 1], y * nx, nx, bits, first);
  }

  crossing(x: number, y: number, z: number, axis: number, step: number): number {
    const { dims, voxelSize } = this.#header;
    const slices = this.#slices;
    const voxel = y * dims[0] + x;
    const inside = slices[z & 1][voxel];
    const next = (axis === 0 ? x : axis === 1 ? y : z) + step;
    // At the border, the surface is taken to run along it, and never lies beyond it.
    if (next < 0 || next === dims[axis]) {
      return Math.min(0.5, this.#isDistance ? -inside / voxelSize[axis] : inside - this.#level);
    }
    const outside = axis === 2 ? slices[next & 1][voxel] : slices[z & 1][voxel + (axis === 0 ? step : step * dims[0])];
    return (inside - this.#level) / (inside - outside);
  }
}

/** Most of a field is outside. Four values without a sign bit among them are passed over at once. */
function markNegative(
  values: FieldData,
  asWords: Int32Array | undefined,
  from: number,
  count: number,
  bits: Int32Array,
  first: number,
) {
  for (let x = 0; x < count; x += 4) {
    const at = from + x;
    if (asWords && x + 4 <= count && (asWords[at] | asWords[at + 1] | asWords[at + 2] | asWords[at + 3]) >= 0) continue;
    const end = Math.min(count, x + 4);
    for (let i = x + 1; i <= end; i++) if (values[from + i - 1] < 0) bits[first + (i >> 5)] |= 1 << i;
  }
}

function markAbove(level: number, values: FieldData, from: number, count: number, bits: Int32Array, first: number) {
  for (let x = 1; x <= count; x++) if (values[from + x - 1] > level) bits[first + (x >> 5)] |= 1 << x;
}
