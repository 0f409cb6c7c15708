// Samples an input as its operations need it, and has src/ops carry them out.
import type { Task } from '../core/task.js';
import { say, onlyFor, type Wording } from '../core/wording.js';
import { solidOf } from '../meshing/solid.js';
import { operateOnBits, operateOnDistances } from '../ops/apply.js';
import { longestEdge, played } from '../ops/distance-field.js';
import { askedOperations, hasOperations, type SurfaceHints } from '../ops/operations.js';
import { makeRoom } from '../ops/room.js';
import { checkBecomesBits } from '../volume/as-bits.js';
import { collectField } from '../volume/field-stream.js';
import { Field } from '../volume/field.js';
import { Volume } from '../volume/volume.js';
import { isMesh, type Job } from './job.js';
import { badOption } from './options/row.js';
import { shareProgress } from './progress.js';
import { mayBeLabels } from './read-voxels.js';
import { held, sample, type NumberStream, type Voxels } from './sample.js';

/** In voxels. Meshing needs the distances at both ends of each edge that the surface crosses. */
export const MESHING_BAND = 1.5;

export async function operated(given: Job): Promise<Voxels> {
  const { job, task } = withSharedProgress(given);
  const voxels = await operate(job, true, task);
  if (voxels instanceof Volume) return held(voxels, task);
  return { stream: async () => voxels, whole: async () => held(await collectField(voxels), task).whole() };
}

/** The job with its share of the progress, and a task for the work after the sampling. */
export function withSharedProgress(job: Job): { job: Job; task: Task } {
  // Bits are all made before any work on them, and so is a field that an operation must see whole.
  const needsWhole = !job.options.field || askedOperations(job.options).some((row) => row.needsWhole);
  const { options, task } = shareProgress(job.options, isMesh(job.input) && needsWhole ? 'in-turn' : 'together');
  return { job: { ...job, options }, task };
}

/** Without `needsDistances`, a distance field need be right only at its surface, which is enough to mesh it. */
export async function operate(
  job: Job,
  needsDistances: boolean,
  task: Task,
): Promise<Volume | (NumberStream & SurfaceHints)> {
  const { input, options, engine } = job;
  const kind = input instanceof Field ? input.kind : options.field;
  const isOfMesh = isMesh(input);
  if (!kind || input instanceof Volume) {
    const padded = isOfMesh ? (await makeRoom(input, options, task)).padded : { ...options, onProgress: undefined };
    const volume = (await sample({ ...job, options: padded }).whole()) as Volume;
    return operateOnBits(volume, { options, engine, task, isOfMesh });
  }
  if (!hasOperations(options)) return numbersOf(job, { thickensThin: !needsDistances });

  if (mayBeLabels(kind) && !options.invert) return labelsAfterOperations(job, task);
  if (kind === 'fraction' && !hasOperations({ ...options, invert: false }))
    return (await import('../ops/invert.js')).ofFractions(await numbersOf(job), task);

  const work = { options, engine, task, isOfMesh, needsDistances };
  if (!isOfMesh) {
    const advice = say`take its voxels first, with ${onlyFor('code', 'toVolume or ')}{threshold}`;
    if (kind !== 'distance') throw notForKind(kind, advice);
    const band = needsDistances ? (input.band ?? Infinity) : MESHING_BAND * longestEdge(input);
    return operateOnDistances(await numbersOf(job), { ...work, band });
  }
  if (kind === 'fraction') return fractionsAfterOperations(job);
  if (kind !== 'distance') throw notForKind(kind, say`leave {field} out, or use a distance or fraction field`);
  const { padded, edge, depth } = await makeRoom(input, options, task);
  const band = options.band && Math.max(1, options.band);
  // An offset of half a voxel's diagonal makes a sheet whole by itself, and a skin would add to what was asked.
  const thickensThin = !needsDistances && (options.offset ?? 0) < (edge * Math.sqrt(3)) / 2;
  const field = await numbersOf(job, { ...padded, thickensThin, band: band && band + depth / edge });
  return operateOnDistances(field, { ...work, band: band ? band * edge : Infinity });
}

function numbersOf(job: Job, changes?: Job['options'] & { thickensThin?: boolean }): Promise<NumberStream> {
  return sample({ ...job, options: { ...job.options, ...changes, color: false } }).stream() as Promise<NumberStream>;
}

async function labelsAfterOperations(job: Job, task: Task): Promise<NumberStream> {
  const { input, options, engine } = job;
  const isOfMesh = isMesh(input);
  if (isOfMesh && (options.offset || options.hollow)) {
    throw badOption(
      say`{offset} and {hollow} would move the outside of the whole, and not that of each part; leave {field} out`,
    );
  }
  const labels = input instanceof Field ? input : await collectField(await numbersOf(job));
  await checkBecomesBits(labels, task);
  const solid = await operateOnBits(await solidOf(played(labels), task), { options, engine, task, isOfMesh });
  return played(await (await import('../ops/labels.js')).labelsOn(solid, labels, task));
}

/** The operations need distances, so the fractions are those of the mesh that they give. */
async function fractionsAfterOperations({ input, options, engine }: Job): Promise<NumberStream> {
  const { meshed } = await import('./mesh.js');
  const { signal, threads, placing } = options;
  const plain = { ...options, field: undefined, color: false, tolerance: 0 };
  const { mesh, solid } = await meshed({ input, options: plain, engine }, 'smooth');
  if (solid.count === 0) {
    const advice = options.offset || options.hollow ? 'use smaller lengths or voxels' : 'use smaller voxels';
    throw badOption(`no voxel's centre is inside after the operations; ${advice}`);
  }
  const onSameGrid = { field: 'fraction', like: solid, space: solid.space, placing, signal, threads } as const;
  const field = await numbersOf({ input: mesh, options: onSameGrid, engine });
  return { header: field.header, slabs: () => field.slabs(), warnings: solid.warnings, stats: solid.stats };
}

const notForKind = (kind: string, advice: Wording) =>
  badOption(say`operations work on voxels or distances, and not on a ${kind} field; ${advice}`);
