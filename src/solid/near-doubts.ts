// Where a field may not trust a solid's faces.
import type { Task } from '../core/task.js';
import type { Axis } from '../core/types.js';
import { Polygon } from '../geometry/polygon.js';
import type { VoxelWindow } from '../grid/window.js';
import { countAround, isBacked, isSetAt } from './backing.js';
import { Doubts } from './doubts.js';
import type { Faces } from './faces.js';
import { NarrowPoints, type PointVisitor } from './rods/narrow-points.js';
import type { Solid } from './solid.js';
import type { Spans } from './spans.js';

/** Doubts that are all marked, and can be asked about. */
export class NearDoubts extends Doubts {
  /** At the places of the marks, how many are set up to there on all axes. */
  readonly #sums: Int32Array;

  /** What lies within a voxel of this box's sides, or beyond them, is in doubt too. */
  readonly #trusted: Float64Array;

  constructor(doubts: Doubts, trusted?: VoxelWindow) {
    super(doubts.dims);
    this.#trusted = Float64Array.from(trusted ?? []);
    this.addAll(doubts);
    this.#sums = this.isEmpty ? new Int32Array(0) : this.#sum();
  }

  /** Those of the survey, and the rods that it cannot see. */
  static async of({ faces, centres, doubts, isPlain }: Solid, task: Task, trusted?: VoxelWindow): Promise<NearDoubts> {
    if (!isPlain) await new NarrowPoints(faces, centres.window).visit(new BuriedRods(centres, doubts), task);
    return new NearDoubts(doubts, trusted);
  }

  /** Whether a box in voxels may lie within a voxel of a marked point. */
  areNear(box: Float64Array): boolean {
    const trusted = this.#trusted;
    for (let a = 0; 2 * a < trusted.length; a++)
      if (box[a] - 1 < trusted[a] || box[3 + a] + 1 > trusted[3 + a]) return true;
    if (this.isEmpty) return false;
    const sums = this.#sums;
    const left = this.place(0, box[0] - 1) - 1;
    const right = this.place(0, box[3] + 1);
    const front = this.place(1, box[1] - 1) - 64;
    const back = this.place(1, box[4] + 1);
    const under = this.place(2, box[2] - 1) - 64 * 64;
    const top = this.place(2, box[5] + 1);
    return (
      sums[top + back + right] - sums[top + back + left] - sums[top + front + right] + sums[top + front + left] >
      sums[under + back + right] - sums[under + back + left] - sums[under + front + right] + sums[under + front + left]
    );
  }

  /** Writes a 1 for each column of a row that may pass that near, and counts them. */
  markColumns(y: number, row: Uint8Array): number {
    const box = Float64Array.of(0, y, 0, 0, y + 1, Infinity);
    let count = 0;
    for (let x = 0; x < row.length; x++) {
      box[3] = (box[0] = x) + 1;
      count += row[x] = +this.areNear(box);
    }
    return count;
  }

  /** The triangles that are in doubt, or else that reach into a column `along` an axis that is. */
  async list(faces: Faces, task: Task, along?: Axis): Promise<Uint32Array> {
    const found = new Uint32Array(faces.roles.length);
    let count = 0;
    await task.inSteps(found.length, 1 << 15, (from, to) => {
      count += this.#listSome(faces, along ?? -1, from, to, found.subarray(count));
    });
    return found.slice(0, count);
  }

  #listSome({ positions, indices }: Faces, along: number, from: number, to: number, found: Uint32Array): number {
    const [face, box] = [new Polygon(), new Float64Array(6)];
    let count = 0;
    for (let triangle = from; triangle < to; triangle++) {
      face.setToTriangle(positions, indices, triangle);
      face.findBox(box);
      for (let a = 0; a < 6 && along >= 0; a++) box[a] += (a < 3 ? -1 : 1) * (a % 3 === along ? Infinity : 1);
      if (this.areNear(box)) found[count++] = triangle;
    }
    return count;
  }

  #sum(): Int32Array {
    const sums = new Int32Array(64 * 64 * (this.lasts[2] + 2));
    for (let z = 1; z <= this.lasts[2] + 1; z++) {
      for (let y = 1; y <= this.lasts[1] + 1; y++) {
        for (let row = 64 * (64 * z + y), at = row + 1, inRow = 0; at <= row + this.lasts[0] + 1; at++) {
          inRow += (this.marks[at >> 5] >>> at) & 1;
          sums[at] = inRow + sums[at - 64] + sums[at - 64 * 64] - sums[at - 65 * 64];
        }
      }
    }
    return sums;
  }
}

/** Marks the narrow triangles that lie amid the centres, where no grid line need have met them. */
class BuriedRods implements PointVisitor {
  constructor(
    private readonly centres: Spans,
    private readonly doubts: Doubts,
  ) {}

  visit({ point, normal }: NarrowPoints): boolean {
    if (!isSetAt(this.centres, point, normal, 1)) return isBacked(this.centres, point, normal);
    if (countAround(this.centres, point, 2) === 8) this.doubts.mark(point[0], point[1], point[2]);
    return false;
  }
}
