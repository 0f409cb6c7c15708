// The surface where a distance is 0, or a fraction 1/2.
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { COLUMN_WORDS, lowBits, WORD_SLICES, wordIndex } from '../volume/bits.js';
import type { FieldStream } from '../volume/field-stream.js';
import { frameOf } from './frame.js';
import { STEP, type Host } from './kernels.js';
import { sharpen } from './sharpen.js';
import { smoothMesh, type Shape, type SmoothOptions } from './smooth.js';
import { Sources, type Source } from './sources.js';
import type { Workpiece } from './workpiece.js';

export interface FieldMeshOptions extends SmoothOptions {
  /** What a distance field was measured to. The mesh gets their edges and corners. It is called once a slab has come. */
  sources?(): Source[];
  /** Called then too. It gives nothing if the solid has no thin parts. */
  skin?(): Host['isSkin'];
  /** Whether the outer surface is made of the sources' triangles, but for that skin. An offset one is not. */
  isAllOnSources?: boolean;
  /** The `data` of an empty volume on the field's grid, which gets the inside voxels. */
  solid?: Uint32Array;
}

/** It holds two slices of the field at a time. */
export function smoothField(stream: FieldStream, task: Task, options: FieldMeshOptions = {}): Promise<IndexedMesh> {
  const { header } = stream;
  const frame = frameOf(header);
  const area = header.dims[0] * header.dims[1];
  let sources: Sources | undefined;
  const shape: Shape = {
    joinsDiagonals: Boolean(options.sources),
    async *slices(workpiece) {
      const { kernels } = workpiece;
      const { wasm } = kernels;
      wasm.startField(header.kind === 'distance', frame.unit);
      for await (const { z, depth, data } of stream.slabs()) {
        if (z === 0 && options.sources) {
          sources = await Sources.inFrame(options.sources(), frame, kernels);
          kernels.host.isSkin = options.skin?.();
        }
        for (let i = 0; i < depth; i++) {
          const slice = data.subarray(i * area, (i + 1) * area);
          kernels.view(wasm.fieldSlices, Float32Array).set(slice, ((z + i) & 1) * area);
          await workpiece.overRows('voxels', wasm.markField);
          if (options.solid) await noteSolid(workpiece, z + i, header.dims, options.solid);
          yield;
        }
      }
    },
    async refine(kernels, firstVertex) {
      if (!sources) return;
      const { wasm } = kernels;
      wasm.startRefining(firstVertex, Boolean(kernels.host.isSkin));
      while (wasm.findHits(STEP)) await task.pause();
      if (options.isAllOnSources) wasm.closeAtBorder();
    },
    finish: async (kernels, heights) => sources && sharpen(kernels, heights, sources, frame),
  };
  return smoothMesh(header, shape, options, task);
}

/** Copies the kernels' words into a volume's `data` each time that they are full. */
async function noteSolid(workpiece: Workpiece, z: number, [nx, ny, nz]: Vec3, data: Uint32Array): Promise<void> {
  const { kernels } = workpiece;
  await workpiece.overRows('voxels', kernels.wasm.noteSolid);
  const slices = (z % WORD_SLICES) + 1;
  if (slices < WORD_SLICES && z < nz - 1) return;
  const [first, mask] = [wordIndex(nx, ny, 0, 0, z), lowBits(slices)];
  await workpiece.overRows('voxels', (from, to) => {
    const words = kernels.view(kernels.wasm.solidWords, Int32Array);
    for (let i = from * nx; i < to * nx; i++) data[first + i * COLUMN_WORDS] = words[i] & mask;
  });
}
