// Operations on a distance field, as stages of its stream. They move the surface by parts of a voxel, so it stays smooth.
import type { Task } from '../core/task.js';
import type { Warning } from '../core/types.js';
import { cpuEngine } from '../cpu/engine.js';
import { smoothField } from '../meshing/smooth-field.js';
import { COLUMN_WORDS, WORD_SLICES, wordIndex } from '../volume/bits.js';
import type { FieldHeader, FieldStream } from '../volume/field-stream.js';
import type { FieldData } from '../volume/field.js';
import type { Findings } from '../volume/stream.js';
import { headerOf } from '../volume/voxel-grid.js';
import { joinWarnings, NOTHING_LEFT } from './result.js';

export type FieldResult = FieldStream & Findings;

export const longestEdge = ({ voxelSize }: Pick<FieldHeader, 'voxelSize'>) => Math.max(...voxelSize);

/**
 * Moves to the other side of the surface those voxels whose bit differs between `before` and `after`: inside if it gets set. That
 * suits whole pieces and cavities: none of their voxels is then next to the surface, which therefore stays as it was.
 * Distances around them still tell of the surface that has gone, until they are measured again.
 */
export function flipRegions(source: FieldResult, before: Uint32Array, after: Uint32Array, task: Task): FieldResult {
  const [nx, ny] = source.header.dims;
  const band = source.header.band ?? Infinity;
  const far = Math.min(band, longestEdge(source.header));
  return mapSlices(source, band, task, (from, to, z) => {
    to.set(from);
    const bit = 1 << (z % WORD_SLICES);
    for (let i = 0, word = wordIndex(nx, ny, 0, 0, z); i < to.length; i++, word += COLUMN_WORDS) {
      if ((before[word] ^ after[word]) & bit) to[i] = after[word] & bit ? -far : far;
    }
  });
}

/** The distances to a field's surface as it now is, up to `band` in mesh units. They are measured to its smooth mesh. */
export async function measureAgain(source: FieldResult, band: number, task: Task): Promise<FieldResult> {
  const { dims, voxelSize } = source.header;
  // On a grid at the origin and along the axes, the mesh is precise in float32 and need not be turned back.
  const like = headerOf({ dims, voxelSize });
  const mesh = await smoothField({ header: { ...like, kind: 'distance' }, slabs: () => source.slabs() }, task);
  if (mesh.indices.length === 0) {
    const far = Math.min(band, Math.max(...dims) * longestEdge(like));
    return mapSlices(source, band, task, (_, to) => void to.fill(far));
  }
  const { startFieldJob } = await import('../fields/job.js');
  const voxels = band < Infinity ? band / longestEdge(like) : undefined;
  const { signal, threads } = task;
  const job = await startFieldJob(
    mesh,
    { field: 'distance', band: voxels, fill: 'nonzero', like, signal, threads },
    cpuEngine,
  );
  const { warnings, stats } = source;
  return { header: { ...source.header, band: job.header.band }, slabs: () => job.slabs(), warnings, stats };
}

/** A field that is not clamped within a voxel past `distance`, as meshing needs, and the band that is left from there. */
export async function reachingPast(given: FieldResult, distance: number, task: Task) {
  const { band = Infinity } = given.header;
  const edge = longestEdge(given.header);
  if (band - distance >= 0.999 * edge || distance === 0) return { source: given, band: band - distance };
  return { source: await measureAgain(given, distance + Math.max(band, edge), task), band };
}

/** A stage that makes each slice from that of its source, which it leaves unchanged. `band` is that of the result. */
export function mapSlices(
  source: FieldResult,
  band: number,
  task: Task,
  map: (from: FieldData, to: Float32Array, z: number, warn: (warning: Warning) => void) => void,
): FieldResult {
  const [nx, ny] = source.header.dims;
  const area = nx * ny;
  const result: FieldResult = {
    header: { ...source.header, band: band < Infinity ? band : undefined },
    warnings: source.warnings,
    stats: source.stats,
    async *slabs() {
      const own = new Set<Warning>();
      const slice = new Float32Array(area);
      let hasSolid = false;
      for await (const { z, depth, data } of source.slabs()) {
        for (let i = 0; i < depth; i++) {
          map(data.subarray(i * area, (i + 1) * area), slice, z + i, (warning) => own.add(warning));
          hasSolid ||= hasNegative(slice);
          const isEmpty = !hasSolid && z + i === source.header.dims[2] - 1;
          const others = source.warnings.filter(({ code }) => code !== 'empty');
          result.warnings = joinWarnings(others, isEmpty ? [NOTHING_LEFT] : [...own]);
          result.stats = source.stats;
          await task.pause();
          yield { z: z + i, depth: 1, data: slice };
        }
      }
    },
  };
  return result;
}

function hasNegative(values: Float32Array): boolean {
  for (let i = 0; i < values.length; i++) if (values[i] < 0) return true;
  return false;
}
