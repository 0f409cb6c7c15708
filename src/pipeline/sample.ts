// From a placed mesh to its bits or its numbers.
import { Task } from '../core/task.js';
import type { FieldStream } from '../volume/field-stream.js';
import type { Field, MeshField } from '../volume/field.js';
import { streamVolume, type Findings, type Layer, type VolumeStream } from '../volume/stream.js';
import { Volume } from '../volume/volume.js';
import { startJob } from '../voxelize/job.js';
import { voxelizeMesh } from '../voxelize/volumes.js';
import { isMesh, type Job } from './job.js';

export interface BitStream extends VolumeStream, Findings {
  /** With `allocate`, which must give zeros, no layer's `data` is overwritten by the next. */
  slabs(allocate?: () => Uint32Array): AsyncIterable<Layer>;
}

export type NumberStream = FieldStream & Findings;

/** Voxels that need not exist yet, in the two forms in which they can be had. */
export interface Voxels {
  /** Slab by slab, for a grid of any size. Where the work had to hold the bits whole, those are `held` too. */
  stream(): Promise<(BitStream | NumberStream) & { held?: Volume }>;
  whole(): Promise<Volume | Field>;
}

const fieldStreams = () => import('../volume/field-stream.js');

export function sample({ input, options, engine }: Job): Voxels {
  // A thickness is found in distances, so it is never asked for here.
  const field = options.field as MeshField | undefined;
  if (!isMesh(input)) return held(input, new Task('voxelize', options));
  if (!field) {
    return { stream: () => startJob(input, options, engine), whole: () => voxelizeMesh(input, options, engine) };
  }
  const fields = import('../fields/job.js');
  const { parts } = input;
  if (field === 'label' && parts?.some(({ label }) => label)) {
    const stream = async () => {
      const { withPartLabels } = await import('./parts/of-mesh.js');
      return withPartLabels(await (await fields).startFieldJob(input, { ...options, field }, engine), parts);
    };
    return { stream, whole: async () => (await fieldStreams()).collectField(await stream()) };
  }
  return {
    stream: async () => (await fields).startFieldJob(input, { ...options, field }, engine),
    whole: async () => (await import('../fields/whole.js')).voxelizeMeshField(input, { ...options, field }, engine),
  };
}

/** Voxels that are there already, which ends `task`. */
export function held(voxels: Volume | Field, task: Task): Voxels {
  return {
    stream: async () => ({
      ...(voxels instanceof Volume
        ? { ...streamVolume(voxels), held: voxels }
        : (await fieldStreams()).streamField(voxels)),
      warnings: [...voxels.warnings],
      stats: voxels.stats,
    }),
    async whole() {
      await task.pause(1);
      return voxels;
    },
  };
}
