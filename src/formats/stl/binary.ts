// A binary STL: 80 free bytes, a count, then for each triangle a record of a normal, three vertices and two spare bytes.
import { VoxelError } from '../../core/error.js';
import { checkTriangleCount } from '../../core/limits.js';
import { headOf, isText, viewOf } from '../../io/bytes.js';
import { cutOff } from '../../io/errors.js';
import { pauseAt } from '../../io/collect.js';
import type { Mesh } from '../../mesh/mesh.js';
import { type Reading, warnOfUncounted } from '../mesh/reader.js';
import type { SourceFile } from '../source-file.js';

const [COUNT_AT, HEADER, RECORD, NORMAL] = [80, 84, 50, 12];
const TRIANGLES_PER_STEP = 1 << 16;
/** How many records are looked at to tell triangles from other bytes. */
const SAMPLE = 8;
const LEAST_NORMAL_FLOAT = 2 ** -126;

const countOf = (bytes: Uint8Array) => viewOf(bytes).getUint32(COUNT_AT, true);
const roomOf = (bytes: Uint8Array) => Math.floor((bytes.length - HEADER) / RECORD);

/** Whether the count gives this very length. The header proves nothing: many start with "solid". */
export function hasStlLength(bytes: Uint8Array): boolean {
  return bytes.length >= HEADER && bytes.length === HEADER + RECORD * countOf(bytes);
}

/** Whether name and length leave no doubt, so that the code of other formats need not be loaded to rule them out. */
export const isBinaryStl = ({ name, bytes }: SourceFile) => /\.stl$/i.test(name) && hasStlLength(bytes);

/** Whether triangles follow the header, whatever it counts. */
export const startsLikeBinaryStl = (bytes: Uint8Array) => holdsTriangles(bytes.subarray(HEADER));

/** Whether the first records hold numbers of everyday size, which padding, text and packed data do not. */
function holdsTriangles(records: Uint8Array): boolean {
  const view = viewOf(records);
  const numbers = 9 * Math.min(SAMPLE, Math.floor(records.length / RECORD));
  let [everyday, odd] = [0, 0];
  for (let i = 0; i < numbers; i++) {
    const size = Math.abs(view.getFloat32(Math.floor(i / 9) * RECORD + NORMAL + (i % 9) * 4, true));
    // Records that are read out of step give these, from the two spare bytes.
    if (size > 0 && size < LEAST_NORMAL_FLOAT) return false;
    if (size > 1e-20 && size < 1e9) everyday++;
    else if (size !== 0) odd++;
  }
  return everyday > 4 * odd && !isText(records);
}

export async function readBinaryStl(reading: Reading): Promise<Mesh> {
  const { file, task } = reading;
  checkLength(file.bytes);
  const joined = joinedFiles(file.bytes);
  const solids = joined?.map((bytes) => bytes.subarray(HEADER)) ?? [recordsOf(reading)];
  const counts = solids.map(({ length }) => length / RECORD);
  const total = counts.reduce((a, b) => a + b);
  checkTriangleCount(total);

  const positions = new Float32Array(total * 9);
  let done = 0;
  for (const records of solids) {
    for (let at = 0; at < records.length; at += TRIANGLES_PER_STEP * RECORD) {
      done += copyVertices(records.subarray(at, at + TRIANGLES_PER_STEP * RECORD), positions.subarray(done * 9));
      await pauseAt(task, done / total);
    }
  }
  return joined
    ? { positions, parts: counts.map((triangles, i) => ({ name: `solid ${i + 1}`, triangles })) }
    : { positions };
}

function checkLength(bytes: Uint8Array): void {
  if (bytes.length < HEADER) throw cutOff(`its ${bytes.length} bytes are fewer than an STL's header`);
  const [count, room] = [countOf(bytes), roomOf(bytes)];
  if (count <= room) return;
  if (room === 0 || startsLikeBinaryStl(bytes)) {
    throw cutOff(`its header counts ${count} triangles, and its ${bytes.length} bytes hold ${room}`);
  }
  throw new VoxelError('unknown-format', 'it is not an STL: its bytes are neither text nor triangles');
}

/** The files that were written one after another, if there are several and they take up all the bytes. */
function joinedFiles(bytes: Uint8Array): Uint8Array[] | undefined {
  const files: Uint8Array[] = [];
  for (let rest = bytes; rest.length >= RECORD; rest = rest.subarray(files[files.length - 1].length)) {
    if (rest.length < HEADER || countOf(rest) === 0 || countOf(rest) > roomOf(rest)) return undefined;
    files.push(rest.subarray(0, HEADER + RECORD * countOf(rest)));
  }
  return files.length > 1 && files.every(startsLikeBinaryStl) ? files : undefined;
}

/** The records of one file. Writers that stream them often leave the count at 0, or too low. */
function recordsOf(reading: Reading): Uint8Array {
  const { bytes } = reading.file;
  const startOf = (record: number) => HEADER + RECORD * record;
  const records = (from: number, to?: number) => bytes.subarray(startOf(from), to === undefined ? to : startOf(to));
  const count = countOf(bytes);
  let end = roomOf(bytes);
  while (end > count && isPadding(records(end - 1, end))) end--;
  const ends = [records(count, end), records(Math.max(count, end - SAMPLE), end)];
  if (end === count || ends.every(holdsTriangles)) return records(0, end);
  // A note in text after the last triangle loses nothing.
  const rest = records(count);
  if (!isText(rest) || /vertex/i.test(headOf(rest))) warnOfUncounted(reading, `${count} triangles`, rest.length);
  return records(0, count);
}

const isPadding = (record: Uint8Array) => record.every((byte) => byte === record[0]);

/** Returns how many triangles there were. */
function copyVertices(records: Uint8Array, positions: Float32Array): number {
  const view = viewOf(records);
  const count = records.length / RECORD;
  for (let triangle = 0; triangle < count; triangle++) {
    const start = triangle * RECORD + NORMAL;
    for (let i = 0; i < 9; i++) positions[triangle * 9 + i] = view.getFloat32(start + i * 4, true);
  }
  return count;
}
