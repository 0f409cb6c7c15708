// Distances. The sign is that of the solid's centres, and the magnitude is measured to its true surface.
import type { Triangles } from '../core/types.js';
import { dot } from '../core/vector.js';
import { NOWHERE } from '../solid/body.js';
import { inVoxels } from '../solid/faces.js';
import { combine } from '../solid/combine.js';
import { Spans } from '../solid/spans.js';
import { findSurface } from '../solid/surface/surface.js';
import type { FieldSlab } from '../volume/field-stream.js';
import { thinPartsOf } from '../voxelize/warnings.js';
import { BLOCK_SIDE, BLOCK_VOXELS, startMeasuring, type MeasuredBlocks } from './block-meter.js';
import { frameOf, pointsIn, type Frame } from './frame.js';
import { FrameMesh, PIECE_SIZE } from './pieces.js';
import { placeSites, startMeasuringAll } from './site-meter.js';
import { addSkin } from './skin.js';
import { twoValuedSlices } from './slabs.js';
import { isWorthSplatting, SPLAT_SIZE, SPLAT_SPEED, splattedVoxels, startSplatting } from './splat-meter.js';
import { tilesOf, workOnTiles, writeTiles, type Tile } from './team.js';
import { buildTree, checkFieldTriangles, storeTriangles } from './tree.js';
import { loadWasm } from './wasm.js';
import { clampOf, LEAST, type FieldWork } from './work.js';

/** Without a band, distances are exact up to this many voxels: three, and room for rounding. */
const EXACT_VOXELS = 3.01;
/** More than any distance in a frame. */
const ENDLESS = 2 ** 31;
/** About how many voxels a tile has within the band, which is some tens of ms of work. */
const TILE_WORK = 1 << 17;
/** How many it has in all for splatting, which needs them in the cache. */
const SPLAT_TILE = 1 << 19;

export async function* distanceSlabs(work: FieldWork): AsyncGenerator<FieldSlab> {
  const { placed, header, options, findings, task } = work;
  checkFieldTriangles(placed.mesh.indices.length / 3);
  const solid = await work.findSolid();
  const { centres, withThinParts } = solid;
  const hasSkin = options.thickensThin === true && options.keepThin !== false;
  const thin =
    hasSkin && withThinParts !== centres && (await combine(centres.window, [withThinParts], [centres], task));
  if (options.thickensThin) findings.warnings.push(...thinPartsOf(solid, hasSkin));
  findings.isEmpty = !thin && centres.count === 0;
  options.onSolid?.(solid.faces, thin || undefined);
  work.prepared(0.3);
  for await (const slab of slabsAround(await findSurface(solid, task), centres, work)) {
    if (thin) await addSkin(slab, thin, header.dims, Math.min(...header.voxelSize), task);
    yield slab;
  }
}

/** The distances to all of a mesh's triangles, with no inside. */
export async function* unsignedSlabs(work: FieldWork): AsyncGenerator<FieldSlab> {
  const { mesh, grid } = work.placed;
  checkFieldTriangles(mesh.indices.length / 3);
  const positions = await inVoxels(mesh.positions, grid, work.task);
  yield* slabsAround({ positions, indices: mesh.indices }, new Spans(NOWHERE), work);
}

/** `surface` is in voxels. */
async function* slabsAround(surface: Triangles & { positions: Float64Array }, inside: Spans, work: FieldWork) {
  const { header, task } = work;
  const frame = frameOf(header);
  const mesh = await FrameMesh.of(await pointsIn(frame, surface.positions, task), surface.indices, frame, task);
  const { band, measured } = await startDistances(mesh, frame, work);
  work.prepared(1);
  const clamp = clampOf(header.band ?? band * frame.unit);
  yield* writeTiles(twoValuedSlices(inside, frame.dims, clamp, -clamp, task), measured, work, (slab, _, blocks) =>
    task.inSteps(blocks.corners.length / 3, 1 << 14, (from, to) => writeBlocks(blocks, from, to, frame, band, slab)),
  );
}

