// Unsigned distances, for a block of 4 × 4 × 4 voxels at a time. The block walks the tree as one, and a vector holds a
// row of four voxels along x. A node or a triangle is skipped for each row that already has something nearer.
import { highOf, lowOf, NARROW, Node } from './tree';
import { ACROSS, ALONG, HALVES, onAxis, squaredDistances, squaredExcess, STARTS, takeTriangle } from './triangle';
import { add, dot, length, lower, mul, scale, sub, upper, wOf, xOf, yOf, zOf } from './vector';

const ROW_BYTES: usize = 16;
export const BLOCK_BYTES: usize = 256;

/** The result: 64 floats, x fastest. */
export const BLOCK_DISTANCES = memory.data(i32(BLOCK_BYTES), 16);
/** For each voxel, the squared distance from which a triangle is no longer worth measuring. */
const CUTOFFS = memory.data(i32(BLOCK_BYTES), 16);
/** The centres of the block's voxels: four x, four y and four z. */
const CENTRES = memory.data(48, 16);

/** How much too large a distance may be, beyond the range in which it is exact. */
const FAR_TOLERANCE: f32 = 0.2;
/** How much too large a distance to the sites may be there. */
const SITE_TOLERANCE: f32 = 0.25;

let firstCentre = f32x4(0, 0, 0, 0);
let spacing = f32x4(0, 0, 0, 0);
let band: f32 = 0;
let exactRange: f32 = 0;
/** The squared distance from a block's centre beyond which nothing is within the band of its voxels. */
let blockReach: f32 = 0;
let blockCentre = f32x4(0, 0, 0, 0);
let hasMeasured = false;

/** Takes the centre of voxel (0, 0, 0), a voxel's edges, the clamp, and the distance up to which results are exact. */
export function setGrid(x: f32, y: f32, z: f32, dx: f32, dy: f32, dz: f32, clamp: f32, exact: f32): void {
  firstCentre = f32x4(x, y, z, 0);
  spacing = f32x4(dx, dy, dz, 1);
  band = clamp;
  exactRange = exact;
  const reach = band + 1.5 * length(spacing);
  blockReach = reach * reach;
}

export function voxelEdges(): v128 {
  return spacing;
}

export function centreOf(voxel: v128): v128 {
  return add(firstCentre, mul(spacing, voxel));
}

/** Measures from the block whose lowest voxel is (x, y, z) to a tree's triangles, and tells whether it came near any. */
export function measureBlock(tree: Node | null, x: f32, y: f32, z: f32): bool {
  for (let row: usize = 0; row < BLOCK_BYTES; row += ROW_BYTES) {
    v128.store(BLOCK_DISTANCES + row, f32x4.splat(band));
    v128.store(CUTOFFS + row, f32x4.splat(band * band));
  }
  hasMeasured = false;
  searchTree(tree, f32x4(x, y, z, 0));
  return hasMeasured;
}

/** Takes a block's distances to sites, and measures those that may be within the exact range to the triangles. */
export function refineBlock(tree: Node | null, x: f32, y: f32, z: f32, block: usize): void {
  let anyNear = f32x4.splat(0);
  for (let row: usize = 0; row < BLOCK_BYTES; row += ROW_BYTES) {
    const distances = v128.load(block + row);
    const isNear = f32x4.lt(distances, f32x4.splat(exactRange + SITE_TOLERANCE));
    const cutoff = v128.and(isNear, lower(distances, f32x4.splat(exactRange)));
    v128.store(BLOCK_DISTANCES + row, distances);
    v128.store(CUTOFFS + row, mul(cutoff, cutoff));
    anyNear = v128.or(anyNear, isNear);
  }
  if (!v128.any_true(anyNear)) return;
  searchTree(tree, f32x4(x, y, z, 0));
  memory.copy(block, BLOCK_DISTANCES, BLOCK_BYTES);
}

function searchTree(tree: Node | null, voxel: v128): void {
  const first = centreOf(voxel);
  const steps = f32x4(0, 1, 2, 3);
  blockCentre = add(first, scale(spacing, 1.5));
  v128.store(CENTRES, add(f32x4.splat(xOf(first)), scale(steps, xOf(spacing))));
  v128.store(CENTRES, add(f32x4.splat(yOf(first)), scale(steps, yOf(spacing))), 16);
  v128.store(CENTRES, add(f32x4.splat(zOf(first)), scale(steps, zOf(spacing))), 32);
  if (tree) visit(tree, 0);
}

