// The measures of an input's solid, after any operations.
import { withoutUndefined } from '../core/objects.js';
import { Task } from '../core/task.js';
import { perAxis } from '../core/vector.js';
import type { Measures } from '../measure/measures.js';
import { measureParts, measureSolid } from '../measure/of-mesh.js';
import { measureTriangles } from '../measure/of-triangles.js';
import { measureLabels, measureShares, measureSurface, measureVolume } from '../measure/of-voxels.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { solidOf } from '../meshing/solid.js';
import { hasOperations } from '../ops/operations.js';
import { makeRoom } from '../ops/room.js';
import { checkBecomesBits } from '../volume/as-bits.js';
import { streamField } from '../volume/field-stream.js';
import { Volume } from '../volume/volume.js';
import type { Field } from '../volume/field.js';
import { headerOf } from '../volume/voxel-grid.js';
import { placeMesh } from '../voxelize/place.js';
import { isMesh, type Job } from './job.js';
import { meshed } from './mesh.js';
import { operated } from './operate.js';
import { inPasses } from './progress.js';
import { sample } from './sample.js';

/** With this many voxels on its longest side, the smooth mesh of a rounded solid has its volume to 0.1%. */
const FINE = 200;
/** Whole numbers of no stated kind are taken for labels if there are no more than this, and else for grey values. */
const MOST_UNSTATED_LABELS = 200;

export async function measured(given: Job): Promise<Measures> {
  const { input, engine } = given;
  const passes = inPasses(given.options, 2);
  const options = {
    ...given.options,
    field: undefined,
    band: undefined,
    color: false,
    tolerance: 0,
    onProgress: passes.onProgress,
  };
  const job = { ...given, options };
  const task = new Task('voxelize', { ...options, onProgress: undefined });

  let measures: Measures;
  if (!isMesh(input) || options.surface) {
    const voxels = await (hasOperations(options) ? await operated(job) : sample(job)).whole();
    measures = { ...(await measureVoxels(voxels, task)), warnings: voxels.warnings };
  } else if (hasOperations(options)) {
    const { mesh, solid } = await meshed({ ...job, options: await onFineGrid(input, options, task) }, 'smooth');
    measures = { ...(await measureTriangles(mesh, task)), warnings: solid.warnings };
  } else {
    const work = { fill: options.fill, engine, task };
    const parts = await measureParts(input, work);
    measures = { ...(await measureSolid(input, work)), parts };
  }
  passes.next();
  passes.onProgress({ phase: 'voxelize', fraction: 1 });

  const unit = input.unit ?? options.like?.unit;
  const parts = measures.parts?.map((part) => withoutUndefined({ ...part, unit, warnings: undefined }));
  return withoutUndefined({
    ...measures,
    unit,
    parts,
    warnings: measures.warnings?.length ? measures.warnings : undefined,
  });
}

async function measureVoxels(voxels: Volume | Field, task: Task): Promise<Measures> {
  if (voxels instanceof Volume) return measureVolume(voxels, task);
  const { kind } = voxels;
  if (kind === 'distance') return measureSurface(voxels, task);
  if (kind === 'fraction') {
    return { ...(await measureSurface(voxels, task)), ...(await measureShares(streamField(voxels), task)) };
  }
  await checkBecomesBits(voxels, task);
  const most = kind === 'label' ? Infinity : MOST_UNSTATED_LABELS;
  const parts = kind === 'label' || kind === 'values' ? await measureLabels(voxels, most, task) : undefined;
  return { ...(await measureVolume(await solidOf(streamField(voxels), task), task)), parts };
}

/** The same box with finer voxels. What counts as a piece or a cavity depends on the voxels, so for that they stay. */
async function onFineGrid(mesh: IndexedMesh, options: Job['options'], task: Task): Promise<Job['options']> {
  const { header } = await placeMesh(mesh, (await makeRoom(mesh, options, task)).padded, task);
  const factor = FINE / Math.max(...header.dims);
  if (factor <= 1 || options.fillCavities || options.largest || options.pieceAt) return options;
  const dims = perAxis((a) => Math.ceil(factor * header.dims[a]));
  const voxelSize = perAxis((a) => (header.voxelSize[a] * header.dims[a]) / dims[a]);
  return { ...options, like: headerOf({ ...header, dims, voxelSize }) };
}
