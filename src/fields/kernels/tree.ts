// A bounding volume hierarchy over triangles. It is built in steps, so that the caller can pause between them.
import { allocate } from './memory';
import { add, corner, cross, dot, largest, length, lower, normalOf, scale, sub, upper } from './vector';
import { TRIANGLE_BYTES, wOf, xOf, yOf, zOf } from './vector';

/** A triangle with its box. */
@unmanaged
export class Item {
  lowX: f32;
  lowY: f32;
  lowZ: f32;
  triangle: usize;
  highX: f32;
  highY: f32;
  highZ: f32;
  unused: u32;
}

/** It starts with a box, as an `Item` does. */
@unmanaged
export class Node {
  lowX: f32;
  lowY: f32;
  lowZ: f32;
  /** A leaf's first item, or else the first of two children. */
  first: usize;
  highX: f32;
  highY: f32;
  highZ: f32;
  /** A leaf's items, or else 0. */
  count: u32;
  /** The centre of its triangles' area. */
  centreX: f32;
  centreY: f32;
  centreZ: f32;
  /** From there to the box's farthest corner. */
  radius: f32;
  /** The sum of its triangles' normals, each twice as long as its area. */
  normalX: f32;
  normalY: f32;
  normalZ: f32;
  /** The sum of those normals' lengths. */
  weight: f32;
  // A second box, around that centre and turned to fit the triangles: its three axes, each with half its side.
  upX: f32;
  upY: f32;
  upZ: f32;
  halfThickness: f32;
  alongX: f32;
  alongY: f32;
  alongZ: f32;
  halfLength: f32;
  acrossX: f32;
  acrossY: f32;
  acrossZ: f32;
  halfWidth: f32;

  get left(): Node {
    return changetype<Node>(this.first);
  }

  get right(): Node {
    return changetype<Node>(this.first + offsetof<Node>());
  }

  get centre(): v128 {
    return v128.load(changetype<usize>(this), offsetof<Node>('centreX'));
  }

  get normal(): v128 {
    return v128.load(changetype<usize>(this), offsetof<Node>('normalX'));
  }

  /** Up, along or across, for 0, 1 or 2. The fourth lane is half the turned box's side. */
  axis(index: usize): v128 {
    return v128.load(changetype<usize>(this) + index * 16, offsetof<Node>('upX'));
  }

  item(index: u32): Item {
    return changetype<Item>(this.first + index * offsetof<Item>());
  }
}

/** The lowest corner of a node's or an item's box. The address in its fourth lane would be slow to compute with. */
export function lowOf<T>(boxed: T): v128 {
  return v128.and(v128.load(changetype<usize>(boxed)), i32x4(-1, -1, -1, 0));
}

export function highOf<T>(boxed: T): v128 {
  return v128.and(v128.load(changetype<usize>(boxed), 16), i32x4(-1, -1, -1, 0));
}

/** A node whose `halfWidth` is under this share of its radius is a bundle of slivers, which its plain box fits badly. */
export const NARROW: f32 = 0.3;

const LEAF_ITEMS: u32 = 6;

// The nodes of the tree that is being built lie together, each before its children.
let root: usize = 0;
let nextToSplit: usize = 0;
/** Past the last node, until `fitNodes` walks it back to the root. */
let end: usize = 0;

/** Starts a tree, and gives its root. Nothing else may be allocated until `splitNodes` is done. */
export function newTree(count: u32): Node {
  const items = allocate(count * offsetof<Item>());
  nextToSplit = root = addLeaf(items, count);
  return changetype<Node>(root);
}

function addLeaf(items: usize, count: u32): usize {
  const node = changetype<Node>(allocate(offsetof<Node>()));
  node.first = items;
  node.count = count;
  end = changetype<usize>(node) + offsetof<Node>();
  return changetype<usize>(node);
}

/** The first step, for each range of the triangles. */
export function boxTriangles(triangles: usize, from: u32, to: u32): void {
  for (let i = from; i < to; i++) {
    const triangle = triangles + usize(i) * TRIANGLE_BYTES;
    const item = changetype<Node>(root).item(i);
    const a = corner(triangle, 0);
    const b = corner(triangle, 1);
    const c = corner(triangle, 2);
    v128.store(changetype<usize>(item), lower(a, lower(b, c)));
    v128.store(changetype<usize>(item), upper(a, upper(b, c)), 16);
    item.triangle = triangle;
  }
}

/** The second step: splits nodes of about `work` items in all. It tells whether there is more to do. */
export function splitNodes(work: i32): bool {
  for (; work > 0 && nextToSplit < end; nextToSplit += offsetof<Node>()) {
    const node = changetype<Node>(nextToSplit);
    const count = node.count;
    work -= count;
    if (count <= LEAF_ITEMS) continue;
    let below = partition(node);
    if (below == 0 || below == count) below = count >> 1;
    const left = addLeaf(node.first, below);
    addLeaf(changetype<usize>(node.item(below)), count - below);
    node.first = left;
    node.count = 0;
  }
  return nextToSplit < end;
}

