// Brings a mesh into a form that does not depend on the order of its file: vertices that round alike are one, so are
// triangles on the same three vertices, and both are sorted by their place.
import { counting } from '../../core/buffers.js';
import { countingSort } from '../../core/counting-sort.js';
import type { Task } from '../../core/task.js';
import { clamp } from '../../core/vector.js';
import { GUARD } from '../../grid/lattice-units.js';
import type { Snapped } from '../../grid/lattice.js';
import { renumber, STEP, weld } from './topology.js';

export interface Welded extends Snapped {
  /** The vertices in voxels, not rounded. */
  positions: Float64Array;
  /** How many more of the file's triangles run as each face does than the other way. It is 0 for a two-sided face. */
  senses: Int32Array;
}

/** Triangles that round to a line are left out. */
export async function weldFaces(given: Welded, task: Task): Promise<Welded> {
  const welder = new Welder(given, await weld(given, task));
  const { corners } = welder;
  await task.inSteps(corners.length, 2 * STEP, (from, to) => welder.pickVertices(from, to));
  const vertices = await sortByThrees(welder.places.subarray(0, 3 * welder.count), task);
  const mesh: Welded = {
    steps: given.steps.slice(0, 3 * vertices.length),
    keys: new Int32Array(vertices.length),
    indices: new Uint32Array(corners.length),
    positions: new Float64Array(3 * vertices.length),
    senses: new Int32Array(corners.length / 3),
  };
  await task.inSteps(vertices.length, STEP, (from, to) => welder.copyVertices(vertices, mesh, from, to));
  await task.inSteps(corners.length, 2 * STEP, (from, to) => welder.sortCorners(from, to));
  const order = await sortByThrees(corners, task);
  await task.inSteps(order.length, STEP, (from, to) => welder.copyFaces(order.subarray(from, to), mesh));
  const { faces } = welder;
  return { ...mesh, indices: mesh.indices.subarray(0, 3 * faces), senses: mesh.senses.subarray(0, faces) };
}

class Welder {
  /** The welded vertices that triangles use: how many, and z y x of each, from the guard box's corner. */
  count = 0;
  readonly places: Uint32Array;
  /** How many faces have been copied. */
  faces = 0;
  readonly #given: Welded;
  /** For each of them, the lowest of the vertices that were welded into it, which gives its position. */
  readonly #lowest: Uint32Array;
  /** For each first vertex of a weld, its number among them + 1, and in the end its sorted number. */
  readonly #numbers: Uint32Array;
  readonly #firsts: Uint32Array;
  readonly #senses: Int32Array;

  constructor(
    given: Welded,
    readonly corners: Uint32Array,
  ) {
    this.places = new Uint32Array(given.steps.length);
    this.#given = given;
    [this.#lowest, this.#numbers, this.#firsts] = [0, 1, 2].map(() => new Uint32Array(given.keys.length));
    this.#senses = given.senses.slice();
  }

  pickVertices(from: number, to: number): void {
    const { indices, steps, positions: at } = this.#given;
    for (let corner = from; corner < to; corner++) {
      const first = this.corners[corner];
      const own = 3 * indices[corner];
      if (this.#numbers[first] === 0) {
        for (let a = 0; a < 3; a++) this.places[3 * this.count + 2 - a] = clamp(steps[own + a], -GUARD, GUARD) + GUARD;
        this.#firsts[this.count] = first;
        this.#lowest[this.count] = indices[corner];
        this.#numbers[first] = ++this.count;
      }
      const other = 3 * this.#lowest[this.#numbers[first] - 1];
      if ((at[own] - at[other] || at[own + 1] - at[other + 1] || at[own + 2] - at[other + 2]) < 0)
        this.#lowest[this.#numbers[first] - 1] = indices[corner];
    }
  }

  copyVertices(order: Uint32Array, { steps, keys, positions }: Welded, from: number, to: number): void {
    const given = this.#given;
    for (let i = from; i < to; i++) {
      const vertex = this.#lowest[order[i]];
      this.#numbers[this.#firsts[order[i]]] = i;
      keys[i] = given.keys[vertex];
      for (let a = 0; a < 3; a++) {
        steps[3 * i + a] = given.steps[3 * vertex + a];
        positions[3 * i + a] = given.positions[3 * vertex + a];
      }
    }
  }

  /** Puts each triangle's corners in rising order, which may turn it over. */
  sortCorners(from: number, to: number): void {
    const { corners } = this;
    renumber(corners.subarray(from, to), this.#numbers);
    for (let at = from; at < to; at += 3) {
      const a = corners[at];
      const b = corners[at + 1];
      const c = corners[at + 2];
      corners[at] = Math.min(a, b, c);
      corners[at + 2] = Math.max(a, b, c);
      corners[at + 1] = a + b + c - corners[at] - corners[at + 2];
      this.#senses[at / 3] *= 1 - 2 * (+(a > b) ^ +(a > c) ^ +(b > c));
    }
  }

  /** Adds sorted triangles to the mesh. */
  copyFaces(order: Uint32Array, { indices, senses }: Welded): void {
    const { corners } = this;
    let { faces } = this;
    for (let i = 0; i < order.length; i++) {
      const at = 3 * order[i];
      if (corners[at] === corners[at + 1] || corners[at + 1] === corners[at + 2]) continue;
      let isNew = faces === 0;
      for (let corner = 0; corner < 3; corner++) isNew ||= indices[3 * faces - 3 + corner] !== corners[at + corner];
      faces += +isNew;
      for (let corner = 0; corner < 3; corner++) indices[3 * faces - 3 + corner] = corners[at + corner];
      senses[faces - 1] += this.#senses[order[i]];
    }
    this.faces = faces;
  }
}

/** The order of groups of three whole numbers: by the first, then the second, then the third. It is a radix sort. */
async function sortByThrees(threes: Uint32Array, task: Task): Promise<Uint32Array> {
  let order = counting(threes.length / 3);
  const keys = new Uint32Array(order.length);
  for (let place = 2; place >= 0; place--) {
    const limit = findKeys(threes, place, order, keys);
    order = (await countingSort(order, keys, limit, task)).sorted;
  }
  return order;
}

/** Writes one number of each group, less the least of them, and tells what they are all under. */
function findKeys(threes: Uint32Array, place: number, order: Uint32Array, keys: Uint32Array): number {
  let least = threes[place];
  let limit = 0;
  for (let at = place; at < threes.length; at += 3) least = Math.min(least, threes[at]);
  for (let i = 0; i < order.length; i++) limit = Math.max(limit, 1 + (keys[i] = threes[3 * order[i] + place] - least));
  return limit;
}
