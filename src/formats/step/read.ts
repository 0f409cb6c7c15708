// STEP holds exact surfaces, so how many triangles it gives is ours to choose.
import { VoxelError } from '../../core/error.js';
import { checkBytes } from '../../core/limits.js';
import { onEndableThread } from '../../core/threads/off-thread.js';
import { cutOff } from '../../io/errors.js';
import { meshBounds } from '../../mesh/bounds.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import type { Reader, Reading } from '../mesh/reader.js';
import { stepKernel, type StepJob } from './tessellate.js';

/** The library has 2 GiB of memory, and needs about ten times a file's size. */
const MAX_STEP_BYTES = 200_000_000;
/** The deflection as a share of the box's mean side. It serves every grid up to 512, so these all get the same mesh. */
const USUAL_DEFLECTION = 1 / 4096;
/** The same for the largest grid. */
const LEAST_DEFLECTION = 1 / 65536;
/** A triangle lies within this share of a voxel from its surface. */
const VOXEL_DEFLECTION = 1 / 8;
/** A damaged file can make the library loop, so it is given up after far longer than this: ms, and ms a byte. */
const EXPECTED_TIME = { least: 10_000, perByte: 0.01 };
/** So much may follow a file's last line, such as a signature. */
const TAIL_BYTES = 1 << 16;

export const readStep: Reader = async (reading) => {
  const { file, deflectionFor, task } = reading;
  checkBytes('the file', file.bytes.length, MAX_STEP_BYTES, 'export fewer of its parts, or export it as 3MF or STL');
  const tail = new TextDecoder().decode(file.bytes.subarray(-TAIL_BYTES));
  if (!tail.includes('END-ISO-10303-21')) throw cutOff('it does not end with END-ISO-10303-21');

  let mesh = await tessellate(reading, { share: USUAL_DEFLECTION });
  const box = await meshBounds(mesh, task);
  const side = (box[3] + box[4] + box[5] - (box[0] + box[1] + box[2])) / 3;
  const length = await deflectionFor?.(mesh, (voxelSize) => {
    const needed = Math.max(VOXEL_DEFLECTION * voxelSize, LEAST_DEFLECTION * side);
    // Rounding must not cost a second reading.
    return 1.01 * needed < USUAL_DEFLECTION * side ? needed : undefined;
  });
  if (length) {
    task.report(0.3);
    mesh = await tessellate(reading, { length });
  }
  reading.warnings.push(...(mesh.warnings ?? []));
  return mesh;
};

async function tessellate({ file, color, task }: Reading, deflection: StepJob['deflection']): Promise<IndexedMesh> {
  const expected = EXPECTED_TIME.least + EXPECTED_TIME.perByte * file.bytes.length;
  const result = await onEndableThread('step', stepKernel, { bytes: file.bytes, color, deflection }, expected, task);
  if ('mesh' in result) return result.mesh;
  throw new VoxelError(result.code, result.message);
}