/** Takes the quickest of three ways to measure. It gives their blocks, and the distance up to which those count. */
async function startDistances(mesh: FrameMesh, frame: Frame, { header, options, memory, task }: FieldWork) {
  const wasm = await loadWasm();
  const longestEdge = Math.max(...header.voxelSize) / frame.unit;
  let band = Math.fround(Math.min(ENDLESS, (options.band || Infinity) * longestEdge));

  if (options.band && isWorthSplatting(mesh, frame, band)) {
    const pieces = await mesh.cutIntoPieces(SPLAT_SIZE, task);
    const tiles = tilesFor(frame, SPLAT_TILE, memory.depth);
    const triangles = await storeTriangles(wasm, pieces, task);
    const plan = { frame, band, exactRange: band, triangles, count: pieces.count, largest: tiles[0] };
    return {
      band,
      measured: workOnTiles('splat', startSplatting, wasm, plan, tiles, task, splattedVoxels(mesh, band) / SPLAT_SPEED),
    };
  }

  const tree = await buildTree(wasm, await mesh.cutIntoPieces(PIECE_SIZE, task), task);
  // With no surface at all, every voxel is as far from it as the grid allows.
  if (!options.band && tree.count === 0) band = Math.fround(2 * Math.sqrt(dot(frame.half, frame.half)));
  const plan = { frame, root: tree.root, band, exactRange: options.band ? band : EXACT_VOXELS * longestEdge };
  const shareInBand = Math.min(1, (4 * band) / Math.max(...frame.half));
  const tiles = tilesFor(frame, TILE_WORK / shareInBand, memory.depth);
  const sites =
    options.band || frame.isSheared ? 0 : await placeSites(wasm, frame, tree, mesh.area, plan.exactRange, task);
  const measured = sites
    ? workOnTiles('wholeDistance', startMeasuringAll, wasm, { ...plan, sites, largest: tiles[0] }, tiles, task)
    : workOnTiles('distance', startMeasuring, wasm, plan, tiles, task);
  return { band, measured };
}

/** Tiles of about so many voxels. */
function tilesFor({ dims }: Frame, voxels: number, slabDepth: number): Tile[] {
  const blockRows = voxels / (dims[0] * BLOCK_SIDE * BLOCK_SIDE);
  let depth = BLOCK_SIDE;
  while (depth < slabDepth && blockRows * BLOCK_SIDE * BLOCK_SIDE >= 2 * depth * dims[1]) depth *= 2;
  return tilesOf(dims, depth, Math.ceil(blockRows) * BLOCK_SIDE);
}

/** Writes distances over the clamped ones of a slab, in mesh units and with the signs that are there. */
function writeBlocks(blocks: MeasuredBlocks, from: number, to: number, frame: Frame, band: number, slab: FieldSlab) {
  const { corners, distances } = blocks;
  const { data, depth } = slab;
  const { unit } = frame;
  const [nx, ny] = frame.dims;
  for (let block = from; block < to; block++) {
    const x = corners[block * 3];
    const y = corners[block * 3 + 1];
    const z = corners[block * 3 + 2] - slab.z;
    const width = Math.min(BLOCK_SIDE, nx - x);
    for (let k = 0; k < BLOCK_SIDE && z + k < depth; k++) {
      for (let j = 0; j < BLOCK_SIDE && y + j < ny; j++) {
        const source = block * BLOCK_VOXELS + (k * BLOCK_SIDE + j) * BLOCK_SIDE;
        const target = ((z + k) * ny + y + j) * nx + x;
        for (let i = 0; i < width; i++) {
          const distance = distances[source + i];
          if (distance < band) data[target + i] = data[target + i] < 0 ? -(distance * unit + LEAST) : distance * unit;
        }
      }
    }
  }
}
