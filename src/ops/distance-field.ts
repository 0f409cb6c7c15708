// Operations on a distance field, as stages of its stream. They move the surface by parts of a voxel, so it stays smooth.
import type { Task } from '../core/task.js';
import type { Warning } from '../core/types.js';
import { cpuEngine } from '../cpu/engine.js';
import { smoothField } from '../meshing/smooth-field.js';
import { COLUMN_WORDS, WORD_SLICES, wordIndex } from '../volume/bits.js';
import { streamField, type FieldHeader, type FieldStream } from '../volume/field-stream.js';
import type { Field, FieldData } from '../volume/field.js';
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

type Warn = (warning: Warning) => void;

/** A stage that makes each slice from that of its source, which it leaves unchanged. `band` is that of the result. */
export function mapSlices(
  source: FieldResult,
  band: number,
  task: Task,
  map: (from: FieldData, to: Float32Array, z: number, warn: Warn) => void,
): FieldResult {
  return fromSlices(source, band, task, async function* (to, warn) {
    let z = 0;
    for await (const from of slicesOf(source)) yield map(from, to, z++, warn);
  });
}

/** A stage on the grid of `source`, and with its findings. `fill` plays it, and yields each time it has filled `slice`. */
export function fromSlices(
  source: FieldResult,
  band: number,
  task: Task,
  fill: (slice: Float32Array, warn: Warn) => AsyncIterable<void>,
): FieldResult {
  const [nx, ny, nz] = source.header.dims;
  const result: FieldResult = {
    header: { ...source.header, band: band < Infinity ? band : undefined },
    warnings: source.warnings,
    stats: source.stats,
    async *slabs() {
      const own = new Set<Warning>();
      const slice = new Float32Array(nx * ny);
      let [z, hasSolid] = [0, false];
      for await (const filled of fill(slice, (warning) => own.add(warning))) {
        void filled;
        hasSolid ||= hasNegative(slice);
        const others = source.warnings.filter(({ code }) => code !== 'empty');
        result.warnings = joinWarnings(others, !hasSolid && z === nz - 1 ? [NOTHING_LEFT] : [...own]);
        result.stats = source.stats;
        await task.pause();
        yield { z: z++, depth: 1, data: slice };
      }
    },
  };
  return result;
}

/** Plays a field a slice at a time. Each may be overwritten by the next. */
export async function* slicesOf(field: FieldStream): AsyncGenerator<FieldData, void> {
  const area = field.header.dims[0] * field.header.dims[1];
  for await (const { depth, data } of field.slabs()) {
    for (let i = 0; i < depth; i++) yield data.subarray(i * area, (i + 1) * area);
  }
}

export type Window = [below: Float32Array, here: Float32Array, above: Float32Array];

/** The same with the slices next to each. Where the grid ends, that is the slice itself. */
export async function* windowsOf(field: FieldStream): AsyncGenerator<Window, void> {
  const [nx, ny, nz] = field.header.dims;
  const kept = [0, 1, 2].map(() => new Float32Array(nx * ny));
  const around = (z: number): Window => [kept[Math.max(0, z - 1) % 3], kept[z % 3], kept[Math.min(nz - 1, z + 1) % 3]];
  let z = 0;
  for await (const slice of slicesOf(field)) {
    kept[z % 3].set(slice);
    if (z++ > 0) yield around(z - 2);
  }
  yield around(nz - 1);
}

/** The same field, with more warnings. */
export function withWarnings(field: FieldResult, more: Warning[]): FieldResult {
  return {
    header: field.header,
    slabs: () => field.slabs(),
    get warnings() {
      return joinWarnings(field.warnings, more);
    },
    get stats() {
      return field.stats;
    },
  };
}

/** A field that is held whole, as a stream with its findings. */
export const played = (field: Field): FieldResult => ({
  ...streamField(field),
  warnings: field.warnings,
  stats: field.stats,
});

function hasNegative(values: Float32Array): boolean {
  for (let i = 0; i < values.length; i++) if (values[i] < 0) return true;
  return false;
}
