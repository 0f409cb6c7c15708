import { VoxelError } from '../core/error.js';
import { Task } from '../core/task.js';
import type { Engine } from '../grid/engine.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { partRanges } from '../mesh/parts.js';
import { fillOf, findSolid } from '../solid/solid.js';
import { arrayFor, type FieldData, type MeshField } from '../volume/field.js';
import { slabDepth, type FieldHeader, type FieldSlab, type FieldStream } from '../volume/field-stream.js';
import type { Findings } from '../volume/stream.js';
import type { VolumeStats } from '../volume/voxel-grid.js';
import { emptyWarning } from '../voxelize/empty.js';
import { placeMesh } from '../voxelize/place.js';
import { clipped, solidWarnings } from '../voxelize/warnings.js';
import type { SlabMemory } from './slabs.js';
import type { FieldJobOptions, FieldWork, MakeSlabs } from './work.js';

/** A mesh on its grid, as a stream of numbers. Each play makes them anew, and starts the findings over. */
export interface FieldJob extends FieldStream, Findings {
  stats: VolumeStats;
  /** Without `memory`, slabs take turns in the same array. */
  slabs(memory?: Omit<SlabMemory, 'depth'>): AsyncIterable<FieldSlab>;
}

const MAKERS: Record<MeshField, () => Promise<MakeSlabs>> = {
  distance: async () => (await import('./distance.js')).distanceSlabs,
  unsigned: async () => (await import('./distance.js')).unsignedSlabs,
  fraction: async () => (await import('./fraction.js')).fractionSlabs,
  label: async () => (await import('./label.js')).labelSlabs,
};

const MAX_LABELS = 65_535;
/** Distances are measured in blocks of this many slices. */
const LEAST_DEPTH = 4;
/** The share of the progress that comes before the first slab. */
const PRELUDE: Record<MeshField, number> = { distance: 0.15, unsigned: 0.15, fraction: 0.25, label: 0.7 };

/** Finds the grid for a checked mesh and checked options, and allocates nothing for it yet. */
export async function startFieldJob(given: IndexedMesh, options: FieldJobOptions, engine: Engine): Promise<FieldJob> {
  const started = performance.now();
  const { field: kind, band, signal } = options;
  const task = new Task('voxelize', options);
  task.report(0);
  const placed = await placeMesh(given, options, task);
  const { dims, voxelSize } = placed.header;
  const header: FieldHeader = {
    ...placed.header,
    kind,
    ...(kind === 'label' && { names: labelNames(given) }),
    ...(band !== undefined && { band: Math.min(band * Math.max(...voxelSize), Number.MAX_VALUE) }),
  };
  const triangles = given.indices.length / 3;
  const placing = performance.now() - started;
  const job: FieldJob = { header, warnings: [], stats: { ...engine.report, triangles, milliseconds: placing }, slabs };
  return job;

  async function* slabs(
    memory: Omit<SlabMemory, 'depth'> = { allocate: takingTurns(header) },
  ): AsyncGenerator<FieldSlab> {
    let resumed = performance.now();
    let milliseconds = placing;
    const findings: FieldWork['findings'] = { warnings: [], isEmpty: false };
    const made = (await MAKERS[kind]())({
      placed,
      header,
      options,
      task,
      memory: { ...memory, depth: Math.max(LEAST_DEPTH, slabDepth(dims)) },
      prepared: (share) => task.report(share * PRELUDE[kind]),
      engine,
      findings,
      async findSolid() {
        const solid = await findSolid(placed.mesh, placed.used, {
          grid: placed.grid,
          fill: options.fill ?? 'auto',
          isFor: options.thickensThin ? undefined : 'fields',
          keepsEnds: kind === 'distance',
          engine,
          task,
        });
        findings.warnings.push(...solidWarnings(solid));
        findings.fill = fillOf(solid, options.fill);
        return solid;
      },
    });

    for await (const slab of made) {
      const done = (slab.z + slab.depth) / dims[2];
      await task.pause(1 - (1 - PRELUDE[kind]) * (1 - done));
      milliseconds += performance.now() - resumed;
      const { warnings, fill, isEmpty } = findings;
      job.warnings = [...(placed.mesh.warnings ?? []), ...warnings, ...clipped(placed, options)];
      if (done === 1 && isEmpty) {
        const keepThin = options.keepThin !== false && (kind === 'label' || options.thickensThin === true);
        job.warnings.push(
          await emptyWarning(placed, { ...options, solid: true, surface: undefined, keepThin }, false, task),
        );
      }
      job.stats = { ...engine.report, ...(fill && { fill }), triangles, milliseconds };
      yield slab;
      signal?.throwIfAborted();
      resumed = performance.now();
    }
  }
}

function labelNames(mesh: IndexedMesh): string[] {
  const names = partRanges(mesh).map(({ name }) => name);
  if (names.length <= MAX_LABELS) return names;
  throw new VoxelError('too-large', `${names.length} parts are over the limit of ${MAX_LABELS} labels; join some`);
}

function takingTurns({ kind, dims: [nx, ny] }: FieldHeader): SlabMemory['allocate'] {
  let buffer: FieldData | undefined;
  // No slab is deeper than the first.
  return async (_, depth) => (buffer ??= new (arrayFor(kind))(nx * ny * depth)).subarray(0, nx * ny * depth);
}
