// A long rectangle of a mesh of blocks may meet several short ones. To a slicer, such a T-junction is an open edge. So
// each rectangle gets a vertex wherever another has a corner on its side, and is cut into triangles anew.
// Where two voxels touch only along an edge, four faces share it, which slicers cannot pair. Two of them then get a vertex
// on that edge, half a voxel from its lower end.
import type { Task } from '../../core/task.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import { partRanges } from '../../mesh/parts.js';
import { Batches, checkMeshSize, writePosition } from '../../meshing/output.js';
import { cornersOf } from '../gltf/block-faces.js';

const RECTANGLES_PER_STEP = 1 << 10;

/** A mesh that is not of blocks, or no longer, stays as it is. */
export async function closeBlocks(mesh: IndexedMesh, task: Task): Promise<IndexedMesh> {
  const { blockGrid, indices: given } = mesh;
  const corners = blockGrid && (await cornersOf(mesh, blockGrid, task));
  if (!corners || !(await hasRectangles(mesh, corners, task))) return mesh;
  const Positions = mesh.positions instanceof Float32Array ? Float32Array : Float64Array;
  const positions = new Batches<Float32Array | Float64Array>(Positions);
  const colors = new Batches<Float32Array>(Float32Array);
  const indices = new Batches<Uint32Array>(Uint32Array);
  const counts: number[] = [];
  for (const part of partRanges(mesh)) {
    const own = given.subarray(3 * part.from, 3 * part.to);
    const before = indices.length;
    const sides = new Sides();
    await task.inSteps(own.length, 64 * RECTANGLES_PER_STEP, (from, to) => {
      for (let i = from; i < to; i++) sides.corners.add(keyAt(corners, 3 * own[i]));
    });
    await task.inSteps(own.length, 6 * RECTANGLES_PER_STEP, (from, to) => {
      const [keys, rgb, triangles]: number[][] = [[], [], []];
      const firstVertex = positions.length / 3;
      for (let at = from; at < to; at += 6) {
        const start = keys.length;
        // Two triangles a b c and a c d, or a c d and a b c.
        const isFirst = own[at + 2] === own[at + 4];
        const [a, b, c, d] = isFirst ? [0, 1, 2, 5] : [0, 4, 1, 2];
        const [keyA, keyB, keyC, keyD] = [a, b, c, d].map((corner) => keyAt(corners, 3 * own[at + corner]));
        sides.split(keyA, keyB, keys);
        sides.split(keyB, keyC, keys);
        const opposite = keys.length;
        sides.split(keyC, keyD, keys);
        sides.split(keyD, keyA, keys);
        zip(firstVertex + start, firstVertex + opposite, firstVertex + keys.length, triangles);
        for (let i = 3 * start; mesh.colors && i < 3 * keys.length; i++) rgb.push(mesh.colors[3 * own[at] + (i % 3)]);
      }
      const placed = new Positions(3 * keys.length);
      keys.forEach((key, i) => {
        const [x, y, z] = [key % SPAN, Math.floor(key / SPAN) % SPAN, Math.floor(key / SPAN ** 2)];
        writePosition(blockGrid, (x - 1) / 2, (y - 1) / 2, (z - 1) / 2, placed, 3 * i);
      });
      positions.add(placed);
      colors.add(Float32Array.from(rgb));
      indices.add(Uint32Array.from(triangles));
      checkMeshSize(indices.length / 3);
    });
    counts.push((indices.length - before) / 3);
  }
  if (indices.length === given.length) return mesh;
  const { up, unit, space } = mesh;
  const parts = mesh.parts?.map((part, i) => ({ ...part, triangles: counts[i] }));
  const closed = { positions: await positions.join(task), indices: await indices.join(task), parts, up, unit, space };
  return mesh.colors ? { ...closed, colors: await colors.join(task) } : closed;
}

/** A point as one number: x + SPAN × y + SPAN² × z, in half voxels from the corner of the grid. */
const SPAN = 2 ** 15;
const keyAt = (corners: Uint16Array, at: number) =>
  2 * (corners[at] + SPAN * (corners[at + 1] + SPAN * corners[at + 2]));

