import type { Task } from '../core/task.js';
import { ThreadTeam } from '../core/threads/team.js';
import { buildTree } from '../geometry/bvh.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { orientBoxes } from '../geometry/oriented-boxes.js';
import { COLUMN_WORDS, LAYER_SLICES, layerCount, WORD_SLICES, wordInColumn, wordIndex } from '../volume/bits.js';
import type { VoxelColors } from '../volume/colors.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { BLOCK } from './nearby-search.js';
import { CLEAR, paintKernel, type Voting } from './paint-kernel.js';
import { hasColor, hasCutOuts } from './surface.js';

export interface Painter {
  /** The colours of the voxels set in `mask`, one layer's bits, with z counted from the layer's first slice. */
  paint(mask: Uint32Array, layerIndex: number): Promise<VoxelColors>;
  /** Present if the mesh has cut-out textures: clears the voxels of a surface that lie where the mesh is clear, and counts them. */
  cutOut?(surface: Uint32Array, layerIndex: number): Promise<number>;
  /** Lets its helper threads go. */
  close(): void;
}

/** How many voxels a thread takes at a time. */
const PIECE = 1 << 12;
/** A low guess at the time that a piece takes, in ms. */
const PIECE_TIME = 2.5;
/** For this many ms the code is not yet optimized. The team does not see those pieces, or it would start needless threads. */
const WARM_UP = 70;

type UseColor = (x: number, y: number, z: number, rgb: number) => void;

/** Gives voxels the colour of the mesh's point closest to their centre. Undefined: the mesh has no colour. */
export async function createPainter(
  mesh: IndexedMesh,
  header: Pick<GridHeader, 'dims' | 'origin' | 'voxelSize'>,
  task: Task,
  voting?: Voting,
): Promise<Painter | undefined> {
  if (!hasColor(mesh)) return undefined;
  const { dims, origin, voxelSize } = header;
  const [nx, ny] = dims;
  const { positions, indices, colors, uvs, materials } = mesh;
  const tree = await orientBoxes(mesh, await buildTree(mesh, task), task);
  const input = { mesh: { positions, indices, colors, uvs, materials }, tree, origin, voxelSize, voting };
  const paintHere = await paintKernel(input, task);
  const team = new ThreadTeam('paint', async () => paintHere, input, task);
  let warmUpLeft = WARM_UP;

  /** Calls `use` with what the kernel gives for each voxel of `lists`. Within a row, x rises from call to call. */
  async function sample(lists: Uint16Array[], layerIndex: number, use: UseColor) {
    const pieces = lists.map((voxels) => ({ voxels, bottom: layerIndex * LAYER_SLICES }));
    // The team sees one layer at a time, and those above are likely to take as long.
    team.expect(pieces.length * PIECE_TIME * (layerCount(dims) - layerIndex));
    let piece = 0;
    for (; piece < pieces.length && warmUpLeft > 0 && !team.hasHelpers; piece++) {
      const started = performance.now();
      useEach(lists[piece], await paintHere(pieces[piece]), use);
      warmUpLeft -= performance.now() - started;
      await task.pause();
    }
    for await (const results of team.map(pieces.slice(piece))) useEach(lists[piece++], results, use);
  }

  async function paint(mask: Uint32Array, layerIndex: number): Promise<VoxelColors> {
    const lists = await listVoxels(mask, nx, ny, task);
    const places = await rowStarts(lists, ny, task);
    const index = new Float64Array(places[places.length - 1]);
    const rgb = new Uint32Array(index.length);
    await sample(lists, layerIndex, (x, y, z, color) => {
      const place = places[y + ny * z]++;
      index[place] = x + nx * (y + ny * z);
      rgb[place] = color & ~CLEAR;
    });
    return { index, rgb };
  }

  async function cutOut(surface: Uint32Array, layerIndex: number): Promise<number> {
    let cleared = 0;
    await sample(await listVoxels(surface, nx, ny, task), layerIndex, (x, y, z, color) => {
      if (!(color & CLEAR)) return;
      surface[wordIndex(nx, ny, x, y, z)] &= ~(1 << (z % WORD_SLICES));
      cleared++;
    });
    return cleared;
  }

  return { paint, cutOut: hasCutOuts(mesh) ? cutOut : undefined, close: () => team.close() };
}

function useEach(voxels: Uint16Array, colors: Uint32Array, use: UseColor): void {
  for (let i = 0; i < colors.length; i++) use(voxels[3 * i], voxels[3 * i + 1], voxels[3 * i + 2], colors[i]);
}

/**
 * A layer's voxels as x y z, in pieces. They go along beams in x, one block wide and one word high. That keeps each voxel
 * near the last, whose closest triangle then rules out most of the mesh.
 */
async function listVoxels(mask: Uint32Array, nx: number, ny: number, task: Task): Promise<Uint16Array[]> {
  const pieces: Uint16Array[] = [];
  // Room for what is left over from the last piece, and for a full beam.
  const voxels = new Uint16Array(3 * (PIECE + nx * BLOCK * WORD_SLICES));
  let length = 0;
  for (let bottom = 0; bottom < LAYER_SLICES; bottom += WORD_SLICES) {
    await task.inSteps(ny, BLOCK, (front, back) => {
      const end = listBeam(mask, nx, front, back, bottom, voxels, length);
      let start = 0;
      while (start + 3 * PIECE <= end) pieces.push(voxels.slice(start, (start += 3 * PIECE)));
      if (start > 0) voxels.copyWithin(0, start, end);
      length = end - start;
    });
  }
  return length > 0 ? [...pieces, voxels.slice(0, length)] : pieces;
}

/** Writes a beam's voxels from the place `at` on, and returns the place after them. */
function listBeam(
  mask: Uint32Array,
  nx: number,
  front: number,
  back: number,
  bottom: number,
  voxels: Uint16Array,
  at: number,
) {
  const first = wordInColumn(bottom);
  for (let x = 0; x < nx; x++) {
    for (let y = front; y < back; y++) {
      for (let word = mask[first + COLUMN_WORDS * (x + nx * y)] | 0; word; word &= (word - 1) | 0) {
        voxels[at++] = x;
        voxels[at++] = y;
        voxels[at++] = bottom + lowestBit(word);
      }
    }
  }
  return at;
}

/** For each row y + ny × z of a layer, how many voxels the rows before it hold; and last, how many there are. */
async function rowStarts(lists: Uint16Array[], ny: number, task: Task): Promise<Uint32Array> {
  const starts = new Uint32Array(ny * LAYER_SLICES + 1);
  await task.inSteps(lists.length, 1, (piece) => {
    const voxels = lists[piece];
    for (let i = 0; i < voxels.length; i += 3) starts[1 + voxels[i + 1] + ny * voxels[i + 2]]++;
  });
  return sumUp(starts);
}

function sumUp(counts: Uint32Array): Uint32Array {
  for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];
  return counts;
}

function lowestBit(word: number): number {
  return 31 - Math.clz32(word & (0 - word));
}
