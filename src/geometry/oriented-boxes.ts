// CAD programs make long, thin triangles. Where those lean, their upright boxes are huge and all overlap, so that a tree
// rules nothing out. A node of such triangles gets a second box, turned to lie along them.
import type { Task } from '../core/task.js';
import type { Triangles, Vec3 } from '../core/types.js';
import { cross, dot } from '../core/vector.js';
import type { Tree } from './bvh.js';

/** Numbers for each turned box. For each of its three axes: x y z, then how far it reaches along that, down and up. */
export const ORIENTED_BOX = 15;
/** A triangle is a sliver if its longest edge is this many times its height. */
const SLIVER = 8;
/** Widens a box by this share of its coordinates, which is far more than their rounding. */
const MARGIN = 1e-13;
const WORK_A_STEP = 1 << 16;

export interface OrientedBoxes {
  /** Where each node's box starts in `boxes`, or −1. */
  places: Int32Array;
  boxes: Float64Array;
}

/** The tree with turned boxes, if any of its nodes needs one. */
export async function orientBoxes(mesh: Triangles, tree: Tree, task: Task): Promise<Tree> {
  const { order, nodes } = tree;
  const count = nodes.length / 2;
  // The places in `order` at which each node's triangles start and end. Children come after their parents.
  const [starts, ends] = [new Uint32Array(count), new Uint32Array(count)];
  const places = new Int32Array(count).fill(-1);
  const boxes: number[] = [];
  for (let node = count - 1, work = 0; node >= 0; node--) {
    const first = nodes[node * 2];
    const isLeaf = nodes[node * 2 + 1] > 0;
    starts[node] = isLeaf ? first : starts[first];
    ends[node] = isLeaf ? first + nodes[node * 2 + 1] : ends[first + 1];
    const axes = axesOfSliver(mesh, order[(starts[node] + ends[node]) >>> 1], squaredDiagonal(tree.boxes, node));
    if (axes) {
      places[node] = boxes.length;
      for (const axis of axes) boxes.push(...axis, ...reachAlong(axis, mesh, order.subarray(starts[node], ends[node])));
    }
    if ((work += axes ? 16 + ends[node] - starts[node] : 4) < WORK_A_STEP) continue;
    work = 0;
    await task.pause();
  }
  return boxes.length > 0 ? { ...tree, oriented: { places, boxes: Float64Array.from(boxes) } } : tree;
}

function squaredDiagonal(boxes: Float64Array, node: number): number {
  let sum = 0;
  for (let at = node * 6; at < node * 6 + 3; at++) sum += (boxes[at + 3] - boxes[at]) ** 2;
  return sum;
}

/** Along, across and square to a triangle, if it is a sliver that spans much of its node. */
function axesOfSliver({ positions, indices }: Triangles, triangle: number, nodeSquared: number): Vec3[] | undefined {
  const edge = (from: number): Vec3 => {
    const a = 3 * indices[triangle * 3 + from];
    const b = 3 * indices[triangle * 3 + ((from + 1) % 3)];
    return [positions[b] - positions[a], positions[b + 1] - positions[a + 1], positions[b + 2] - positions[a + 2]];
  };
  const edges = [edge(0), edge(1), edge(2)];
  const longest = edges.reduce((a, b) => (dot(b, b) > dot(a, a) ? b : a));
  const squared = dot(longest, longest);
  if (!(16 * squared > nodeSquared)) return undefined;
  const normal = cross(edges[0], edges[1]);
  if (!(SLIVER * Math.sqrt(dot(normal, normal)) < squared)) return undefined;
  // Each axis is made from the last, so that they are square to each other however the normal was rounded.
  const along = unit(longest);
  const across = unit(cross(unit(normal), along));
  const axes = [along, across, cross(along, across)];
  return Math.abs(dot(along, across)) < MARGIN / 100 ? axes : undefined;
}

function unit(vector: Vec3): Vec3 {
  const length = Math.sqrt(dot(vector, vector));
  return [vector[0] / length, vector[1] / length, vector[2] / length];
}

function reachAlong([x, y, z]: Vec3, { positions, indices }: Triangles, triangles: Uint32Array): [number, number] {
  let [low, high, size] = [Infinity, -Infinity, 0];
  for (let i = 0; i < triangles.length * 3; i++) {
    const at = 3 * indices[triangles[Math.floor(i / 3)] * 3 + (i % 3)];
    const along = x * positions[at] + y * positions[at + 1] + z * positions[at + 2];
    if (along < low) low = along;
    if (along > high) high = along;
    if (i === 0) size = Math.abs(positions[at]) + Math.abs(positions[at + 1]) + Math.abs(positions[at + 2]);
  }
  const margin = MARGIN * (size + high - low);
  return [low - margin, high + margin];
}
