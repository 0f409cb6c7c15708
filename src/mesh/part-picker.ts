import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';
import type { PartRange } from './parts.js';

/** Makes meshes of some parts, with only the vertices that those use. So no work on them follows the size of the whole mesh. */
export class PartPicker {
  /** Each vertex's number among all that have been picked so far, from 1. */
  readonly #numbers: Float64Array;
  #picked = 0;

  constructor(private readonly mesh: Triangles) {
    this.#numbers = new Float64Array(mesh.positions.length / 3);
  }

  async pick(parts: PartRange[], task: Task): Promise<Triangles & { positions: Float64Array }> {
    const { positions: points, indices: given } = this.mesh;
    const numbers = this.#numbers;
    const first = this.#picked + 1;
    const indices = new Uint32Array(3 * parts.reduce((sum, { triangles }) => sum + triangles, 0));
    const positions = new Float64Array(3 * Math.min(indices.length, numbers.length));
    let [count, at] = [0, 0];
    for (const part of parts) {
      await task.inSteps(part.triangles * 3, 3 << 16, (from, to) => {
        for (let corner = part.from * 3 + from; corner < part.from * 3 + to; corner++) {
          const vertex = given[corner];
          if (numbers[vertex] < first) {
            for (let a = 0; a < 3; a++) positions[3 * count + a] = points[3 * vertex + a];
            numbers[vertex] = first + count++;
          }
          indices[at++] = numbers[vertex] - first;
        }
      });
    }
    this.#picked += count;
    return { positions: positions.slice(0, 3 * count), indices };
  }
}
