// Loads the WebAssembly that the build compiles from ./kernels, where each function is described.
import bytes from 'field-kernels.wasm';
import { messageOf, VoxelError } from '../core/error.js';
import type { Task } from '../core/task.js';

/** A place in the kernels' memory, in bytes. It may arrive as a signed number, and 0 stands for none. */
export type Address = number;

export interface Wasm {
  memory: WebAssembly.Memory;
  allocate(bytes: number): Address;
  freeAll(): void;
  newSlices(triangles: number): void;

  setMeasuring(triangles: Address, count: number, grid: Address, band: number, mostBlocks: number): void;
  startTile(width: number, y0: number, y1: number, z0: number, z1: number): void;
  takeBlocks(distances: Address, corners: Address, unit: number, clamp: number): number;
  findBandSlices(from: number, to: number): void;
  splatTriangles(next: number, limit: number): number;
  setTriangleSifting(): void;
  siftTriangles(next: number, limit: number): number;
  setSiteSifting(sites: Address): void;
  siftSites(next: number, limit: number): number;

  setSiteRange(halfX: number, halfY: number, halfZ: number, least: number): void;
  countSites(triangles: Address, from: number, to: number): number;
  newSites(capacity: number): Address;
  addSites(triangles: Address, from: number, to: number): number;

  setSweep(points: Address, indices: Address, weights: Address, width: number, rows: number): Address;
  findSlices(from: number, to: number): void;
  startRows(z: number, from: number, to: number): void;
  coverRows(next: number, cellLimit: number): number;
  touchedCells(): number;
}

/** It rejects, too, where there is no `WebAssembly` at all. */
const compile = async () => WebAssembly.compile(bytes);
let compiled: Promise<WebAssembly.Module> | undefined;

/** An instance of up to this many bytes is kept for the next job. New ones would set off a full collection each. */
const MOST_KEPT_BYTES = 1 << 24;
let spare: Wasm | undefined;

/** An instance for one job. It starts empty, or as a copy of another's. */
export async function loadWasm(copied?: Uint8Array): Promise<Wasm> {
  const module = await (compiled ??= compile()).catch((cause) => {
    const advice = "use a current browser, and allow 'wasm-unsafe-eval' in the page's Content Security Policy";
    const message = `distance and fraction fields need WebAssembly with SIMD; ${advice} (${messageOf(cause)})`;
    throw new VoxelError('worker-failed', message, { cause });
  });
  let wasm = spare;
  spare = undefined;
  wasm ??= (await WebAssembly.instantiate(module)).exports as unknown as Wasm;
  if (copied) {
    wasm.allocate(copied.length - wasm.allocate(0));
    new Uint8Array(wasm.memory.buffer).set(copied);
  }
  return wasm;
}

/** Ends a job's use of its instance. */
export function releaseWasm(wasm: Wasm): void {
  if (wasm.memory.buffer.byteLength > MOST_KEPT_BYTES) return;
  wasm.freeAll();
  spare = wasm;
}

/** Copies numbers into the kernels' memory. */
export async function stored(wasm: Wasm, { buffer, byteOffset, byteLength }: ArrayBufferView, task: Task) {
  const address: Address = wasm.allocate(byteLength) >>> 0;
  const [given, copy] = [new Uint8Array(buffer, byteOffset, byteLength), new Uint8Array(wasm.memory.buffer, address)];
  await task.inSteps(byteLength, 1 << 24, (from, to) => copy.set(given.subarray(from, to), from));
  return address;
}
