// Unsigned distances in a frame, measured for a tile at a time, in the quickest of three ways. Triangles are splatted in a
// narrow band, and sifted in a wide one. With no band, those of a fine mesh are splatted nearby, and sites stand for them afar.
import type { Task } from '../core/task.js';
import { clamp } from '../core/vector.js';
import type { Frame } from './frame.js';
import type { Pieces } from './pieces.js';
import { helperKernel, tilesOf, workOnTiles, type StartTiles, type Tile } from './team.js';
import { loadWasm, stored, type Address, type Wasm } from './wasm.js';

/** Voxels along a block's edge. */
export const BLOCK_SIDE = 4;
export const BLOCK_VOXELS = BLOCK_SIDE ** 3;

/** A tile's voxels stay in the cache. A small grid has so many tiles for threads to share, unless they would be smaller still. */
const TILE_VOXELS = { most: 1 << 19, least: 1 << 16 };
const TILES = 16;
/** What sifting takes, in splatted voxels: for a voxel in the band, for a triangle, and for that and each voxel of the band. */
const SIFT_PER_VOXEL = 8;
const SIFT_PER_TRIANGLE = 2500;
const SIFT_PER_REACH = 800;
/** Splatted voxels in a ms, at best. */
const SPLAT_SPEED = 200_000;
/** Sites are quicker than triangles up to so many for each triangle, and for each voxel. */
const SITES_PER_TRIANGLE = 12;
const SITES_PER_VOXEL = 1 / 300;
/** Each takes 12 bytes, and up to 48 more on every thread. */
const MOST_SITES = 1 << 23;
/** Before they are merged, a fine mesh has each about six times. */
const MOST_UNMERGED = 6 * MOST_SITES;
/** Vectors between two pauses. */
const STEP = 1 << 19;

export interface Reach {
  /** Distances count up to `band`, and with sites those over `exactRange` may be a quarter of a voxel too large. */
  band: number;
  exactRange: number;
  /** The band in mesh units. */
  clamp: number;
}

interface DistancePlan extends Reach {
  frame: Frame;
  triangles: Address;
  count: number;
  isSplatted: boolean;
  sites: Address;
  /** No tile has more rows or slices. */
  largest: Tile;
}

export interface MeasuredBlocks {
  /** x y z of each block's lowest voxel. */
  corners: Uint16Array;
  /** The bits of each distance, in mesh units and as a float32. */
  distances: Int32Array;
}

/** Each tile, with those of its blocks that reach into the band. None straddles two slabs of `slabDepth`. */
export async function measureTiles(pieces: Pieces, frame: Frame, reach: Reach, slabDepth: number, task: Task) {
  const [{ floats, count, area, length }, { band, exactRange }] = [pieces, reach];
  const { dims, half, isSheared } = frame;
  const wasm = await loadWasm();
  const triangles = await stored(wasm, floats.subarray(0, 9 * count), task);
  // Each voxel is splatted once for every triangle in whose band it lies.
  const splatted = 2 * exactRange * (area + 2 * exactRange * length + 3 * exactRange ** 2 * count);
  const inBand = Math.min(2 * band * area, 8 * half[0] * half[1] * half[2]);
  const sifted = SIFT_PER_VOXEL * inBand + (SIFT_PER_TRIANGLE + SIFT_PER_REACH * exactRange) * count;
  const isSplatted = !isSheared && splatted < sifted;
  const voxels = clamp((dims[0] * dims[1] * dims[2]) / TILES, TILE_VOXELS.least, TILE_VOXELS.most);
  const depth = Math.min(slabDepth, Math.max(BLOCK_SIDE, 1 << ((31 - Math.clz32(voxels / dims[0])) >> 1)));
  const tiles = tilesOf(dims, depth, BLOCK_SIDE * Math.ceil(voxels / (dims[0] * depth * BLOCK_SIDE)));
  const plan = { ...reach, frame, triangles, count, isSplatted, sites: 0, largest: tiles[0] };
  if (isSplatted && band > exactRange) plan.isSplatted = (plan.sites = await placeSites(wasm, plan, task)) !== 0;
  return workOnTiles('distance', startMeasuring, wasm, plan, tiles, task, splatted / SPLAT_SPEED);
}

/** It gives 0 if there would be none, or too many. */
async function placeSites(wasm: Wasm, { frame, triangles, count, exactRange }: DistancePlan, task: Task) {
  wasm.setSiteRange(...frame.half, exactRange);
  let capacity = 0;
  await task.inSteps(count, STEP >> 5, (from, to) => (capacity += wasm.countSites(triangles, from, to)));
  const [nx, ny, nz] = frame.dims;
  const most = Math.min(MOST_UNMERGED, SITES_PER_TRIANGLE * count + SITES_PER_VOXEL * nx * ny * nz);
  if (!(capacity > 0 && capacity <= most)) return 0;
  const sites = wasm.newSites(Math.ceil(capacity));
  let placed = 0;
  await task.inSteps(count, STEP >> 5, (from, to) => (placed = wasm.addSites(triangles, from, to)));
  return placed <= MOST_SITES ? sites : 0;
}

const startMeasuring: StartTiles<DistancePlan, MeasuredBlocks> = async (wasm, plan, task) => {
  const { frame, triangles, count, band, exactRange, isSplatted, sites, largest } = plan;
  const sides = [frame.dims[0], largest.y1 - largest.y0, largest.z1 - largest.z0];
  const mostBlocks = sides.reduce((blocks, voxels) => blocks * Math.ceil(voxels / BLOCK_SIDE), 1);
  const distances = wasm.allocate(mostBlocks * BLOCK_VOXELS * Float32Array.BYTES_PER_ELEMENT) >>> 0;
  const corners = wasm.allocate(mostBlocks * 3 * Uint16Array.BYTES_PER_ELEMENT) >>> 0;
  new Float32Array(wasm.memory.buffer, distances).set([frame.firstCentre, ...frame.steps].flat());
  wasm.setMeasuring(triangles, count, distances, isSplatted ? exactRange : band, mostBlocks);
  if (isSplatted) {
    wasm.newSlices(count);
    await task.inSteps(count, STEP, wasm.findBandSlices);
  } else wasm.setTriangleSifting();
  if (sites) wasm.setSiteSifting(sites);
  const passes = [isSplatted ? wasm.splatTriangles : wasm.siftTriangles, ...(sites ? [wasm.siftSites] : [])];

  return async ({ y0, y1, z0, z1 }) => {
    wasm.startTile(frame.dims[0], y0, y1, z0, z1);
    for (const pass of passes) for (let next = 0; next >= 0; await task.pause()) next = pass(next, STEP);
    const blocks = wasm.takeBlocks(distances, corners, frame.unit, plan.clamp);
    return {
      corners: new Uint16Array(wasm.memory.buffer, corners, 3 * blocks).slice(),
      distances: new Int32Array(wasm.memory.buffer, distances, blocks * BLOCK_VOXELS).slice(),
    };
  };
};

export const distanceKernel = helperKernel(startMeasuring);
