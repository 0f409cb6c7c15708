// A field that is asked of an input that has voxels already.
import { Task } from '../core/task.js';
import { say } from '../core/wording.js';
import { asBits } from '../volume/as-bits.js';
import { Field, isDistance, type MeshField } from '../volume/field.js';
import { maskDistances } from '../volume/mask-distance.js';
import { isSheared } from '../volume/orientation.js';
import { Volume } from '../volume/volume.js';
import type { Job } from './job.js';
import { badOption } from './options/row.js';
import { chooseVoxelParts } from './parts/of-voxels.js';
import { held, type Voxels } from './sample.js';

/** `operated` does the operations, which come first. */
export async function fieldOfVoxels(
  job: Job,
  kind: MeshField,
  operated: (job: Job) => Promise<Voxels>,
): Promise<Voxels> {
  const { options } = job;
  const task = new Task('voxelize', options);
  const input = await sourceOf(job.input as Volume | Field, kind, task);
  const field = input instanceof Field ? (input.kind as MeshField) : undefined;
  const voxels = await (
    await operated({ ...job, input, options: { ...options, field, onProgress: undefined } })
  ).whole();
  if (kind === 'fraction') return held(voxels, task);
  if (isDistance(kind)) return held(await distancesOf(voxels, kind, options.band, task), task);
  return held(await chooseVoxelParts(voxels, undefined, {}, task), task);
}

/** The input's own numbers where they serve, and else its solid voxels. */
async function sourceOf(input: Volume | Field, kind: MeshField, task: Task): Promise<Volume | Field> {
  const own = input instanceof Field ? input.kind : undefined;
  if (own === kind || (own === 'distance' && kind === 'unsigned')) return input;
  if (kind === 'fraction') {
    throw badOption(
      say`a fraction is measured from a mesh, and the input holds voxels already; leave it out of {field}`,
    );
  }
  return asBits(input, task);
}

/** `reach` is the band, in voxels. */
async function distancesOf(voxels: Volume | Field, kind: MeshField, reach = Infinity, task: Task) {
  const isMask = voxels instanceof Volume;
  const band = Math.min(reach * Math.max(...voxels.voxelSize), (!isMask && voxels.band) || Infinity);
  if (!isMask && voxels.kind === kind && band === (voxels.band ?? Infinity)) return voxels;
  const data = isMask ? await maskDistances(voxels, task) : new Float32Array(voxels.data.length);
  const given = isMask ? data : voxels.data;
  await task.inSteps(data.length, 1 << 20, (from, to) => {
    for (let i = from; i < to; i++) {
      data[i] = Math.max(-band, Math.min(band, kind === 'unsigned' ? Math.abs(given[i]) : given[i]));
    }
  });
  const warnings = [...voxels.warnings];
  if (isMask && voxels.count === 0) {
    warnings.push({ code: 'empty', message: 'No voxel is solid, so there is no surface to measure from.' });
  }
  if (isMask && isSheared(voxels)) {
    const message = "the grid's axes are not at right angles, and distances are measured as if they were; resample it";
    warnings.push({ code: 'sheared-grid', message });
  }
  return new Field({ ...voxels, kind, type: undefined, data, band: band < Infinity ? band : undefined, warnings });
}