/** Whether each two triangles are a rectangle along the axes, as `toMesh` makes them. */
async function hasRectangles(mesh: IndexedMesh, corners: Uint16Array, task: Task): Promise<boolean> {
  const { indices } = mesh;
  const isAlongAxis = (a: number, b: number) =>
    [0, 1, 2].filter((axis) => corners[3 * a + axis] !== corners[3 * b + axis]).length === 1;
  let areAll = partRanges(mesh).every(({ triangles }) => triangles % 2 === 0);
  await task.inSteps(indices.length, 24 * RECTANGLES_PER_STEP, (from, to) => {
    for (let at = from; at < to && areAll; at += 6) {
      const [a, b, c, again, e, f] = indices.subarray(at, at + 6);
      const ring = c === e ? [a, b, c, f] : [a, e, b, c];
      areAll = a === again && (c === e || b === f) && ring.every((vertex, i) => isAlongAxis(vertex, ring[(i + 1) % 4]));
    }
  });
  return areAll;
}

/** The sides of the rectangles of one part. */
class Sides {
  readonly corners = new NumberSet();
  /** For each edge so far, 6 × the key of its start + its direction. */
  readonly #edges = new NumberSet();

  /** Adds to `keys` the start of a side, and the vertices that it gets. */
  split(from: number, to: number, keys: number[]): void {
    const length = Math.abs(to - from);
    const axis = length < SPAN ? 0 : length < SPAN ** 2 ? 1 : 2;
    const half = Math.sign(to - from) * SPAN ** axis;
    for (let key = from; key !== to; key += 2 * half) {
      if (key !== from && !this.corners.has(key)) continue;
      keys.push(key);
      if (!this.#edges.add(6 * key + 2 * axis + (half > 0 ? 1 : 0)))
        keys.push(half > 0 ? key + half : this.#endOf(key, half) - half);
    }
  }

  #endOf(start: number, half: number): number {
    let key = start + 2 * half;
    while (!this.corners.has(key)) key += 2 * half;
    return key;
  }
}

/**
 * Cuts the ring of the vertices from `first` up to `end` into triangles, going along both its halves from `first` to the
 * `opposite` corner. Each triangle has a vertex from within both halves, so none is flat.
 */
function zip(first: number, opposite: number, end: number, triangles: number[]): void {
  let [ahead, behind] = [first + 1, end - 1];
  triangles.push(first, ahead, behind);
  while (ahead + 1 < opposite || behind - 1 > opposite) {
    if (opposite - ahead >= behind - opposite) triangles.push(behind, ahead, ++ahead);
    else triangles.push(ahead, behind - 1, behind--);
  }
  triangles.push(ahead, opposite, behind);
}

/** An open-addressed hash table of whole numbers, since a `Set` holds only 16 million. */
class NumberSet {
  /** 1 + a number, or 0. */
  #slots = new Float64Array(64);
  #size = 0;

  /** Tells whether it is new. */
  add(number: number): boolean {
    const slot = this.#slotOf(number);
    if (this.#slots[slot] > 0) return false;
    this.#slots[slot] = number + 1;
    if (2 * ++this.#size < this.#slots.length) return true;
    const old = this.#slots;
    this.#slots = new Float64Array(2 * old.length);
    for (let i = 0; i < old.length; i++) if (old[i] > 0) this.#slots[this.#slotOf(old[i] - 1)] = old[i];
    return true;
  }

  has(number: number): boolean {
    return this.#slots[this.#slotOf(number)] > 0;
  }

  #slotOf(number: number): number {
    const slots = this.#slots;
    const hash = Math.imul(Math.imul(number / 2 ** 24, 0x85ebca6b) + (number & 0xffffff), 0x9e3779b1);
    let slot = hash >>> Math.clz32(slots.length - 1);
    while (slots[slot] > 0 && slots[slot] !== number + 1) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }
}
