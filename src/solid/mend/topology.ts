// Which vertices lie in one place, and which triangles share an edge. A corner is a place in a list of indices, and it
// also names the edge from there to the triangle's next corner.
import type { Task } from '../../core/task.js';
import type { Snapped } from '../../grid/lattice.js';

/** Items between two pauses, in loops that reach far across memory. */
export const STEP = 3 << 15;

export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** The mesh's indices, with each vertex replaced by the first that was rounded to the same place. */
export async function weld(mesh: Snapped, task: Task): Promise<Uint32Array> {
  const { keys, indices } = mesh;
  const slots = new Uint32Array(2 ** (32 - Math.clz32(keys.length * 1.5)));
  const firsts = new Uint32Array(keys.length);
  await task.inSteps(keys.length, STEP, (from, to) => findFirsts(mesh, slots, firsts, from, to));
  const welded = indices.slice();
  await task.inSteps(welded.length, 8 * STEP, (from, to) => renumber(welded.subarray(from, to), firsts));
  return welded;
}

/** `slots` is a hash table with open addressing, in which a slot holds a vertex + 1. */
function findFirsts({ steps, keys }: Snapped, slots: Uint32Array, firsts: Uint32Array, from: number, to: number) {
  const mask = slots.length - 1;
  for (let vertex = from, p = 3 * from; vertex < to; vertex++, p += 3) {
    let slot = (keys[vertex] ^ (keys[vertex] >>> 16)) & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const q = 3 * (slots[slot] - 1);
      if (steps[p] === steps[q] && steps[p + 1] === steps[q + 1] && steps[p + 2] === steps[q + 2]) break;
    }
    firsts[vertex] = (slots[slot] ||= vertex + 1) - 1;
  }
}

export function renumber(items: Uint32Array, numbers: Uint32Array): void {
  for (let i = 0; i < items.length; i++) items[i] = numbers[items[i]];
}

/** For each corner of welded triangles, the first corner whose edge joins the same two vertices, either way round. */
export async function matchEdges(welded: Uint32Array, vertices: number, task: Task): Promise<Uint32Array> {
  const matcher = new EdgeMatcher(welded, vertices);
  await task.inSteps(welded.length, STEP, (from, to) => matcher.chain(welded.length - to, welded.length - from));
  await task.inSteps(vertices, STEP / 4, (from, to) => matcher.match(from, to));
  return matcher.links;
}

/** The edges of one lower vertex are chained in rising order. All tables hold a corner + 1. */
class EdgeMatcher {
  /** For each corner, the next of its chain, and in the end its match. */
  readonly links: Uint32Array;
  readonly #welded: Uint32Array;
  readonly #heads: Uint32Array;
  /** For each higher vertex, its first edge in the chain in hand. */
  readonly #firsts: Uint32Array;

  constructor(welded: Uint32Array, vertices: number) {
    this.links = new Uint32Array(welded.length);
    this.#welded = welded;
    this.#heads = new Uint32Array(vertices);
    this.#firsts = new Uint32Array(vertices);
  }

  chain(from: number, to: number): void {
    for (let corner = to - 1; corner >= from; corner--) {
      const lower = Math.min(this.#welded[corner], this.#welded[nextCorner(corner)]);
      this.links[corner] = this.#heads[lower];
      this.#heads[lower] = corner + 1;
    }
  }

  match(from: number, to: number): void {
    const welded = this.#welded;
    for (let lower = from; lower < to; lower++) {
      for (let link = this.#heads[lower], next; link !== 0; link = next) {
        const higher = welded[link - 1] + welded[nextCorner(link - 1)] - lower;
        let first = this.#firsts[higher] - 1;
        // An edge that is left over from an earlier chain has another lower vertex.
        if (first < 0 || welded[first] + welded[nextCorner(first)] !== lower + higher) first = link - 1;
        this.#firsts[higher] = first + 1;
        next = this.links[link - 1];
        this.links[link - 1] = first;
      }
    }
  }
}
