// The surface where a distance is 0, or a fraction 1/2.
import type { Task } from '../core/task.js';
import { inPieces, spansOf, type Span } from '../core/threads/in-pieces.js';
import type { Kernel } from '../core/threads/kernel.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { Field, FieldData } from '../volume/field.js';
import { fieldHeaderOf, streamField, type FieldHeader, type FieldStream } from '../volume/field-stream.js';
import { joinPieces, type MeshPiece } from './join-pieces.js';
import { MarchingCubes, type Samples } from './marching-cubes.js';
import { checkSmoothSize } from './smooth-volume.js';
import { solidOf } from './solid.js';

const SLICES_PER_PIECE = 12;
const VOXELS_PER_MILLISECOND = 5e5;

/** It holds two slices of the field at a time. Other threads are left to the work that makes them. */
export async function smoothField(stream: FieldStream, task: Task): Promise<IndexedMesh> {
  const [nx, ny, nz] = stream.header.dims;
  const area = nx * ny;
  const lastOfSlab = new Float32Array(area);
  const samples = new FieldSamples(stream.header);
  const cubes = new MarchingCubes(stream.header, samples, task);
  for await (const { z, depth, data } of stream.slabs()) {
    for (let i = 0; i < depth; i++) {
      samples.setSlice(z + i, data.subarray(i * area, (i + 1) * area));
      await cubes.addSlice();
    }
    // The next slab may overwrite this one.
    lastOfSlab.set(data.subarray((depth - 1) * area, depth * area));
    samples.setSlice(z + depth - 1, lastOfSlab);
    task.report((z + depth) / (nz + 1));
  }
  await cubes.addSlice();
  return cubes.takeMesh();
}

/** Some slices to mesh, and their numbers, after those of the slice below them if the grid has one. */
interface Slices {
  span: Span;
  data: FieldData;
}

export function smoothHeldField(field: Field, task: Task): Promise<IndexedMesh> {
  const [nx, ny, nz] = field.dims;
  const area = nx * ny;
  const numbersOf = ([from, to]: Span) => field.data.subarray(Math.max(0, from - 1) * area, to * area);
  let parcel: Float32Array | undefined;
  const pieces = spansOf(nz + 1, SLICES_PER_PIECE).map((span) => ({
    span,
    // Only sending a piece to a helper reads this. A view of the field would take all of the field along.
    get data() {
      (parcel ??= new Float32Array(Math.min(nz, SLICES_PER_PIECE + 1) * area)).set(numbersOf(span));
      return parcel;
    },
  }));
  const inPlace: typeof smoothFieldKernel = async (header) => {
    const run = await smoothFieldKernel(header, task);
    return ({ span }) => run({ span, data: numbersOf(span) });
  };
  const milliseconds = (area * nz) / VOXELS_PER_MILLISECOND;
  const work = { name: 'smoothField' as const, kernel: inPlace, input: fieldHeaderOf(field), pieces, milliseconds };
  const checkSize = async () => checkSmoothSize(await solidOf(streamField(field), task), task);
  return joinPieces(inPieces(work, task), field, task, checkSize);
}

export const smoothFieldKernel: Kernel<FieldHeader, Slices, MeshPiece> = async (header, task) => {
  const area = header.dims[0] * header.dims[1];
  const samples = new FieldSamples(header);
  const cubes = new MarchingCubes(header, samples, task);
  return async ({ span: [from, to], data }) => {
    const first = Math.max(0, from - 1);
    const load = (z: number) => samples.setSlice(z, data.subarray((z - first) * area, (z - first + 1) * area));
    load(first);
    const shared = await cubes.startAbove(from - 1);
    for (let z = from; z < to; z++) {
      if (z < header.dims[2]) load(z);
      await cubes.addSlice();
    }
    return { ...(await cubes.takeMesh()), shared };
  };
};

class FieldSamples implements Samples {
  readonly #header: FieldHeader;
  readonly #isDistance: boolean;
  readonly #level: number;
  /** The even slice and the odd one. */
  readonly #slices: FieldData[] = [];
  /** The bits of the newer one's numbers. */
  #asWords: Int32Array = new Int32Array(0);

  constructor(header: FieldHeader) {
    this.#header = header;
    this.#isDistance = header.kind === 'distance';
    this.#level = this.#isDistance ? 0 : 0.5;
  }

  setSlice(z: number, values: FieldData): void {
    this.#slices[z & 1] = values;
    this.#asWords = new Int32Array(values.buffer, values.byteOffset, values.length);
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
  asWords: Int32Array,
  from: number,
  count: number,
  bits: Int32Array,
  first: number,
) {
  for (let x = 0; x < count; x += 4) {
    const at = from + x;
    if (x + 4 <= count && (asWords[at] | asWords[at + 1] | asWords[at + 2] | asWords[at + 3]) >= 0) continue;
    const end = Math.min(count, x + 4);
    for (let i = x + 1; i <= end; i++) if (values[from + i - 1] < 0) bits[first + (i >> 5)] |= 1 << i;
  }
}

function markAbove(level: number, values: FieldData, from: number, count: number, bits: Int32Array, first: number) {
  for (let x = 1; x <= count; x++) if (values[from + x - 1] > level) bits[first + (x >> 5)] |= 1 << x;
}
