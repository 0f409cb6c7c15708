// An instance of the WebAssembly that the build compiles from ./kernels. It holds one surface, and serves one job at a time.
import bytes from 'mesh-kernels.wasm';
import { VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';
import type { Frame } from './frame.js';
import type { Global, Wasm } from './wasm.js';

/** What the kernels ask of their job. */
export interface Host {
  /** From 0 to 1: how far the surface is from an inside voxel, towards its outside neighbour at `step`, 1 or −1. */
  crossing?(x: number, y: number, z: number, axis: number, step: number): number;
  /** 0xRRGGBB of an inside voxel. */
  color?(x: number, y: number, z: number): number;
  /** Whether a voxel is inside only by the skin around a thin part, which lies on no source. */
  isSkin?(x: number, y: number, z: number): boolean;
  /** Tells `setProjection` of the source that is nearest to a point. */
  project?(x: number, y: number, z: number): void;
}

type Numbers = Float64Array | Float32Array | Int32Array | Uint32Array | Uint8Array;
type NumbersType<T> = (new (buffer: ArrayBuffer, start: number, length: number) => T) & { BYTES_PER_ELEMENT: number };

/** So many items of a plain pass take a few milliseconds. */
export const STEP = 1 << 16;
/** Instances of up to this many bytes are kept for the next jobs. New ones would set off a full collection each. */
const MOST_KEPT_BYTES = 1 << 26;
/** One for marching cubes, and one for simplifying. */
const MOST_KEPT = 2;

type Instantiate = (imports: WebAssembly.Imports) => Promise<WebAssembly.Exports> | WebAssembly.Exports;

/** Where WebAssembly is missing or forbidden, the build's translation into JavaScript gives the same meshes, more slowly. */
async function compile(): Promise<Instantiate> {
  try {
    const module = await WebAssembly.compile(bytes);
    return async (imports) => (await WebAssembly.instantiate(module, imports)).exports;
  } catch {
    return (await import('mesh-kernels.js')).default;
  }
}

function refuseSize(): never {
  throw new VoxelError(
    'too-large',
    'a few slices of the mesh have more triangles than fit in memory; use larger voxels',
  );
}

let compiled: Promise<Instantiate> | undefined;
const spares: Kernels[] = [];

export class Kernels {
  wasm!: Wasm;
  host: Host = {};
  task!: Task;

  /** Lends an instance for some work. */
  static async use<T>(frame: Frame, task: Task, work: (kernels: Kernels) => Promise<T>): Promise<T> {
    const kernels = spares.pop() ?? (await Kernels.#load());
    kernels.task = task;
    kernels.wasm.setFrame(...frame.dims, ...frame.spacing, frame.margin, frame.clearance);
    const result = await work(kernels);
    kernels.host = {};
    if (kernels.wasm.memory.buffer.byteLength <= MOST_KEPT_BYTES && spares.length < MOST_KEPT) spares.push(kernels);
    return result;
  }

  static async #load(): Promise<Kernels> {
    const instantiate = await (compiled ??= compile());
    const kernels = new Kernels();
    const host: Host = {
      crossing: (x, y, z, axis, step) => kernels.host.crossing?.(x, y, z, axis, step) ?? NaN,
      color: (x, y, z) => kernels.host.color?.(x, y, z) ?? 0,
      isSkin: (x, y, z) => kernels.host.isSkin?.(x, y, z) ?? false,
      project: (x, y, z) => kernels.host.project?.(x, y, z),
    };
    kernels.wasm = (await instantiate({ host: { ...host, refuseSize } })) as unknown as Wasm;
    return kernels;
  }

  get vertexCount(): number {
    return this.lengthOf(this.wasm.vertices);
  }

  get triangleCount(): number {
    return this.lengthOf(this.wasm.corners) / 3;
  }

  /** Runs a pass over the vertices that there are now, with pauses. */
  overVertices(pass: (from: number, to: number) => void, step = STEP): Promise<void> {
    return this.task.inSteps(this.vertexCount, step, pass);
  }

  overTriangles(pass: (from: number, to: number) => void): Promise<void> {
    return this.task.inSteps(this.triangleCount, STEP, pass);
  }

  over(list: Global, step: number, pass: (from: number, to: number) => void): Promise<void> {
    return this.task.inSteps(this.lengthOf(list), step, pass);
  }

  lengthOf(list: Global): number {
    return this.#headerOf(list)[1];
  }

  /** A list's numbers where they lie. The view is good until the next call of a kernel. */
  view<T>(list: Global, Type: NumbersType<T>): T {
    const [start, length, itemBytes] = this.#headerOf(list);
    return new Type(this.wasm.memory.buffer, start, (length * itemBytes) / Type.BYTES_PER_ELEMENT);
  }

  /** Makes a list hold these numbers. */
  async write(list: Global, numbers: Numbers): Promise<void> {
    this.wasm.resize(list.value, 0);
    await this.append(list, numbers);
  }

  async append(list: Global, numbers: Numbers): Promise<void> {
    const [, length, itemBytes] = this.#headerOf(list);
    const given = new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
    this.wasm.resize(list.value, length + given.length / itemBytes);
    const own = this.view(list, Uint8Array).subarray(length * itemBytes);
    await this.task.inSteps(given.length, 64 * STEP, (from, to) => own.set(given.subarray(from, to), from));
  }

  /** Where a list's items start, how many there are, and the bytes of each. */
  #headerOf(list: Global): Uint32Array {
    return new Uint32Array(this.wasm.memory.buffer, list.value >>> 0, 3);
  }
}
