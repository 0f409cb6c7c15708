// What the writers of meshes share.
import type { Task } from '../../core/task.js';
import { MILLIMETERS } from '../../core/units.js';
import type { Sink } from '../../io/sink.js';
import type { IndexedMesh } from '../../mesh/mesh.js';

/** Writes a checked mesh, with its vertex colours where the format has a place for them, to an empty sink. */
export type MeshWriter = (mesh: IndexedMesh, sink: Sink, task: Task) => Promise<WrittenMesh> | Promise<void>;

/** What a writer tells, if the file has other triangles than the mesh. */
export interface WrittenMesh {
  triangles: number;
}

/** How many vertices or triangles are written between two pauses. */
export const RECORDS_PER_STEP = 1 << 13;

/**
 * For the header of a file that has no field for these. 3D Slicer reads the patient axes from there, and takes LPS if
 * none are named. Metres with y up are glTF's, so with a unit comes the axis.
 */
export function commentFor({ space, unit = '', up }: Pick<IndexedMesh, 'space' | 'unit' | 'up'>): string {
  const hasUnit = MILLIMETERS.has(unit);
  const notes = [space === 'ras' && 'SPACE=RAS', hasUnit && `UNIT=${unit}`, hasUnit && up === 'z' && 'UP=z'];
  return ['voxel-view', ...notes].filter(Boolean).join(' ');
}

/** A colour channel from 0 to 1, as a byte. */
export const toByte = (channel: number) => Math.round(255 * Math.min(1, Math.max(0, channel))) || 0;

/** 0xRRGGBB from a mesh's `colors`. */
export const colorOfVertex = (colors: Float32Array, vertex: number) =>
  (toByte(colors[3 * vertex]) << 16) | (toByte(colors[3 * vertex + 1]) << 8) | toByte(colors[3 * vertex + 2]);

/** Gives each coordinate as text that reads back as the same number, with few more digits than that takes. */
export function coordinateText({ positions }: IndexedMesh): (at: number) => string {
  if (positions instanceof Float64Array) return (at) => String(positions[at]);
  return (at) => {
    const value = positions[at];
    for (let scale = 1e4; scale <= 1e22; scale *= 10) {
      const rounded = Math.round(value * scale) / scale;
      if (Math.fround(rounded) === value) return String(rounded);
    }
    return String(value);
  };
}

/** Text in chunks: `count` lines, each from its number. It reports progress from `from` to `to`. */
export async function* lines(count: number, line: (n: number) => string, task: Task, [from, to]: [number, number]) {
  for (let first = 0; first < count; first += RECORDS_PER_STEP) {
    let text = '';
    for (let n = first; n < Math.min(count, first + RECORDS_PER_STEP); n++) text += line(n);
    yield new TextEncoder().encode(text);
    await task.pause(from + ((to - from) * first) / count);
  }
}

/** Writes `count` records of `size` bytes. `write` puts record n at the byte `at` of a view. */
export async function writeRecords(
  sink: Sink,
  count: number,
  size: number,
  task: Task,
  write: (n: number, view: DataView, at: number) => void,
): Promise<void> {
  const bytes = new Uint8Array(RECORDS_PER_STEP * size);
  const view = new DataView(bytes.buffer);
  await task.inSteps(count, RECORDS_PER_STEP, (from, to) => {
    for (let n = from; n < to; n++) write(n, view, (n - from) * size);
    sink.write(bytes.subarray(0, (to - from) * size));
  });
}
