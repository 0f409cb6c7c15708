// A job for each part of a mesh, or each label of a label map, all on the grid of the whole.
import { Task } from '../../core/task.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import { partRanges } from '../../mesh/parts.js';
import { voxelsWhere } from '../../meshing/solid.js';
import { makeRoom } from '../../ops/room.js';
import { Field } from '../../volume/field.js';
import type { Label } from '../../volume/labels.js';
import { placeMesh } from '../../voxelize/place.js';
import { isMesh, type Job } from '../job.js';
import { inPasses } from '../progress.js';
import { tableOf } from './choose.js';
import { chooseMeshParts } from './of-mesh.js';
import { partsOf } from './of-voxels.js';

export interface PartJob {
  label: Label;
  job: Job;
}

/** Parts that share a label are one. */
export async function* jobsOfParts(job: Job): AsyncGenerator<PartJob, void> {
  const { input, options } = job;
  const task = new Task('voxelize', { signal: options.signal });
  if (isMesh(input)) return yield* jobsOfMesh(input, job, task);
  if (!(input instanceof Field) || input.kind !== 'label') return yield { label: { value: 1, name: '' }, job };
  const labels = await partsOf(input, {}, task);
  for (const [i, label] of labels.entries()) {
    const mask = await voxelsWhere(input, (value) => value === label.value, task);
    const { onProgress } = inPasses(options, labels.length, i);
    yield { label, job: { ...job, input: mask, options: { ...options, labels: undefined, onProgress } } };
  }
}

async function* jobsOfMesh(mesh: IndexedMesh, job: Job, task: Task): AsyncGenerator<PartJob, void> {
  const { options } = job;
  const { header } = await placeMesh(mesh, (await makeRoom(mesh, options, task)).padded, task);
  const grid = options.like ? {} : { like: header, space: header.space };
  const ranges = partRanges(mesh);
  const all = ranges.map(({ name }, i) => ({ name, value: mesh.parts?.[i].label ?? i + 1 }));
  const solids = all.map(({ value }, i) => (ranges[i].subtract || ranges[i].triangles === 0 ? 0 : value));
  const { labels = [] } = tableOf(all, solids);
  for (const [i, label] of labels.entries()) {
    const input = await chooseMeshParts(mesh, { only: [label.value] }, task);
    const { onProgress } = inPasses(options, labels.length, i);
    yield { label, job: { ...job, input, options: { ...options, ...grid, onProgress } } };
  }
}