/** Moves to the front the items below the middle of the node's longest side, and counts them. */
function partition(node: Node): u32 {
  const count = node.count;
  // These are doubled centres. A few dozen of them show the node's shape well enough.
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  for (let i: u32 = 0; i < count; i += 1 + (count >> 5)) {
    const centre = add(lowOf(node.item(i)), highOf(node.item(i)));
    low = lower(low, centre);
    high = upper(high, centre);
  }
  const sides = sub(high, low);
  const longest = largest(sides);
  const axis: usize = xOf(sides) == longest ? 0 : yOf(sides) == longest ? 1 : 2;
  const middles = scale(add(low, high), 0.5);
  const middle = axis == 0 ? xOf(middles) : axis == 1 ? yOf(middles) : zOf(middles);

  // Every item is swapped, which is faster than a branch that cannot be predicted.
  let front = node.first;
  for (let item = front, last = changetype<usize>(node.item(count)); item < last; item += offsetof<Item>()) {
    const isBelow = load<f32>(item + axis * 4) + load<f32>(item + axis * 4, 16) < middle;
    const itemLow = v128.load(item);
    const itemHigh = v128.load(item, 16);
    v128.store(item, v128.load(front));
    v128.store(item, v128.load(front, 16), 16);
    v128.store(front, itemLow);
    v128.store(front, itemHigh, 16);
    front += usize(isBelow) * offsetof<Item>();
  }
  return u32((front - node.first) / offsetof<Item>());
}

/** The last step: gives `work` nodes their boxes and sums, children first. It tells whether there is more to do. */
export function fitNodes(work: i32): bool {
  for (; work > 0 && end > root; work--) {
    end -= offsetof<Node>();
    fit(changetype<Node>(end));
  }
  return end > root;
}

function fit(node: Node): void {
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  let normal = f32x4.splat(0);
  let moment = f32x4.splat(0);
  let weight: f32 = 0;
  for (let i: u32 = 0; i < node.count; i++) {
    const item = node.item(i);
    const triangle = item.triangle;
    const own = normalOf(triangle);
    low = lower(low, lowOf(item));
    high = upper(high, highOf(item));
    normal = add(normal, own);
    moment = add(
      moment,
      scale(add(corner(triangle, 0), add(corner(triangle, 1), corner(triangle, 2))), length(own) / 3),
    );
    weight += length(own);
  }
  if (node.count == 0) {
    const left = node.left;
    const right = node.right;
    low = lower(lowOf(left), lowOf(right));
    high = upper(highOf(left), highOf(right));
    normal = add(left.normal, right.normal);
    moment = add(scale(left.centre, left.weight), scale(right.centre, right.weight));
    weight = left.weight + right.weight;
  }
  const centre = weight > 1e-20 ? scale(moment, 1 / weight) : low;
  const at = changetype<usize>(node);
  v128.store(at, i32x4.replace_lane(low, 3, i32(node.first)));
  v128.store(at, i32x4.replace_lane(high, 3, node.count), offsetof<Node>('highX'));
  v128.store(at, centre, offsetof<Node>('centreX'));
  v128.store(at, f32x4.replace_lane(normal, 3, weight), offsetof<Node>('normalX'));
  node.radius = length(upper(sub(high, centre), sub(centre, low)));
  fitTurnedBox(node);
}

function fitTurnedBox(node: Node): void {
  const centre = node.centre;
  const up = direction(node.normal, f32x4(0, 0, 1, 0));
  const longest = node.count != 0 ? longestEdge(node.item(0).triangle) : node.left.axis(1);
  const spare = cross(up, abs(xOf(up)) < 0.5 ? f32x4(1, 0, 0, 0) : f32x4(0, 1, 0, 0));
  const sideways = cross(up, longest);
  const across = direction(dot(sideways, sideways) > 0.01 * dot(longest, longest) ? sideways : spare, spare);
  const along = cross(across, up);
  // The columns of the matrix that gives a vector's parts on the three axes.
  const ofX = f32x4(xOf(up), xOf(along), xOf(across), 0);
  const ofY = f32x4(yOf(up), yOf(along), yOf(across), 0);
  const ofZ = f32x4(zOf(up), zOf(along), zOf(across), 0);

  let halves = f32x4.splat(0);
  for (let i: u32 = 0; i < node.count; i++) {
    for (let k: usize = 0; k < 3; k++) {
      const offset = sub(corner(node.item(i).triangle, k), centre);
      halves = upper(halves, inline.always(extents(offset, ofX, ofY, ofZ)));
    }
  }
  for (let i = 0; i < 2 && node.count == 0; i++) {
    const child = i == 0 ? node.left : node.right;
    let reach = extents(sub(child.centre, centre), ofX, ofY, ofZ);
    for (let k: usize = 0; k < 3; k++)
      reach = add(reach, scale(extents(child.axis(k), ofX, ofY, ofZ), wOf(child.axis(k))));
    halves = upper(halves, reach);
  }
  halves = lower(halves, f32x4.splat(node.radius));
  const at = changetype<usize>(node);
  v128.store(at, f32x4.replace_lane(up, 3, xOf(halves)), offsetof<Node>('upX'));
  v128.store(at, f32x4.replace_lane(along, 3, yOf(halves)), offsetof<Node>('alongX'));
  v128.store(at, f32x4.replace_lane(across, 3, zOf(halves)), offsetof<Node>('acrossX'));
}

/** `v` at length 1, or else `fallback` if it is too short to have a direction. */
function direction(v: v128, fallback: v128): v128 {
  const chosen = length(v) > 1e-15 ? v : fallback;
  return scale(chosen, 1 / length(chosen));
}

function longestEdge(triangle: usize): v128 {
  const ab = sub(corner(triangle, 1), corner(triangle, 0));
  const ac = sub(corner(triangle, 2), corner(triangle, 0));
  // One of these two is at least half as long as the longest.
  return dot(ab, ab) > dot(ac, ac) ? ab : ac;
}

function extents(v: v128, ofX: v128, ofY: v128, ofZ: v128): v128 {
  return f32x4.abs(add(add(scale(ofX, xOf(v)), scale(ofY, yOf(v))), scale(ofZ, zOf(v))));
}
