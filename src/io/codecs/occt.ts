// Open CASCADE, which turns the exact surfaces of a STEP file into triangles. It is under the LGPL, so `#occt` keeps it
// unchanged and in files of its own.
import { createModule, packedWasm } from '#occt';
import { messageOf, VoxelError } from '../../core/error.js';
import type { Vec3 } from '../../core/types.js';

/** One body. Lengths are in millimetres, and colours in linear light. */
export interface OcctMesh {
  name: string;
  color?: Vec3;
  /** Each face's first and last triangle. */
  brep_faces: { first: number; last: number; color: Vec3 | null }[];
  attributes: { position: { array: number[] } };
  index: { array: number[] };
}

export interface OcctNode {
  name: string;
  meshes: number[];
  children: OcctNode[];
}

export interface OcctResult {
  /** Both are absent if the file cannot be read. */
  root?: OcctNode;
  meshes?: OcctMesh[];
  /** What the library printed. */
  log: string[];
}

/** How far the triangles may lie from the surfaces, and by how many radians they may turn against each other. */
export interface Fineness {
  linearDeflectionType: 'bounding_box_ratio' | 'absolute_value';
  linearDeflection: number;
  angularDeflection: number;
}

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const wasm = new Blob([packedWasm]).stream().pipeThrough(new DecompressionStream('gzip'));
  return WebAssembly.compile(await new Response(wasm).arrayBuffer());
}

/** A new instance for each file, since its memory never shrinks and a damaged file can leave it broken. */
export async function startOcct(): Promise<(bytes: Uint8Array, fineness: Fineness) => OcctResult> {
  const log: string[] = [];
  const print = (line: string) => void log.push(line);
  try {
    const module = await (compiled ??= compile());
    const occt = await new Promise<Awaited<ReturnType<typeof createModule>>>((resolve, reject) => {
      const instantiateWasm = (imports: WebAssembly.Imports, start: (instance: WebAssembly.Instance) => void) =>
        WebAssembly.instantiate(module, imports).then(start).catch(reject);
      createModule({ print, printErr: print, instantiateWasm }).then(resolve, reject);
    });
    return (bytes, fineness) => ({ ...occt.ReadStepFile(bytes, fineness), log });
  } catch (cause) {
    const advice = "in a page, its Content Security Policy must allow 'unsafe-eval' in script-src";
    const message = `the STEP reader needs WebAssembly and eval, and could not start; ${advice} (${messageOf(cause).slice(0, 200)})`;
    throw new VoxelError('worker-failed', message, { cause });
  }
}
