import type { Task } from '../../core/task.js';
import { millimetresIn } from '../../core/units.js';
import { clamp } from '../../core/vector.js';
import { denseSlabs } from '../volume/dense.js';
import type { VoxelStream } from '../volume/writer.js';
import { encodePng } from './encode.js';

/** The largest number that a PNG's header may hold. */
const MOST_PIXELS_PER_METRE = 2 ** 31 - 1;

/** A PNG for each slice, from z = 0 up, as seen from above: x to the right, y up. Solid is white, and a fraction grey. */
export async function* pngSlices(stream: VoxelStream, task: Task): AsyncGenerator<Uint8Array> {
  const { dims, voxelSize, unit } = stream.header;
  const [width, height] = dims;
  // Printers take a mesh without a unit to be in millimetres.
  const perMetre = (edge: number) =>
    clamp(Math.round(1000 / (edge * (millimetresIn(unit) ?? 1))), 1, MOST_PIXELS_PER_METRE);
  const pixelsPerMetre: [number, number] = [perMetre(voxelSize[0]), perMetre(voxelSize[1])];
  for await (const { data } of denseSlabs(stream, 1, task)) {
    const drawRow = (y: number, row: Uint8Array) => {
      const first = (height - 1 - y) * width;
      for (let x = 0; x < width; x++) row[x] = 255 * clamp(data[first + x]) + 0.5;
    };
    yield await encodePng({ width, height, channels: 1, pixelsPerMetre, drawRow }, task);
  }
}
