import type { Kernel } from '../core/threads/kernel.js';
import type { Vec3 } from '../core/types.js';
import type { Tree } from '../geometry/bvh.js';
import { ClosestPoint } from '../geometry/closest-point.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { NearbySearch } from './nearby-search.js';
import { hasCutOuts, surfaceColor, surfaceOpacity, type SurfaceColor } from './surface.js';

export interface PaintInput {
  mesh: IndexedMesh;
  tree: Tree;
  origin: Vec3;
  voxelSize: Vec3;
  /** Absent: a voxel has the colour of one point. */
  voting?: Voting;
}

/** Each voxel takes the colour that covers most of its share of the surface. */
export interface Voting {
  /** The colours to vote for. Absent: similar colours vote together, and the voxel gets their mean. */
  palette?: readonly number[];
  dither?: boolean;
  /** The most votes for one voxel. */
  votes: number;
}

export interface PaintPiece {
  /** x y z for each voxel, with z counted from `bottom`. */
  voxels: Uint16Array;
  bottom: number;
}

/** Set beside the colour of a voxel in which the mesh is clear. */
export const CLEAR = 1 << 24;

/** Distances that differ by less than this many voxels are a tie. */
const TIE = 1e-10;
/** Work is counted in nodes of the tree, since a voxel deep in a round mesh is about as near to every triangle. */
const WORK_A_STEP = 1 << 15;
/** Colours that agree in these bits are similar. */
const COARSE_BITS = 0xf0f0f0;

/** Gives 0xRRGGBB for each voxel, and maybe `CLEAR`. */
export const paintKernel: Kernel<PaintInput, PaintPiece, Uint32Array> = async (input, task) => {
  const { mesh, tree, voxelSize, voting } = input;
  const tie = TIE * Math.max(...voxelSize);
  const search = new NearbySearch(input, tie);
  const palette = voting?.palette && new (await import('./palette.js')).Palette(voting.palette);
  const classOf = palette?.nearest ?? ((rgb: number) => rgb & COARSE_BITS);
  const vote = voting && new (await import('./share.js')).ShareVote(input, tie, classOf, voting.votes);
  const colorAt: SurfaceColor = vote
    ? (triangle, u, v) => vote.colorAround(triangle, u, v, search.centre)
    : surfaceColor(mesh);
  const isOpaque = hasCutOuts(mesh) ? surfaceOpacity(mesh) : undefined;

  /** A clear part of a leaf may lie nearer to the centre than the twig that runs through the same voxel. */
  const opaqueWithin = new ClosestPoint(mesh, tree, tie, {
    radius: Math.hypot(...voxelSize) / 2,
    accepts: (triangle, u, v, offset) =>
      offset.every((along, axis) => Math.abs(along) < (0.5 - TIE) * voxelSize[axis]) && !!isOpaque?.(triangle, u, v),
  });

  function colorOf(x: number, y: number, z: number): number {
    const { triangle, u, v } = search.find(x, y, z);
    if (!isOpaque || isOpaque(triangle, u, v)) return colorAt(triangle, u, v);
    opaqueWithin.find(...search.centre);
    if (opaqueWithin.found) return colorAt(opaqueWithin.triangle, opaqueWithin.u, opaqueWithin.v);
    return colorAt(triangle, u, v) | CLEAR;
  }

  return async ({ voxels, bottom }) => {
    const results = new Uint32Array(voxels.length / 3);
    // So that not even a near tie depends on which piece this thread did last.
    search.restart();
    opaqueWithin.triangle = 0;
    for (let i = 0; i < results.length; i++) {
      const x = voxels[3 * i];
      const y = voxels[3 * i + 1];
      const z = bottom + voxels[3 * i + 2];
      const color = colorOf(x, y, z);
      if (!palette) results[i] = color;
      else results[i] = voting.dither ? palette.dithered(color, x, y, z) : palette.colors[palette.nearest(color)];
      if (search.work + (vote?.work ?? 0) < WORK_A_STEP) continue;
      search.work = 0;
      if (vote) vote.work = 0;
      await task.pause();
    }
    return results;
  };
};
