// Distances. The sign is that of the solid's centres, and the magnitude is measured to its true surface.
import type { Triangles } from '../core/types.js';
import { dot } from '../core/vector.js';
import { NOWHERE } from '../solid/body.js';
import { combine } from '../solid/combine.js';
import { inVoxels } from '../solid/faces.js';
import { Spans } from '../solid/spans.js';
import { findSurface } from '../solid/surface/surface.js';
import type { FieldSlab } from '../volume/field-stream.js';
import { thinPartsOf } from '../voxelize/warnings.js';
import { BLOCK_SIDE, BLOCK_VOXELS, measureTiles, type MeasuredBlocks } from './distance-meter.js';
import { frameOf, type Frame } from './frame.js';
import { checkFieldTriangles, Pieces } from './pieces.js';
import { addSkin } from './skin.js';
import { twoValuedSlices } from './slabs.js';
import { writeTiles } from './team.js';
import { clampOf, type FieldWork } from './work.js';

/** Without a band, distances are exact up to this many voxels: three, and room for rounding. */
const EXACT_VOXELS = 3.01;
/** More than any distance in a frame. */
const ENDLESS = 2 ** 31;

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
  const { header, options, memory, task } = work;
  const frame = frameOf(header);
  const pieces = await Pieces.of(surface.positions, surface.indices, frame, task);
  const longestEdge = Math.max(...header.voxelSize) / frame.unit;
  // With no surface at all, every voxel is as far from it as the grid allows.
  const farthest = pieces.count > 0 ? ENDLESS : 2 * Math.sqrt(dot(frame.half, frame.half));
  const band = Math.fround(options.band ? Math.min(ENDLESS, options.band * longestEdge) : farthest);
  const exactRange = options.band ? band : EXACT_VOXELS * longestEdge;
  const clamp = clampOf(header.band ?? band * frame.unit);
  const measured = await measureTiles(pieces, frame, { band, exactRange, clamp }, memory.depth, task);
  work.prepared(1);
  yield* writeTiles(twoValuedSlices(inside, frame.dims, clamp, -clamp, task), measured, work, (slab, _, blocks) =>
    task.inSteps(blocks.corners.length / 3, 1 << 14, (from, to) => writeBlocks(blocks, from, to, frame, slab)),
  );
}

/** Writes distances over the clamped ones of a slab, with the signs that are there. */
function writeBlocks(blocks: MeasuredBlocks, from: number, to: number, frame: Frame, slab: FieldSlab) {
  const { corners, distances } = blocks;
  const { data, depth } = slab;
  const bits = new Int32Array(data.buffer, data.byteOffset, data.length);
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
          // A centre on the surface keeps its sign with 2⁻¹²⁶, the least float32 that no program takes for 0.
          const sign = bits[target + i] & (1 << 31);
          bits[target + i] = sign | Math.max(distances[source + i], sign >>> 8);
        }
      }
    }
  }
}