/** `gap` is the node's `squaredGap`. */
function visit(node: Node, gap: f32): void {
  if (gap > blockReach) return;
  const isAround = gap == 0 && node.count == 0 && node.radius > LARGE_RADIUS;
  let voxels: u64 = isAround ? -1 : nearBox(changetype<usize>(node));
  const isFlatAndFar = gap > FAR_GAP && node.halfThickness < node.radius * FLAT;
  if (voxels != 0 && (isFlatAndFar || node.halfWidth < node.radius * NARROW)) voxels = nearTurnedBox(node, voxels);
  if (voxels == 0) return;

  if (node.count == 0) {
    const leftGap = inline.always(squaredGap(node.left));
    const rightGap = inline.always(squaredGap(node.right));
    const leftFirst = leftGap < rightGap;
    visit(select(node.left, node.right, leftFirst), select(leftGap, rightGap, leftFirst));
    visit(select(node.right, node.left, leftFirst), select(rightGap, leftGap, leftFirst));
  }
  for (let i: u32 = 0; i < node.count; i++) {
    const near = voxels & nearBox(changetype<usize>(node.item(i)));
    if (near != 0) measureTriangle(node.item(i).triangle, near);
  }
}

// A turned box costs more to test. That pays for a flat node from afar, where the plain boxes of a slanted surface all
// seem nearer than it is, and for a bundle of slivers anywhere.
const FAR_GAP: f32 = 25;
const FLAT: f32 = 0.6;
/** A node that is larger than this and holds the block's centre is entered without a test. */
const LARGE_RADIUS: f32 = 4;

/** Those of `voxels` to which the node's turned box is nearer than their cutoff. */
function nearTurnedBox(node: Node, voxels: u64): u64 {
  const x = sub(v128.load(CENTRES), f32x4.splat(node.centreX));
  const y = sub(v128.load(CENTRES, 16), f32x4.splat(node.centreY));
  let near: u64 = 0;
  for (let slice: usize = 0; slice < 4; slice++) {
    if (u16(voxels >> (slice * 16)) == 0) continue;
    const z = load<f32>(CENTRES + slice * 4, 32) - node.centreZ;
    const up = add(scale(x, node.upX), f32x4.splat(z * node.upZ));
    const along = add(scale(x, node.alongX), f32x4.splat(z * node.alongZ));
    const across = add(scale(x, node.acrossX), f32x4.splat(z * node.acrossZ));
    const row0 = inline.always(toTurnedBox(node, up, along, across, xOf(y)));
    const row1 = inline.always(toTurnedBox(node, up, along, across, yOf(y)));
    const row2 = inline.always(toTurnedBox(node, up, along, across, zOf(y)));
    const row3 = inline.always(toTurnedBox(node, up, along, across, wOf(y)));
    near |= inline.always(underCutoffs(slice, row0, row1, row2, row3));
  }
  return voxels & near;
}

/** A row's squared distances to a turned box, from its places on the box's axes before its `y` is added. */
function toTurnedBox(node: Node, up: v128, along: v128, across: v128, y: f32): v128 {
  const ofY = f32x4.splat(y);
  const over = squaredExcess(add(up, scale(ofY, node.upY)), node.halfThickness);
  const ahead = squaredExcess(add(along, scale(ofY, node.alongY)), node.halfLength);
  const beside = squaredExcess(add(across, scale(ofY, node.acrossY)), node.halfWidth);
  return add(add(over, ahead), beside);
}

/** From the block's centre to a node's box. */
function squaredGap(node: Node): f32 {
  const gap = upper(upper(sub(lowOf(node), blockCentre), sub(blockCentre, highOf(node))), f32x4.splat(0));
  return dot(gap, gap);
}

/** A bit for each voxel to which the box of a node or an item is nearer than its cutoff. */
function nearBox(box: usize): u64 {
  const x = inline.always(squaredGaps(box, 0));
  const y = inline.always(squaredGaps(box, 1));
  const z = inline.always(squaredGaps(box, 2));
  const row0 = add(x, f32x4.shuffle(y, y, 0, 0, 0, 0));
  const row1 = add(x, f32x4.shuffle(y, y, 1, 1, 1, 1));
  const row2 = add(x, f32x4.shuffle(y, y, 2, 2, 2, 2));
  const row3 = add(x, f32x4.shuffle(y, y, 3, 3, 3, 3));
  return (
    inline.always(sliceNearBox(0, f32x4.shuffle(z, z, 0, 0, 0, 0), row0, row1, row2, row3)) |
    inline.always(sliceNearBox(1, f32x4.shuffle(z, z, 1, 1, 1, 1), row0, row1, row2, row3)) |
    inline.always(sliceNearBox(2, f32x4.shuffle(z, z, 2, 2, 2, 2), row0, row1, row2, row3)) |
    inline.always(sliceNearBox(3, f32x4.shuffle(z, z, 3, 3, 3, 3), row0, row1, row2, row3))
  );
}

