// The operation `subtract`: each cutter is voxelized on the solid's grid, and taken out of it.
import type { IndexedMesh } from '../mesh/mesh.js';
import type { Volume } from '../volume/volume.js';
import { headerOf, type GridHeader } from '../volume/voxel-grid.js';
import { voxelizeMesh } from '../voxelize/volumes.js';
import { combineFields, combineVolumes } from './combine.js';
import { longestEdge, type FieldResult } from './distance-field.js';
import type { Distances, DistanceWork, Operation, Work } from './operations.js';

/** A cutter is meant to reach beyond the model, so of its warnings only those about its own mesh pass on. */
const ownWarnings = ({ warnings = [] }: IndexedMesh) => warnings;

export const onBits: Operation['onBits'] = (volume, work) => cutBits(volume, work.options.subtract ?? [], work);

export const onDistances: Operation['onDistances'] = (distances, work) =>
  cutDistances(distances, work.options.subtract ?? [], work);

export async function cutBits(volume: Volume, cutters: IndexedMesh[], work: Work): Promise<Volume> {
  for (const cutter of cutters) {
    const cut = await voxelizeMesh(cutter, onGrid(volume, work), work.engine);
    cut.warnings.splice(0, Infinity, ...ownWarnings(cutter));
    volume = await combineVolumes('subtract', volume, cut, work.task);
  }
  return volume;
}

export async function cutDistances(given: Distances, cutters: IndexedMesh[], work: DistanceWork): Promise<Distances> {
  const { startFieldJob } = await import('../fields/job.js');
  let { field } = given;
  const { header } = field;
  const band = Math.min(work.band, header.band ?? Infinity) / longestEdge(header);
  for (const cutter of cutters) {
    const options = { ...onGrid(header, work), field: 'distance', band: band < Infinity ? band : undefined } as const;
    const job = await startFieldJob(cutter, options, work.engine);
    const cut: FieldResult = { header: job.header, slabs: () => job.slabs(), warnings: ownWarnings(cutter) };
    field = combineFields('subtract', field, cut, work.task);
  }
  return { field, isStale: true, cutters: [...(given.cutters ?? []), ...cutters] };
}

function onGrid(grid: GridHeader, { options: { fill, keepThin }, task: { signal, threads } }: Work) {
  return { like: headerOf(grid), fill, keepThin, signal, threads };
}
