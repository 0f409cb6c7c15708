// Operations on labels work on their solid as a whole. The voxels that stay keep their labels.
import type { Task } from '../core/task.js';
import { Field } from '../volume/field.js';
import { arrayLike } from '../volume/number-types.js';
import type { Volume } from '../volume/volume.js';
import { STEP } from './result.js';

const NEIGHBOURS = [
  [-1, 0, 0],
  [1, 0, 0],
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
];

/** The labels of `field` on another solid. A new voxel takes the label that is fewest face-to-face steps away. */
export async function labelsOn(solid: Volume, field: Field, task: Task): Promise<Field> {
  const [nx, ny, nz] = field.dims;
  const given = field.data;
  const data = arrayLike(given, given.length);
  const placeOf = (x: number, y: number, z: number) => x + nx * (y + ny * z);

  // The new voxels that have just got a label, as x, y and z.
  let front: number[] = [];
  await task.inSteps(ny * nz, Math.ceil(STEP / nx), (from, to) => {
    for (let row = from; row < to; row++) {
      const [y, z] = [row % ny, Math.floor(row / ny)];
      for (let x = 0, i = row * nx; x < nx; x++, i++) {
        if (!solid.get(x, y, z)) continue;
        data[i] = given[i];
        for (let side = 0; side < 6 && !data[i]; side++) {
          const step = NEIGHBOURS[side];
          data[i] = field.get(x + step[0], y + step[1], z + step[2]) || 0;
          if (data[i]) front.push(x, y, z);
        }
      }
    }
  });

  while (front.length > 0) {
    const reached = front;
    front = [];
    await task.inSteps(reached.length, 3 << 14, (from, to) => {
      for (let at = from; at < to; at += 3) {
        const label = data[placeOf(reached[at], reached[at + 1], reached[at + 2])];
        for (const step of NEIGHBOURS) {
          const [x, y, z] = [reached[at] + step[0], reached[at + 1] + step[1], reached[at + 2] + step[2]];
          if (!solid.get(x, y, z) || data[placeOf(x, y, z)]) continue;
          data[placeOf(x, y, z)] = label;
          front.push(x, y, z);
        }
      }
    });
  }
  return new Field({ ...field, data, warnings: solid.warnings });
}