/** From the block's four centres on one axis to a box. */
function squaredGaps(box: usize, axis: usize): v128 {
  const centres = v128.load(CENTRES + axis * 16);
  const below = sub(v128.load32_splat(box + axis * 4), centres);
  const above = sub(centres, v128.load32_splat(box + axis * 4, 16));
  const gaps = upper(upper(below, above), f32x4.splat(0));
  return mul(gaps, gaps);
}

function sliceNearBox(slice: usize, z: v128, row0: v128, row1: v128, row2: v128, row3: v128): u64 {
  return inline.always(underCutoffs(slice, add(row0, z), add(row1, z), add(row2, z), add(row3, z)));
}

/** The bits of the voxels of one slice whose squared distance is under their cutoff. */
function underCutoffs(slice: usize, row0: v128, row1: v128, row2: v128, row3: v128): u64 {
  const cutoffs = CUTOFFS + slice * 4 * ROW_BYTES;
  const front = i16x8.narrow_i32x4_s(f32x4.lt(row0, v128.load(cutoffs)), f32x4.lt(row1, v128.load(cutoffs, 16)));
  const back = i16x8.narrow_i32x4_s(f32x4.lt(row2, v128.load(cutoffs, 32)), f32x4.lt(row3, v128.load(cutoffs, 48)));
  return u64(i8x16.bitmask(i8x16.narrow_i16x8_s(front, back))) << (slice * 16);
}

/** What the four y and then the four z of the block add to the places along a triangle's edges, and across them. */
const ROWS_ALONG = memory.data(128, 16);
const ROWS_ACROSS = memory.data(128, 16);

/** Lowers the distances of each row that has a bit in `voxels`. */
function measureTriangle(triangle: usize, voxels: u64): void {
  hasMeasured = true;
  inline.always(takeTriangle(triangle));
  for (let i: usize = 0; i < 4; i++) {
    const y = sub(v128.load32_splat(CENTRES + i * 4, 16), onAxis(STARTS, 1));
    const z = sub(v128.load32_splat(CENTRES + i * 4, 32), onAxis(STARTS, 2));
    v128.store(ROWS_ALONG + i * 16, sub(mul(y, onAxis(ALONG, 1)), v128.load(HALVES)));
    v128.store(ROWS_ALONG + i * 16, mul(z, onAxis(ALONG, 2)), 64);
    v128.store(ROWS_ACROSS + i * 16, mul(y, onAxis(ACROSS, 1)));
    v128.store(ROWS_ACROSS + i * 16, mul(z, onAxis(ACROSS, 2)), 64);
  }
  const fromA = sub(v128.load(CENTRES), v128.load32_splat(STARTS));
  const fromB = sub(v128.load(CENTRES), v128.load32_splat(STARTS, 4));
  const fromC = sub(v128.load(CENTRES), v128.load32_splat(STARTS, 8));
  const alongA = scale(fromA, load<f32>(ALONG));
  const alongB = scale(fromB, load<f32>(ALONG, 4));
  const alongC = scale(fromC, load<f32>(ALONG, 8));
  const acrossA = scale(fromA, load<f32>(ACROSS));
  const acrossB = scale(fromB, load<f32>(ACROSS, 4));
  const acrossC = scale(fromC, load<f32>(ACROSS, 8));
  const heights = scale(fromA, load<f32>(ACROSS, 12));
  const exact = f32x4.splat(exactRange + FAR_TOLERANCE);

  while (voxels != 0) {
    const row = usize(ctz(voxels) >> 2);
    voxels &= ~(u64(15) << (row * 4));
    const along = add(v128.load(ROWS_ALONG + (row & 3) * 16), v128.load(ROWS_ALONG + (row >> 2) * 16, 64));
    const across = add(v128.load(ROWS_ACROSS + (row & 3) * 16), v128.load(ROWS_ACROSS + (row >> 2) * 16, 64));
    const squared = inline.always(
      squaredDistances(
        add(heights, f32x4.splat(wOf(across))),
        add(alongA, f32x4.splat(xOf(along))),
        add(acrossA, f32x4.splat(xOf(across))),
        add(alongB, f32x4.splat(yOf(along))),
        add(acrossB, f32x4.splat(yOf(across))),
        add(alongC, f32x4.splat(zOf(along))),
        add(acrossC, f32x4.splat(zOf(across))),
      ),
    );

    const best = lower(v128.load(BLOCK_DISTANCES + row * ROW_BYTES), f32x4.sqrt(squared));
    const cutoff = sub(best, v128.and(f32x4.gt(best, exact), f32x4.splat(FAR_TOLERANCE)));
    v128.store(BLOCK_DISTANCES + row * ROW_BYTES, best);
    v128.store(CUTOFFS + row * ROW_BYTES, lower(v128.load(CUTOFFS + row * ROW_BYTES), mul(cutoff, cutoff)));
  }
}
