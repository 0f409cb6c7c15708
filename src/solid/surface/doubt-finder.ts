import type { Task } from '../../core/task.js';
import type { Axis } from '../../core/types.js';
import { Polygon } from '../../geometry/polygon.js';
import type { VoxelWindow } from '../../grid/window.js';
import type { Faces } from '../faces.js';
import type { NearDoubts } from '../near-doubts.js';

/** Tells which faces may have a part that does not bound the solid. */
export class DoubtFinder {
  /** Of the last polygon. */
  readonly box = new Float64Array(6);
  readonly window: Float64Array;

  constructor(
    private readonly doubts: NearDoubts,
    window: VoxelWindow,
    private readonly isClipped: boolean,
  ) {
    this.window = Float64Array.from(window);
  }

  isInDoubt(polygon: Polygon): boolean {
    polygon.findBox(this.box);
    return this.isNear(this.box);
  }

  isNear(box: Float64Array): boolean {
    // No grid line has met what lies beyond the window.
    for (let a = 0; a < 3 && this.isClipped; a++)
      if (box[a] - 1 < this.window[a] || box[3 + a] + 1 > this.window[3 + a]) return true;
    return this.doubts.areNear(box);
  }

  /** The triangles that are in doubt, or else in line with a doubt `along` an axis. */
  async list(faces: Faces, task: Task, along?: Axis): Promise<Uint32Array> {
    const found = new Uint32Array(faces.roles.length);
    let count = 0;
    await task.inSteps(
      found.length,
      1 << 15,
      (from, to) => (count += this.#listSome(faces, along ?? -1, from, to, found.subarray(count))),
    );
    return found.slice(0, count);
  }

  #listSome({ positions, indices }: Faces, along: number, from: number, to: number, found: Uint32Array): number {
    const face = new Polygon();
    let count = 0;
    for (let triangle = from; triangle < to; triangle++) {
      face.setToTriangle(positions, indices, triangle);
      face.findBox(this.box);
      if (along >= 0) this.box[3 + along] = -(this.box[along] = -Infinity);
      if (this.isNear(this.box)) found[count++] = triangle;
    }
    return count;
  }
}
