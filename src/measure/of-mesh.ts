// The measures of a mesh's solid, in which overlaps count once. They do not depend on any grid that is asked for.
import type { Task } from '../core/task.js';
import { startFieldJob } from '../fields/job.js';
import type { Engine, Fill } from '../grid/engine.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { isCut, partRanges, type PartRange } from '../mesh/parts.js';
import { smoothField } from '../meshing/smooth-field.js';
import type { Measures, PartMeasures } from './measures.js';
import { measureTriangles } from './of-triangles.js';
import { measureShares } from './of-voxels.js';

export interface MeshWork {
  fill?: Fill;
  engine: Engine;
  task: Task;
}

const SIZE = 256;
const PART_SIZE = 64;

export async function measureSolid(
  mesh: IndexedMesh,
  { fill, engine, task }: MeshWork,
  size = SIZE,
): Promise<Measures> {
  const options = {
    size,
    tight: true,
    bounds: 'fit',
    padding: 1,
    fill,
    signal: task.signal,
    threads: task.threads,
  } as const;
  const fractions = await startFieldJob(mesh, { ...options, field: 'fraction' }, engine);
  const shares = await measureShares(fractions, task);
  const distances = await startFieldJob(mesh, { ...options, field: 'distance', band: 1.5 }, engine);
  return {
    ...(await measureTriangles(await smoothField(distances, task), task)),
    ...shares,
    warnings: fractions.warnings.filter(({ code }) => code !== 'thin-parts'),
  };
}

/** The parts of each label by themselves, less the cuts of their objects; or none if the mesh has only one part. */
export async function measureParts(mesh: IndexedMesh, work: MeshWork): Promise<PartMeasures[] | undefined> {
  const ranges = partRanges(mesh);
  const byLabel = new Map<number, PartRange[]>();
  for (const [i, part] of ranges.entries()) {
    const label = mesh.parts?.[i].label ?? i + 1;
    if (!part.subtract && part.triangles > 0) byLabel.set(label, [...(byLabel.get(label) ?? []), part]);
  }
  if (byLabel.size < 2 && mesh.parts?.[0].label === undefined) return undefined;
  const cuts = ranges.filter(isCut);
  const measures: PartMeasures[] = [];
  for (const [label, parts] of [...byLabel].sort(([a], [b]) => a - b)) {
    const ownCuts = cuts.filter((cut) => parts.some(({ object }) => object === cut.object));
    const name = [...new Set(parts.map((part) => part.name))].join(' + ');
    const own = await meshOf(mesh, [...parts, ...ownCuts], work.task);
    measures.push({ name, label, ...(await measureSolid(own, work, PART_SIZE)) });
  }
  return measures;
}

/** Some parts, each triangle with its own corners, so that no work follows the size of the whole mesh. */
async function meshOf({ positions: all, indices }: IndexedMesh, parts: PartRange[], task: Task): Promise<IndexedMesh> {
  const corners = 3 * parts.reduce((sum, { triangles }) => sum + triangles, 0);
  const own = { positions: new Float64Array(3 * corners), indices: new Uint32Array(corners), parts };
  let corner = 0;
  for (const part of parts) {
    await task.inSteps(3 * part.triangles, 1 << 18, (from, to) => {
      for (let at = 3 * part.from + from; at < 3 * part.from + to; at++, corner++) {
        own.indices[corner] = corner;
        for (let a = 0; a < 3; a++) own.positions[3 * corner + a] = all[3 * indices[at] + a];
      }
    });
  }
  return own;
}
