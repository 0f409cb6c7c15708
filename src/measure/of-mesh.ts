// The measures of a mesh's solid, in which overlaps count once. They do not depend on any grid that is asked for.
import type { Task } from '../core/task.js';
import type { Box } from '../core/types.js';
import { clamp } from '../core/vector.js';
import { startFieldJob } from '../fields/job.js';
import type { Engine, Fill } from '../grid/engine.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { PartPicker } from '../mesh/part-picker.js';
import { isCut, partRanges, type PartRange } from '../mesh/parts.js';
import { findSolid } from '../solid/solid.js';
import { placeMesh } from '../voxelize/place.js';
import { nothing, type Measures, type PartMeasures } from './measures.js';
import { measureTriangles } from './of-triangles.js';
import { measureShares } from './of-voxels.js';
import { findTrueSurface } from './true-surface.js';

export interface MeshWork {
  fill?: Fill;
  engine: Engine;
  task: Task;
}

/** Voxels on the longest side. With these, faces count as touching if they are nearer than 1/2000 of the mesh's size. */
const SIZE = 256;
/** Many parts share the lines of a few whole meshes, but none gets a coarser grid than this. */
const LEAST_SIZE = 32;
const WHOLE_MESHES = 8;

export async function measureSolid(mesh: IndexedMesh, work: MeshWork, size = SIZE): Promise<Measures> {
  const { fill = 'auto', engine, task } = work;
  const options = { size, tight: true, bounds: 'fit', fill, signal: task.signal, threads: task.threads } as const;
  const { used, grid } = await placeMesh(mesh, options, task);
  const solid = await findSolid(mesh, used, { grid, fill, engine, task });
  const surface = await findTrueSurface(solid, grid.dims, task);
  const isCutInto = mesh.parts?.some(isCut);
  if (surface.isAllFaces && solid.closedBy === 'nonzero' && !solid.turned && !isCutInto) {
    const exact = await measureTriangles(mesh, task);
    // Where the solid's faces are the mesh's own, it may still be inside out as a whole.
    if (solid.faces.indices.length === mesh.indices.length) {
      return { ...exact, volume: Math.abs(exact.volume), warnings: mesh.warnings };
    }
  }

  const fractions = await startFieldJob(mesh, { ...options, field: 'fraction' }, engine);
  const shares = await measureShares(fractions, task);
  const warnings = fractions.warnings.filter(({ code }) => code !== 'thin-parts');
  if (surface.box[0] > surface.box[3]) return { ...nothing(), warnings };
  const [edge] = grid.voxelSize;
  const bounds = isCutInto ? (surface.box.map((side, i) => grid.origin[i % 3] + side * edge) as Box) : used;
  return { volume: shares.volume, area: surface.area * edge ** 2, centroid: shares.centroid, bounds, warnings };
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
  const size = Math.round(clamp(SIZE * Math.sqrt(WHOLE_MESHES / byLabel.size), LEAST_SIZE, SIZE));
  const picker = new PartPicker(mesh);
  const measures: PartMeasures[] = [];
  for (const [label, parts] of [...byLabel].sort(([a], [b]) => a - b)) {
    const ownCuts = cuts.filter((cut) => parts.some(({ object }) => object === cut.object));
    const name = [...new Set(parts.map((part) => part.name))].join(' + ');
    const picked = [...parts, ...ownCuts];
    const own = { ...(await picker.pick(picked, work.task)), parts: picked };
    measures.push({ name, label, ...(await measureSolid(own, work, size)) });
  }
  return measures;
}
