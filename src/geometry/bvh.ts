import { counting } from '../core/buffers.js';
import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';
import type { OrientedBoxes } from './oriented-boxes.js';

/** A binary tree of boxes over a mesh's triangles. Node 0 is the root. */
export interface Tree {
  /** The triangles, in an order where those of any node stand together. */
  order: Uint32Array;
  /** Two numbers a node: a leaf's first place in `order` and its count, or the first of two children and 0. */
  nodes: Uint32Array;
  /** Six numbers a node: its lowest corner, then its highest. */
  boxes: Float64Array;
  /** From `orientBoxes`. */
  oriented?: OrientedBoxes;
}

const LEAF = 6;
/** Sorting more triangles than this at a stroke would hold up an abort, so such a node is halved as it stands. */
const MAX_SORTED = 1 << 22;

export async function buildTree(mesh: Triangles, task: Task): Promise<Tree> {
  const { positions, indices } = mesh;
  const order = counting(indices.length / 3);
  const centres = new Float32Array(indices.length);
  await task.inSteps(indices.length, 3 << 16, (from, to) => findCentres(positions, indices, centres, from, to));

  const nodes = [0, order.length];
  for (let node = 0, work = 0; node < nodes.length; node += 2) {
    const first = nodes[node];
    const count = nodes[node + 1];
    if (count <= LEAF) continue;
    const lower = (count <= MAX_SORTED && partition(centres, order, first, first + count)) || count >> 1;
    nodes[node] = nodes.length / 2;
    nodes[node + 1] = 0;
    nodes.push(first, lower, first + lower, count - lower);
    if ((work += count) < 1 << 16) continue;
    work = 0;
    await task.pause();
  }

  const tree = { order, nodes: Uint32Array.from(nodes), boxes: new Float64Array(nodes.length * 3) };
  const last = nodes.length / 2 - 1;
  await task.inSteps(last + 1, 1 << 14, (from, to) => fitBoxes(positions, indices, tree, last - from, last - to));
  return tree;
}

/** Three times each triangle's centre, which sorts alike. They are measured from the first vertex, so that float32 will do. */
function findCentres(
  positions: Triangles['positions'],
  indices: Uint32Array,
  centres: Float32Array,
  from: number,
  to: number,
) {
  for (let corner = from; corner < to; corner++) {
    for (let a = 0; a < 3; a++) centres[corner - (corner % 3) + a] += positions[indices[corner] * 3 + a] - positions[a];
  }
}

/** Moves to the front the triangles below the middle of the range's longest side, and counts them. */
function partition(centres: Float32Array, order: Uint32Array, from: number, to: number): number {
  let axis = 0;
  let longest = 0;
  let middle = -Infinity;
  // A few dozen triangles show the range's shape well enough.
  const stride = 3 * (1 + ((to - from) >> 5));
  for (let a = 0; a < 3; a++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = from * 3 + a; i < to * 3; i += stride) {
      if (centres[i] < low) low = centres[i];
      if (centres[i] > high) high = centres[i];
    }
    if (high - low <= longest) continue;
    axis = a;
    longest = high - low;
    middle = (low + high) / 2;
  }
  let end = from;
  for (let i = from; i < to; i++) {
    if (!(centres[i * 3 + axis] < middle)) continue;
    for (let a = 0; a < 3; a++) {
      const centre = centres[i * 3 + a];
      centres[i * 3 + a] = centres[end * 3 + a];
      centres[end * 3 + a] = centre;
    }
    const triangle = order[i];
    order[i] = order[end];
    order[end++] = triangle;
  }
  return end < to ? end - from : 0;
}

/** Sets the boxes of the nodes from `last` down to `before`, each from its triangles or from its children's boxes. */
function fitBoxes(
  positions: Triangles['positions'],
  indices: Uint32Array,
  { order, nodes, boxes }: Tree,
  last: number,
  before: number,
) {
  for (let node = last; node > before; node--) {
    const first = nodes[node * 2];
    const count = nodes[node * 2 + 1];
    for (let a = 0; a < 3; a++) {
      let low = count ? Infinity : Math.min(boxes[first * 6 + a], boxes[first * 6 + 6 + a]);
      let high = count ? -Infinity : Math.max(boxes[first * 6 + 3 + a], boxes[first * 6 + 9 + a]);
      for (let i = first; i < first + count; i++) {
        for (let corner = 0; corner < 3; corner++) {
          const value = positions[indices[order[i] * 3 + corner] * 3 + a];
          if (value < low) low = value;
          if (value > high) high = value;
        }
      }
      boxes[node * 6 + a] = low;
      boxes[node * 6 + 3 + a] = high;
    }
  }
}
