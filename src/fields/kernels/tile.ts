// What all ways to measure distances work on: the triangles, the grid, and the tile of it that is in hand. A tile is
// held in blocks of 4 × 4 × 4 voxels, and a vector holds a row of four along x.
import { allocate } from './memory';
import { add, lower, scale, xOf, yOf, zOf } from './vector';

export const BLOCK_BYTES: usize = 256;

export let triangles: usize = 0;
export let triangleCount = 0;
/** Distances are clamped at this. */
export let band: f32 = 0;
/** The centre of voxel (0, 0, 0), and the way from one centre to the next along each axis of the grid. */
export let firstCentre = f32x4(0, 0, 0, 0);
export let stepX = f32x4(0, 0, 0, 0);
export let stepY = f32x4(0, 0, 0, 0);
export let stepZ = f32x4(0, 0, 0, 0);
/** The tile's lowest and highest voxel. */
export let lowest = f32x4(0, 0, 0, 0);
export let highest = f32x4(0, 0, 0, 0);
/** Its squared distances, which are infinite between tiles, and a byte for each block that was touched. */
export let blocks: usize = 0;
export let marks: usize = 0;
/** Its blocks along x and along y. */
let across = 0;
let down = 0;

/** `grid` has the first centre and the three steps, as x y z. It makes room for tiles of so many blocks. */
export function setMeasuring(list: usize, count: i32, grid: usize, clamp: f32, mostBlocks: i32): void {
  triangles = list;
  triangleCount = count;
  band = clamp;
  firstCentre = v128.load(grid);
  stepX = v128.load(grid, 12);
  stepY = v128.load(grid, 24);
  stepZ = v128.load(grid, 36);
  marks = allocate(mostBlocks);
  blocks = allocate(usize(mostBlocks) * BLOCK_BYTES);
  for (let at = blocks; at < blocks + usize(mostBlocks) * BLOCK_BYTES; at += 16) v128.store(at, f32x4.splat(Infinity));
}

/** Turns to the tile that is `width` voxels wide, without its upper ends. */
export function startTile(width: i32, y0: i32, y1: i32, z0: i32, z1: i32): void {
  across = (width + 3) >> 2;
  down = (y1 - y0 + 3) >> 2;
  lowest = f32x4(0, f32(y0), f32(z0), 0);
  highest = f32x4(f32(width - 1), f32(y1 - 1), f32(z1 - 1), 0);
}

export function centreOf(voxel: v128): v128 {
  return add(add(firstCentre, scale(stepX, xOf(voxel))), add(scale(stepY, yOf(voxel)), scale(stepZ, zOf(voxel))));
}

/** The number of the block that holds a voxel, which counts from the tile's lowest. */
export function blockOf(x: i32, y: i32, z: i32): i32 {
  return ((z >> 2) * down + (y >> 2)) * across + (x >> 2);
}

/**
 * Writes the distances of the touched blocks from `distances` on, times `unit` and up to `clamp`, and x y z of their lowest
 * voxels as u16 from `corners` on. It counts them, and leaves the tile clear.
 */
export function takeBlocks(distances: usize, corners: usize, unit: f32, clamp: f32): i32 {
  let count = 0;
  for (let z = i32(zOf(lowest)), block = 0; z <= i32(zOf(highest)); z += 4) {
    for (let y = i32(yOf(lowest)); y <= i32(yOf(highest)); y += 4) {
      for (let x = 0; x < across * 4; x += 4, block++) {
        if (load<u8>(marks + block) == 0) continue;
        store<u8>(marks + block, 0);
        const start = blocks + usize(block) * BLOCK_BYTES;
        for (let at = start; at < start + BLOCK_BYTES; at += 16, distances += 16) {
          v128.store(distances, lower(f32x4.splat(clamp), scale(f32x4.sqrt(v128.load(at)), unit)));
          v128.store(at, f32x4.splat(Infinity));
        }
        store<u32>(corners + count * 6, x | (y << 16));
        store<u16>(corners + 6 * count++, z, 4);
      }
    }
  }
  return count;
}
